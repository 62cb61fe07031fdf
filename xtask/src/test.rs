//! `cargo xtask test`.
//!
//! Every step selects the whole workspace, all features and the dev-dependencies. Cargo then
//! resolves the same features each time, so a dependency is checked once and built once.

use anyhow::Result;

use crate::Setup;
use crate::process::{self, cargo};

/// A workspace of its own.
const BEVY: &str = "--manifest-path crates/grass-bevy/Cargo.toml";

pub fn run(setup: &Setup) -> Result<()> {
    setup.ensure_adapter()?;
    let everything = |step: &str| cargo(&format!("{step} --workspace --all-features --locked"));
    process::run(&mut cargo("fmt --all --check"))?;
    process::run(&mut cargo(&format!("fmt --check {BEVY}")))?;
    process::run(everything("clippy --all-targets").args(["--", "-D", "warnings"]))?;
    let mut doc = everything("doc --no-deps --lib --bins --examples");
    process::run(doc.env("RUSTDOCFLAGS", "-D warnings"))?;
    // The default targets include doctests and leave out benchmarks.
    process::run(&mut everything("test --no-fail-fast"))
}

/// Clippy stands in for the compiler, since `cargo clippy` would go through all of Bevy a second time.
pub fn bevy(setup: &Setup) -> Result<()> {
    setup.ensure_adapter()?;
    process::run(&mut cargo(&format!("fmt --check {BEVY}")))?;
    for step in ["build --all-targets", "test --no-fail-fast"] {
        // Bevy asks for a later Rust than it needs.
        let mut command = cargo(&format!("{step} {BEVY} --ignore-rust-version"));
        command.env("RUSTC_WORKSPACE_WRAPPER", "clippy-driver");
        process::run(command.env("CLIPPY_ARGS", "-Dwarnings"))?;
    }
    Ok(())
}
