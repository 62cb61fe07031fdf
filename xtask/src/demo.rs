//! `cargo xtask demo`.

use std::env;
use std::ffi::OsString;
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::Args;

use crate::Setup;
use crate::process::{cargo, root};

#[derive(Args)]
pub struct Demo {
    /// The demo's own flags (try --help), and --no-install
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    arguments: Vec<OsString>,
}

impl Demo {
    /// Passes on the demo's exit code and adds nothing to its messages.
    pub fn run(self) -> Result<ExitCode> {
        let (ours, theirs): (Vec<_>, Vec<_>) =
            (self.arguments.into_iter()).partition(|argument| argument == "--no-install");
        let no_install = !ours.is_empty();
        Setup { no_install }.ensure_adapter()?;
        let status = cargo("run --release --package meadow --bin meadow --manifest-path")
            .arg(root().join("Cargo.toml"))
            .arg("--")
            .args(theirs)
            .current_dir(env::current_dir()?)
            .status()
            .context("cannot run cargo")?;
        let code = status.code().and_then(|code| u8::try_from(code).ok());
        Ok(code.map_or(ExitCode::FAILURE, ExitCode::from))
    }
}
