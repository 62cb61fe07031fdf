//! `cargo xtask package`.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};
use clap::Args;

use crate::process::{self, cargo, root};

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
        verify(&packages)?;
        eprintln!("The .crate files are in {}", packages.display());
        Ok(())
    }
}

/// Compiles each package alone, outside the checkout. Cargo's own check caches `gpu-scan` by its
/// version, and so compiles `grass` against whichever copy it saw first.
fn verify(packages: &Path) -> Result<()> {
    let outside = tempfile::tempdir()?;
    let versioned = |name| format!("{name}-{}", env!("CARGO_PKG_VERSION"));
    for name in LIBRARIES.map(versioned) {
        let mut tar = Command::new("tar");
        tar.arg("-xzf").arg(packages.join(name + ".crate"));
        process::run(tar.current_dir(&outside))?;
    }
    let patch = format!(
        "patch.crates-io.gpu-scan.path='../{}'",
        versioned("gpu-scan")
    );
    for name in LIBRARIES {
        let mut check = cargo("check --all-features --target-dir");
        check.arg(packages.join("check"));
        if name == "grass" {
            check.args(["--config", &patch]);
        }
        process::run(check.current_dir(outside.path().join(versioned(name))))?;
    }
    Ok(())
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
