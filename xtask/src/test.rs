//! `cargo xtask test`.
//!
//! Every step selects the whole workspace, all features and the dev-dependencies. Cargo then
//! resolves the same features each time, so a dependency is checked once and built once.

use anyhow::Result;

use crate::Setup;
use crate::process::{self, cargo};

pub fn run(setup: &Setup) -> Result<()> {
    setup.ensure_adapter()?;
    let everything = |step: &str| cargo(&format!("{step} --workspace --all-features --locked"));
    process::run(&mut cargo("fmt --all --check"))?;
    process::run(everything("clippy --all-targets").args(["--", "-D", "warnings"]))?;
    let mut doc = everything("doc --no-deps --lib --bins --examples");
    process::run(doc.env("RUSTDOCFLAGS", "-D warnings"))?;
    // The default targets include doctests and leave out benchmarks.
    process::run(&mut everything("test --no-fail-fast"))
}
