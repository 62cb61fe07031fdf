//! The project's commands: `cargo xtask`.

mod bench;
mod demo;
#[cfg(target_os = "linux")]
mod driver;
mod gallery;
mod package;
mod process;
mod test;
mod web;

use std::process::ExitCode;

use anyhow::Result;
use clap::{Args, Parser};

#[derive(Parser)]
#[command(bin_name = "cargo xtask", about = "The project's commands")]
enum Task {
    /// Build the demo in release and run it
    #[command(disable_help_flag = true)]
    Demo(demo::Demo),
    /// Check formatting, lints and docs, and run every test
    Test {
        /// Instead, build the demo for the web and check it in Chromium
        #[arg(long)]
        web: bool,
        /// Instead, check the Bevy plugin, which needs Rust 1.96 or later and builds Bevy
        #[arg(long, conflicts_with = "web")]
        bevy: bool,
        #[command(flatten)]
        setup: Setup,
    },
    /// Run the benchmarks and print each case beside its peer
    Bench(bench::Bench),
    /// Render the pictures in docs/gallery
    Gallery(gallery::Gallery),
    /// Build the demo for WebGPU into target/web and serve it on localhost
    Web(web::Web),
    /// Package the five libraries into target/package, and try them from outside the checkout
    Package(package::Package),
}

/// What a command that draws may do to the machine.
#[derive(Args)]
struct Setup {
    /// With no GPU adapter, print the command that installs a driver instead of running it
    #[arg(long)]
    no_install: bool,
}

impl Setup {
    fn ensure_adapter(&self) -> Result<()> {
        #[cfg(target_os = "linux")]
        driver::ensure(!self.no_install)?;
        Ok(())
    }
}

fn run() -> Result<ExitCode> {
    if let Some(pack) = bench::enclosing_pack() {
        return bench::run_pack(&pack).map(|()| ExitCode::SUCCESS);
    }
    match Task::parse() {
        Task::Demo(demo) => return demo.run(),
        Task::Test { web: true, .. } => web::check()?,
        Task::Test {
            bevy: true, setup, ..
        } => test::bevy(&setup)?,
        Task::Test { setup, .. } => test::run(&setup)?,
        Task::Gallery(gallery) => gallery.run()?,
        Task::Web(web) => web.run()?,
        Task::Bench(bench) => bench.run()?,
        Task::Package(package) => package.run()?,
    }
    Ok(ExitCode::SUCCESS)
}

fn main() -> ExitCode {
    run().unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::FAILURE
    })
}
