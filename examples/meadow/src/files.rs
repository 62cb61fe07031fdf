//! Files on disk. A failure never leaves half of one.

use std::io::{BufReader, ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use grass::Maps;

/// Writes beside `path` and then renames, so that `path` holds the old bytes or the new.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let attempt = || {
        let mut options = std::fs::File::options();
        let create = |draft: &Path| options.write(true).create_new(true).open(draft);
        let mut draft = tempfile::Builder::new().make_in(path.parent().unwrap_or(path), create)?;
        draft.write_all(bytes)?;
        draft.as_file().sync_all()?;
        draft.persist(path)?;
        std::io::Result::Ok(())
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
