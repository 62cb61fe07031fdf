//! Files on disk. A failure never leaves half of one.

use std::io::{BufReader, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use grass::Maps;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::world::sculpture::Dab;

const GROUND_VERSION: u32 = 1;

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

/// Reads a file whose `version`, if it has one, must be `readable`.
pub fn read_toml<T: DeserializeOwned>(path: &Path, readable: u32) -> Result<T> {
    // The version comes first, because a newer file's keys would be reported as misspelt.
    #[derive(Deserialize)]
    struct Header {
        version: Option<u32>,
    }
    let text = &std::fs::read_to_string(path)?;
    let in_one_line = |error: toml::de::Error| {
        let before = error.span().map_or("", |span| &text[..span.start]);
        anyhow!("line {}: {}", before.split('\n').count(), error.message())
    };
    let header: Header = toml::from_str(text).map_err(in_one_line)?;
    let version = header.version.unwrap_or(readable);
    ensure!(
        version == readable,
        "its format is version {version}, and this demo reads version {readable}"
    );
    toml::from_str(text).map_err(in_one_line)
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct GroundFile {
    version: u32,
    dabs: Vec<Dab>,
}

/// What the brushes did. Each is `None` if it has no file.
#[derive(Default)]
pub struct Edits {
    pub maps: Option<Maps>,
    pub dabs: Option<Vec<Dab>>,
}

impl Edits {
    /// They lie beside their settings: `meadow.toml` has `meadow.maps.png` and `meadow.ground.toml`.
    fn paths(settings: &Path) -> [PathBuf; 2] {
        ["maps.png", "ground.toml"].map(|extension| settings.with_extension(extension))
    }

    pub fn save(settings: &Path, maps: Option<&Maps>, dabs: &[Dab]) -> Result<()> {
        let [maps_path, ground_path] = Self::paths(settings);
        if let Some(maps) = maps {
            let mut bytes = Vec::new();
            maps.write_png(&mut bytes)?;
            write(&maps_path, &bytes)?;
        }
        let ground = GroundFile {
            version: GROUND_VERSION,
            dabs: dabs.into(),
        };
        write(&ground_path, toml::to_string(&ground)?.as_bytes())
    }

    pub fn load(settings: &Path) -> Result<Self> {
        let [maps_path, ground_path] = Self::paths(settings);
        Ok(Self {
            maps: read_if_present(&maps_path, |path| {
                let file = BufReader::new(std::fs::File::open(path)?);
                // Its message already holds its source's.
                Maps::read_png(file).map_err(|error| anyhow!("{error}"))
            })?,
            dabs: read_if_present(&ground_path, |path| {
                let GroundFile { dabs, .. } = read_toml(path, GROUND_VERSION)?;
                for (number, dab) in (1..).zip(&dabs) {
                    dab.validate().with_context(|| format!("dab {number}"))?;
                }
                Ok(dabs)
            })?,
        })
    }
}

fn read_if_present<T>(path: &Path, read: fn(&Path) -> Result<T>) -> Result<Option<T>> {
    let attempt = || path.try_exists()?.then(|| read(path)).transpose();
    attempt().with_context(|| format!("cannot use {}", path.display()))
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
