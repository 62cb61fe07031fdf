use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;
use test_support::Picture;

/// A folder to run the demo in.
pub struct Folder(pub TempDir);

pub struct Shot {
    pub picture: Picture,
    pub report: Value,
}

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn with(self, name: &str, contents: impl AsRef<[u8]>) -> Self {
        std::fs::write(self.0.path().join(name), contents).unwrap();
        self
    }

    /// With no display, and `flags` split at spaces.
    pub fn run(&self, flags: &str) -> Output {
        let mut command = Command::new(env!("CARGO_BIN_EXE_meadow"));
        command.current_dir(&self.0).args(flags.split_whitespace());
        command
            .env_remove("DISPLAY")
            .env_remove("WAYLAND_DISPLAY")
            .env_remove("XDG_RUNTIME_DIR");
        command.output().unwrap()
    }

    /// A small picture at low quality.
    pub fn shoot(&self, flags: &str) -> Shot {
        let usual = "--size 256x144 --samples 1 --quality low --screenshot a.png --report a.json";
        let output = self.run(&format!("{usual} {flags}"));
        assert!(
            output.status.success(),
            "{flags}: {}",
            String::from_utf8_lossy(&output.stderr)
        );
        let report = std::fs::read(self.0.path().join("a.json")).unwrap();
        Shot {
            picture: Picture::open(self.0.path().join("a.png")),
            report: serde_json::from_slice(&report).unwrap(),
        }
    }
}

pub fn shoot(flags: &str) -> Shot {
    Folder::new().shoot(flags)
}

impl Shot {
    pub fn count(&self, name: &str) -> u64 {
        self.report[name]
            .as_u64()
            .unwrap_or_else(|| panic!("no count of {name}"))
    }

    pub fn differing_pixels(&self, other: &Self) -> usize {
        let pairs = self.picture.pixels.iter().zip(&other.picture.pixels);
        pairs.filter(|(a, b)| a != b).count()
    }

    /// The share of the bottom third that is green.
    pub fn green_foreground(&self) -> f32 {
        let pixels = &self.picture.pixels[self.picture.pixels.len() * 2 / 3..];
        let green = pixels.iter().filter(|[r, g, b]| g > r && g / 3 > b / 2);
        green.count() as f32 / pixels.len() as f32
    }
}
