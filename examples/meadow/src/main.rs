//! The demo: all five crates in one small world.
//!
//! `world` is what exists, `render` draws it, and `window` or `headless` drives them both.

mod args;
mod art;
mod files;
mod gpu;
#[cfg(not(target_family = "wasm"))]
mod headless;
#[cfg_attr(not(target_family = "wasm"), path = "platform/desktop.rs")]
#[cfg_attr(target_family = "wasm", path = "platform/browser.rs")]
mod platform;
mod render;
mod settings;
mod window;
mod world;

use std::process::ExitCode;

use clap::Parser;

fn main() -> ExitCode {
    let message = match args::Args::try_parse_from(platform::arguments()).map(platform::run) {
        Ok(Ok(())) => return ExitCode::SUCCESS,
        Ok(Err(error)) => format!("error: {error:#}"),
        Err(help) if !help.use_stderr() => help.exit(),
        Err(error) => error.to_string(),
    };
    // clap follows its first paragraph with the whole usage.
    let lines = message
        .lines()
        .map(str::trim)
        .take_while(|line| !line.is_empty());
    platform::complain(&Vec::from_iter(lines).join(" "));
    ExitCode::FAILURE
}
