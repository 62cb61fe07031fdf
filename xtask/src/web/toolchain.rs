//! The compiler for wasm, and the wasm-bindgen that matches the lockfile.

use std::env;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};

use crate::process::{self, cargo, root};

const TARGET: &str = "wasm32-unknown-unknown";
/// Names a folder with `bin/cargo` and `bin/rustc`, for where rustup cannot add the target.
const TOOLCHAIN_VARIABLE: &str = "WASM_TOOLCHAIN";

/// As [`cargo`], for the web.
pub fn wasm_cargo(words: &str) -> Result<Command> {
    let mut command = match env::var_os(TOOLCHAIN_VARIABLE) {
        Some(folder) => {
            let bin = std::path::absolute(folder)?.join("bin");
            let mut command = Command::new(bin.join("cargo"));
            command
                .current_dir(root())
                .env("RUSTC", bin.join("rustc"))
                .args(words.split(' '));
            command
        }
        None => {
            process::run(Command::new("rustup").args(["target", "add", TARGET])).with_context(
                || format!("set {TOOLCHAIN_VARIABLE} to a Rust toolchain that has {TARGET}"),
            )?;
            cargo(words)
        }
    };
    command.args(["--target", TARGET]);
    Ok(command)
}

/// Returns the path of the module.
pub fn compile_demo() -> Result<PathBuf> {
    let mut build = wasm_cargo("build --release --locked --package meadow")?;
    // A folder of its own, so that another compiler does not discard the desktop's build.
    let folder = root().join("target/wasm");
    process::run(build.arg("--target-dir").arg(&folder))?;
    Ok(folder.join(TARGET).join("release/meadow.wasm"))
}

/// Installs it under `target` the first time.
pub fn wasm_bindgen() -> Result<PathBuf> {
    let id = String::from_utf8(process::output(&mut cargo("pkgid wasm-bindgen"))?)?;
    let version = id.trim().rsplit('@').next().unwrap_or_default();
    let folder = root().join("target/tools");
    let mut install =
        cargo("install wasm-bindgen-cli --bin wasm-bindgen --locked --quiet --version");
    install.arg(version).arg("--root").arg(&folder);
    // It runs for seconds, and takes minutes longer to optimise fully.
    process::run(install.env("CARGO_PROFILE_RELEASE_OPT_LEVEL", "1"))?;
    Ok(folder.join("bin/wasm-bindgen"))
}
