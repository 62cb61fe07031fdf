//! `cargo xtask package`.

use std::ffi::OsString;
use std::fs;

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
    /// Options for `cargo package`, such as --allow-dirty or --no-verify
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    options: Vec<OsString>,
}

impl Package {
    pub fn run(self) -> Result<()> {
        check_licences()?;
        // Packaged in one call, `grass` is verified against the package of `gpu-scan`.
        let libraries = LIBRARIES.iter().flat_map(|name| ["--package", name]);
        process::run(cargo("package").args(libraries).args(self.options))?;
        eprintln!("The .crate files are in target/package.");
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
