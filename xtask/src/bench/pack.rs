//! A pack is a copy of xtask named `run`, the suites' binaries, and an index of them.
//!
//! Each binary holds its own wgpu, so they are compressed to keep a pack under 50 MB.

use std::env;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use flate2::Compression;
use flate2::read::{GzDecoder, GzEncoder};

use super::binaries::{self, Binary};
use crate::process;

const RUNNER: &str = "run";
const INDEX: &str = "suites.json";

/// The folder of this program, if it is a pack's `run`.
pub fn enclosing_pack() -> Option<PathBuf> {
    let program = env::current_exe().ok()?;
    let folder = program.parent()?;
    (program.file_stem()? == RUNNER).then(|| folder.to_owned())
}

pub fn pack(binaries: &[Binary], folder: &Path) -> Result<()> {
    fs::create_dir_all(folder).with_context(|| format!("cannot create {}", folder.display()))?;
    let runner = folder
        .join(RUNNER)
        .with_extension(env::consts::EXE_EXTENSION);
    copy_stripped(&env::current_exe()?, &runner)?;
    let mut bytes = fs::metadata(&runner)?.len();

    let scratch = tempfile::tempdir()?;
    let stripped = scratch.path().join("stripped");
    let mut index = binaries.to_vec();
    for binary in &mut index {
        copy_stripped(&binary.path, &stripped)?;
        binary.path = format!("{}-{}.gz", binary.package, binary.suite).into();
        let mut compressed = GzEncoder::new(File::open(&stripped)?, Compression::default());
        bytes += io::copy(
            &mut compressed,
            &mut File::create(folder.join(&binary.path))?,
        )?;
    }
    fs::write(folder.join(INDEX), serde_json::to_string_pretty(&index)?)?;
    let megabytes = bytes as f64 / 1e6;
    eprintln!("Packed {megabytes:.1} MB. Run {}", runner.display());
    Ok(())
}

/// Writes the binaries of `suite`, or of every suite, into `scratch`.
pub fn unpack(folder: &Path, suite: Option<&str>, scratch: &Path) -> Result<Vec<Binary>> {
    let open = |name: &Path| {
        let path = folder.join(name);
        File::open(&path).with_context(|| format!("cannot read {}", path.display()))
    };
    let mut binaries = serde_json::from_reader(open(INDEX.as_ref())?)?;
    binaries::select(&mut binaries, suite)?;
    for binary in &mut binaries {
        let mut contents = GzDecoder::new(open(&binary.path)?);
        binary.path = scratch.join(binary.path.with_extension(env::consts::EXE_EXTENSION));
        io::copy(&mut contents, &mut File::create(&binary.path)?)?;
        // The one portable way to make a file executable is to copy the mode of one that is.
        fs::set_permissions(
            &binary.path,
            fs::metadata(env::current_exe()?)?.permissions(),
        )?;
    }
    Ok(binaries)
}

fn copy_stripped(program: &Path, copy: &Path) -> Result<()> {
    fs::copy(program, copy).with_context(|| format!("cannot write {}", copy.display()))?;
    // Windows keeps symbols in separate files.
    if cfg!(unix) {
        process::run(Command::new("strip").arg(copy))?;
    }
    Ok(())
}
