//! Uses the packages and the repository as a stranger would, from a folder outside the checkout.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use super::LIBRARIES;
use crate::process::{self, cargo, root};
use crate::web::wasm_cargo;

/// What the READMEs' examples use beside the library.
const HOST_DEPENDENCIES: &str = r#"
bytemuck = { version = "1", features = ["derive"] }
glam = "0.33"
png = "0.18"
pollster = "0.4"
wgpu = "30"
"#;
/// A library never chooses the host's window, back end or physics.
const HOST_CHOICES: [&str; 4] = ["ash", "egui", "parry3d", "winit"];

pub struct Stranger {
    folder: TempDir,
    packages: PathBuf,
}

fn repository_url() -> String {
    let path = root().display().to_string().replace('\\', "/");
    format!("file:///{}", path.trim_start_matches('/'))
}

impl Stranger {
    pub fn new(packages: &Path) -> Result<Self> {
        let stranger = Self {
            folder: tempfile::tempdir()?,
            packages: packages.to_owned(),
        };
        for library in LIBRARIES {
            stranger.unpack(library, library)?;
        }
        Ok(stranger)
    }

    fn unpack(&self, library: &str, folder: &str) -> Result<PathBuf> {
        let folder = self.folder.path().join(folder);
        fs::create_dir_all(&folder)?;
        let package = format!("{library}-{}.crate", env!("CARGO_PKG_VERSION"));
        let mut tar = Command::new("tar");
        // With the package's own dates, cargo would take changed files for ones it had compiled.
        tar.args(["--strip-components=1", "-xmzf"]);
        process::run(tar.arg(self.packages.join(package)).current_dir(&folder))?;
        Ok(folder)
    }

    /// `command` in one of the stranger's folders, building as quickly as it can.
    fn within(&self, folder: &str, mut command: Command) -> Command {
        command
            .current_dir(self.folder.path().join(folder))
            .env("CARGO_TARGET_DIR", root().join("target/stranger"))
            .env("CARGO_PROFILE_DEV_OPT_LEVEL", "0")
            .env("CARGO_PROFILE_DEV_DEBUG", "false");
        command
    }

    fn in_package(&self, library: &str, command: Command) -> Command {
        let mut command = self.within(library, command);
        if library == "grass" {
            command.args(["--config", "patch.crates-io.gpu-scan.path='../gpu-scan'"]);
        }
        command
    }

    /// Runs each README's examples against the package, and again against the last commit.
    pub fn follow_readmes(&self) -> Result<()> {
        for library in LIBRARIES {
            let sources = [
                ("package", format!("path = '../../{library}'")),
                ("git", format!("git = '{}'", repository_url())),
            ];
            for (origin, source) in sources {
                // The package is unpacked for its README, and the example files that it includes.
                let app = self.unpack(library, &format!("apps/{library}-{origin}"))?;
                let manifest = format!(
                    "[package]\nname = '{library}-from-{origin}'\nedition = '2024'\n\
                     [lib]\npath = 'readme.rs'\n\
                     [dependencies]\n{library} = {{ {source} }}{HOST_DEPENDENCIES}"
                );
                fs::write(app.join("Cargo.toml"), manifest)?;
                let text = r#"#![doc = include_str!("README.md")]"#;
                fs::write(app.join("readme.rs"), text)?;
            }
        }
        // One workspace builds wgpu once. The checks of features take each library alone.
        let workspace = "[workspace]\nresolver = '3'\nmembers = ['*-package', '*-git']\n\
                         [patch.crates-io]\ngpu-scan.path = '../gpu-scan'";
        fs::write(self.folder.path().join("apps/Cargo.toml"), workspace)?;
        process::run(&mut self.within("apps", cargo("test --workspace --doc")))
    }

    /// No library brings another, but for `grass`'s `gpu-scan`, nor makes a choice for the host.
    pub fn check_dependencies(&self) -> Result<()> {
        for library in LIBRARIES {
            let tree = cargo("tree --all-features --edges normal --prefix none");
            let tree = String::from_utf8(process::output(&mut self.in_package(library, tree))?)?;
            for (name, _) in tree.lines().skip(1).filter_map(|line| line.split_once(' ')) {
                let is_foreign = LIBRARIES.contains(&name) || HOST_CHOICES.contains(&name);
                let is_needed = (library, name) == ("grass", "gpu-scan");
                ensure!(is_needed || !is_foreign, "{library} pulls in {name}");
            }
        }
        Ok(())
    }

    /// With no feature and with each alone, a library compiles cleanly and uses every dependency.
    pub fn check_features(&self) -> Result<()> {
        for library in LIBRARIES {
            let metadata = cargo("metadata --no-deps --format-version 1");
            let metadata = process::output(&mut self.in_package(library, metadata))?;
            let metadata: serde_json::Value = serde_json::from_slice(&metadata)?;
            let features = metadata["packages"][0]["features"].as_object();
            let features = features.context("cargo listed no features")?.keys();
            let features = features
                .map(String::as_str)
                .filter(|&name| name != "default");
            for feature in [""].into_iter().chain(features) {
                eprintln!("Checking {library} with the features [{feature}]");
                let check = cargo("rustc --lib --profile check --no-default-features");
                let mut check = self.in_package(library, check);
                check.args(["--features", feature, "--"]);
                process::run(check.args(["-Dwarnings", "-Dunused-crate-dependencies"]))?;
            }
        }
        Ok(())
    }

    pub fn check_wasm(&self) -> Result<()> {
        LIBRARIES.iter().try_for_each(|library| {
            process::run(&mut self.in_package(library, wasm_cargo("check --all-features")?))
        })
    }

    /// Installs the demo of the last commit, and has it draw a picture in an empty folder.
    pub fn install_demo(&self) -> Result<()> {
        let mut install = self.within("", cargo("install meadow --locked --debug --root . --git"));
        process::run(install.arg(repository_url()))?;
        let elsewhere = tempfile::tempdir()?;
        let mut demo = Command::new(self.folder.path().join("bin/meadow"));
        demo.args(["--size", "160x90", "--screenshot", "meadow.png"]);
        process::run(demo.current_dir(&elsewhere))?;
        let picture = elsewhere.path().join("meadow.png");
        ensure!(picture.exists(), "the installed demo drew no picture");
        Ok(())
    }
}
