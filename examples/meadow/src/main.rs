//! The demo: all five crates in one small world.
//!
//! `world` is what exists, `render` draws it, and `window` or `headless` drives them both.

mod args;
mod art;
mod files;
mod gpu;
mod headless;
mod render;
mod settings;
mod window;
mod world;

use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;
use winit::event_loop::EventLoop;

use self::args::Args;
use self::settings::Settings;
use self::world::World;

/// What is drawn when there is no display and no file was asked for.
const FALLBACK_SCREENSHOT: &str = "meadow.png";

fn main() -> ExitCode {
    let message = match Args::try_parse().map(run) {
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
    eprintln!("{}", Vec::from_iter(lines).join(" "));
    ExitCode::FAILURE
}

fn run(mut args: Args) -> Result<()> {
    let settings = Settings::from_args(&args)?;
    if !args.is_headless() {
        if let Ok(events) = EventLoop::with_user_event().build() {
            let world = World::new(&args, &settings)?;
            return window::run(events, args, settings, world);
        }
        let path = std::path::absolute(FALLBACK_SCREENSHOT)?;
        println!(
            "There is no display, so the picture goes to {}",
            path.display()
        );
        args.screenshot = Some(path);
    }
    headless::run(&args, &settings, World::new(&args, &settings)?)
}
