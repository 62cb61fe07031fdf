//! `cargo xtask bench`, and the `run` that `--pack` leaves.

mod binaries;
mod pack;
mod report;

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use clap::{Args, Parser};

use self::binaries::Binary;
pub use self::pack::enclosing_pack;
use self::report::Report;
use crate::{Setup, process};

#[derive(Args)]
pub struct Bench {
    #[command(flatten)]
    run: Run,
    /// Run nothing: leave the binaries in DIR, with a `run` that needs no Rust toolchain
    #[arg(long, value_name = "DIR", conflicts_with_all = ["case", "quick", "pictures", "json"])]
    pack: Option<PathBuf>,
}

/// Run the benchmarks and print each case beside its peer
#[derive(Parser)]
struct Run {
    /// One of scan, terrain, grass, wind and clock [default: all]
    suite: Option<String>,
    /// Only cases whose `suite/case` contains one of these comma-separated texts
    #[arg(long, value_name = "FILTER")]
    case: Option<String>,
    /// Smaller inputs and fewer samples
    #[arg(long)]
    quick: bool,
    /// Also compare grass with slow reference pictures, for `flip` and `flicker`
    #[arg(long)]
    pictures: bool,
    /// Write the rows to FILE as well
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    #[command(flatten)]
    setup: Setup,
}

impl Bench {
    pub fn run(self) -> Result<()> {
        let suite = self.run.suite.as_deref();
        if let Some(folder) = &self.pack {
            return pack::pack(&binaries::build(suite)?, folder);
        }
        self.run.setup.ensure_adapter()?;
        self.run.measure(&binaries::build(suite)?)
    }
}

/// The whole of a pack's `run`.
pub fn run_pack(folder: &Path) -> Result<()> {
    let run = Run::parse();
    let scratch = tempfile::tempdir()?;
    let binaries = pack::unpack(folder, run.suite.as_deref(), scratch.path())?;
    run.setup.ensure_adapter()?;
    run.measure(&binaries)
}

impl Run {
    fn measure(&self, binaries: &[Binary]) -> Result<()> {
        // Opened first and emptied last: a bad path costs no run, and a failed run no old results.
        let open = |path: &PathBuf| {
            let file = File::options().create(true).append(true).open(path);
            file.with_context(|| format!("cannot write {}", path.display()))
        };
        self.json.as_ref().map(open).transpose()?;

        let scratch = tempfile::tempdir()?;
        let rows = scratch.path().join("rows");
        File::create(&rows)?;
        let mut failures = Vec::new();
        for binary in binaries {
            let mut command = Command::new(&binary.path);
            command
                .args(&self.case)
                .args(["--bench", "--noplot", "--discard-baseline", "--quiet"])
                .args(self.quick.then_some("--quick"))
                .envs(self.pictures.then_some(("BENCH_PICTURES", "1")))
                .env("BENCH_ROWS", &rows)
                .env("CRITERION_HOME", scratch.path())
                .stdout(io::stderr());
            if let Err(error) = process::output(&mut command) {
                failures.push(format!("{error:#}"));
            }
        }

        let report = Report::from_lines(&fs::read_to_string(rows)?)?;
        if !report.is_empty() {
            if let Some(path) = &self.json {
                fs::write(path, serde_json::to_string_pretty(&report)? + "\n")?;
            }
            write!(io::stdout(), "{report}")?;
        }
        ensure!(failures.is_empty(), "{}", failures.join("; "));
        ensure!(!report.is_empty(), "no case matches the filter");
        Ok(())
    }
}
