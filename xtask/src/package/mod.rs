//! `cargo xtask package`.

mod stranger;

use std::fs;

use anyhow::{Result, ensure};
use clap::{Args, ValueEnum};

use crate::Setup;
use crate::process::{self, cargo, root};
use stranger::Stranger;

const LIBRARIES: [&str; 5] = [
    "frame-clock",
    "gpu-scan",
    "grass",
    "terrain-hzb",
    "wind-field",
];

#[derive(Args)]
pub struct Package {
    /// Package uncommitted changes too
    #[arg(long)]
    allow_dirty: bool,
    /// Run only these checks of the packages
    #[arg(long, value_delimiter = ',')]
    only: Option<Vec<Check>>,
    #[command(flatten)]
    setup: Setup,
}

#[derive(Clone, Copy, ValueEnum)]
enum Check {
    /// Each library pulls in only what it needs
    Dependencies,
    /// Each README's examples run, from the package and from a git URL
    Readmes,
    /// Each library compiles with no feature, and with each alone
    Features,
    /// Each library compiles for the web
    Wasm,
    /// The demo installs from a git URL, and runs from anywhere
    Demo,
}

impl Package {
    pub fn run(self) -> Result<()> {
        check_licences()?;
        let target = root().join("target");
        let mut package = cargo("package --no-verify --no-metadata");
        package.args(LIBRARIES.iter().flat_map(|name| ["--package", name]));
        package.args(self.allow_dirty.then_some("--allow-dirty"));
        process::run(package.arg("--target-dir").arg(&target))?;
        let packages = target.join("package");
        // Cargo's own check caches `gpu-scan` by its version, and so compiles `grass` against
        // whichever copy it saw first.
        let stranger = Stranger::new(&packages)?;
        for check in self.only.as_deref().unwrap_or(Check::value_variants()) {
            if matches!(check, Check::Readmes | Check::Demo) {
                self.setup.ensure_adapter()?;
            }
            match check {
                Check::Dependencies => stranger.check_dependencies(),
                Check::Readmes => stranger.follow_readmes(),
                Check::Features => stranger.check_features(),
                Check::Wasm => stranger.check_wasm(),
                Check::Demo => stranger.install_demo(),
            }?;
        }
        eprintln!("The .crate files are in {}", packages.display());
        Ok(())
    }
}

/// A package takes nothing from outside its folder and links break on Windows, so each holds copies.
fn check_licences() -> Result<()> {
    for licence in ["LICENSE-APACHE", "LICENSE-MIT"] {
        let original = fs::read(root().join(licence))?;
        for library in LIBRARIES {
            let copy = format!("crates/{library}/{licence}");
            let same = fs::read(root().join(&copy)).is_ok_and(|text| text == original);
            ensure!(same, "{copy} must be a copy of {licence}");
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_library_carries_the_licences() {
        super::check_licences().unwrap();
    }
}
