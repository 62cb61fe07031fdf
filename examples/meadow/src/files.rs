//! Files on disk. A failure never leaves half of one.

use std::io::{BufReader, ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use grass::Maps;

/// Writes beside `path` and then renames, so that `path` holds the old bytes or the new.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let attempt = || {
        // Renaming would replace a device such as /dev/stdout, or a link instead of its file.
        if path.metadata().is_ok_and(|existing| !existing.is_file()) {
            return std::fs::write(path, bytes);
        }
        let path = &path.canonicalize().unwrap_or_else(|_| path.into());
        let mut options = std::fs::File::options();
        let create = |draft: &Path| options.write(true).create_new(true).open(draft);
        let mut draft = tempfile::Builder::new().make_in(path.parent().unwrap_or(path), create)?;
        draft.write_all(bytes)?;
        draft.as_file().sync_all()?;
        draft.persist(path)?;
        Ok(())
    };
    attempt().with_context(|| format!("cannot write {}", path.display()))
}

/// Painted maps lie beside their settings: `meadow.toml` has `meadow.maps.png`.
fn maps_path(settings: &Path) -> PathBuf {
    settings.with_extension("maps.png")
}

pub fn save_maps(settings: &Path, maps: &Maps) -> Result<()> {
    let mut bytes = Vec::new();
    maps.write_png(&mut bytes)?;
    write(&maps_path(settings), &bytes)
}

/// `None` if these settings have no maps.
pub fn load_maps(settings: &Path) -> Result<Option<Maps>> {
    let path = maps_path(settings);
    let maps = match std::fs::File::open(&path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        Err(error) => Err(error.to_string()),
        Ok(file) => Maps::read_png(BufReader::new(file)).map_err(|error| error.to_string()),
    };
    maps.map(Some)
        .map_err(|error| anyhow!("cannot use {}: {error}", path.display()))
}

#[cfg(all(test, unix))]
mod tests {
    #[test]
    fn writing_through_a_link_keeps_the_link_and_leaves_no_draft() {
        let folder = tempfile::tempdir().unwrap();
        let [file, link] = ["file", "link"].map(|name| folder.path().join(name));
        super::write(&file, b"old").unwrap();
        std::os::unix::fs::symlink(&file, &link).unwrap();
        super::write(&link, b"new").unwrap();
        assert!(link.is_symlink());
        assert_eq!(std::fs::read(file).unwrap(), b"new");
        assert_eq!(folder.path().read_dir().unwrap().count(), 2);
    }
}
