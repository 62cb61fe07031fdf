//! Saving and loading on another thread, so that no frame waits for the disk.

use std::path::Path;

use anyhow::Result;
use grass::Field;

use crate::files::Edits;
use crate::platform::Background;
use crate::settings::Settings;
use crate::world::World;

/// A save or a load under way.
pub struct Errand {
    /// Gives what was loaded, if anything.
    work: Background<Result<Option<(Settings, Edits)>>>,
    success: String,
}

impl Errand {
    pub fn save(file: &Path, settings: &Settings, world: &World, field: &Field) -> Self {
        let (path, settings) = (file.to_owned(), settings.clone());
        let (maps, dabs) = (field.maps().cloned(), world.sculpture.dabs().to_vec());
        Self {
            work: Background::start(move || {
                Edits::save(&path, maps.as_ref(), &dabs)?;
                settings.save(&path).map(|()| None)
            }),
            success: format!("Saved {}, its maps and its ground", file.display()),
        }
    }

    pub fn load(file: &Path) -> Self {
        let path = file.to_owned();
        Self {
            work: Background::start(move || {
                Ok(Some((Settings::load(&path)?, Edits::load(&path)?)))
            }),
            success: format!("Loaded {}", file.display()),
        }
    }

    pub fn is_finished(&self) -> bool {
        self.work.is_finished()
    }

    /// Drops whatever was loaded.
    pub fn wait(self) -> Result<()> {
        self.work.finish().map(drop)
    }

    /// Returns what to tell the player. A load changes nothing unless every file was good.
    pub fn finish(
        self,
        settings: &mut Settings,
        world: &mut World,
        field: &mut Field,
    ) -> Result<String> {
        if let Some((loaded, Edits { maps, dabs })) = self.work.finish()? {
            if let Some(dabs) = dabs {
                world.set_sculpture(&dabs)?;
            }
            if let Some(maps) = maps {
                field.stream_maps(maps);
            }
            *settings = loaded;
        }
        Ok(self.success)
    }
}
