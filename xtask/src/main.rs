//! The project's commands: `cargo xtask`.

mod bench;
mod demo;
#[cfg(target_os = "linux")]
mod driver;
mod package;
mod process;
mod test;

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
    Test(Setup),
    /// Run the benchmarks and print each case beside its peer
    Bench(bench::Bench),
    /// Package the five libraries into target/package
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
        Task::Test(setup) => test::run(&setup)?,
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
