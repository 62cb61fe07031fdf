//! Finds and builds the suites' binaries.
//!
//! They are the bench targets of `benches/`, and of any package directly inside it. Those stay
//! outside the workspace to hold a peer on another wgpu, and name their target after its suite.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::process::{self, cargo, root};

#[derive(Clone, Serialize, Deserialize)]
pub struct Binary {
    pub package: String,
    pub suite: String,
    /// The package's manifest until the binary is built, and then the binary.
    pub path: PathBuf,
}

#[derive(Deserialize)]
struct Metadata {
    packages: Vec<Package>,
    target_directory: PathBuf,
}

#[derive(Deserialize)]
struct Package {
    name: String,
    manifest_path: PathBuf,
    targets: Vec<Target>,
}

#[derive(Deserialize)]
struct Target {
    name: String,
    kind: Vec<String>,
}

#[derive(Deserialize)]
struct BuildMessage {
    executable: Option<PathBuf>,
}

/// Builds the binaries of `suite`, or of every suite.
pub fn build(suite: Option<&str>) -> Result<Vec<Binary>> {
    let metadata = |manifest: PathBuf| -> Result<Metadata> {
        let mut command = cargo("metadata --no-deps --format-version 1 --manifest-path");
        Ok(serde_json::from_slice(&process::output(
            command.arg(manifest),
        )?)?)
    };
    let mut workspace = metadata(root().join("Cargo.toml"))?;
    workspace
        .packages
        .retain(|package| package.name == "benches");
    for entry in fs::read_dir(root().join("benches"))? {
        let manifest = entry?.path().join("Cargo.toml");
        if manifest.is_file() {
            workspace.packages.extend(metadata(manifest)?.packages);
        }
    }

    let mut binaries: Vec<_> = workspace.packages.iter().flat_map(bench_targets).collect();
    binaries.sort_by(|a, b| a.suite.cmp(&b.suite));
    select(&mut binaries, suite)?;
    for binary in &mut binaries {
        let mut command = cargo("bench --no-run --message-format json-render-diagnostics");
        command.args(["--package", &binary.package, "--bench", &binary.suite]);
        command.arg("--manifest-path").arg(&binary.path);
        command.arg("--target-dir").arg(&workspace.target_directory);
        let messages = process::output(&mut command)?;
        let messages = serde_json::Deserializer::from_slice(&messages).into_iter::<BuildMessage>();
        let executable = messages
            .filter_map(|message| message.ok()?.executable)
            .last();
        binary.path = executable.context("cargo built no benchmark")?;
    }
    Ok(binaries)
}

/// Keeps only the binaries of `suite`, if one is named.
pub fn select(binaries: &mut Vec<Binary>, suite: Option<&str>) -> Result<()> {
    let Some(suite) = suite else { return Ok(()) };
    let known: BTreeSet<_> = binaries
        .iter()
        .map(|binary| binary.suite.as_str())
        .collect();
    ensure!(
        known.contains(suite),
        "no suite is named `{suite}`; choose from: {}",
        Vec::from_iter(known).join(", ")
    );
    binaries.retain(|binary| binary.suite == suite);
    Ok(())
}

fn bench_targets(package: &Package) -> impl Iterator<Item = Binary> {
    let benches = package
        .targets
        .iter()
        .filter(|target| target.kind == ["bench"]);
    benches.map(|target| Binary {
        package: package.name.clone(),
        suite: target.name.clone(),
        path: package.manifest_path.clone(),
    })
}
