//! `cargo xtask bench`, and the `run` that `--pack` leaves: a copy of xtask beside the binaries.

mod binaries;
mod report;

use std::env;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use clap::{Args, Parser};

use self::binaries::Binary;
use self::report::Report;
use crate::{Setup, process};

const RUNNER: &str = "run";
const INDEX: &str = "suites.json";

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
            return pack(&binaries::build(suite)?, folder);
        }
        self.run.setup.ensure_adapter()?;
        self.run.measure(&binaries::build(suite)?)
    }
}

/// The folder of this program, if it is a pack's `run`.
pub fn enclosing_pack() -> Option<PathBuf> {
    let program = env::current_exe().ok()?;
    let folder = program.parent()?;
    (program.file_stem()? == RUNNER).then(|| folder.to_owned())
}

pub fn run_pack(folder: &Path) -> Result<()> {
    let run = Run::parse();
    let index = folder.join(INDEX);
    let index = fs::read(&index).with_context(|| format!("cannot read {}", index.display()))?;
    let mut binaries: Vec<Binary> = serde_json::from_slice(&index)?;
    binaries::select(&mut binaries, run.suite.as_deref())?;
    for binary in &mut binaries {
        binary.path = folder.join(&binary.path);
    }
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

fn pack(binaries: &[Binary], folder: &Path) -> Result<()> {
    fs::create_dir_all(folder).with_context(|| format!("cannot create {}", folder.display()))?;
    let mut bytes = 0;
    let mut add = |program: &Path, name: &str| -> Result<PathBuf> {
        let name = Path::new(name).with_extension(env::consts::EXE_EXTENSION);
        let copy = folder.join(&name);
        fs::copy(program, &copy).with_context(|| format!("cannot write {}", copy.display()))?;
        // Windows keeps symbols in separate files.
        if cfg!(unix) {
            process::run(Command::new("strip").arg(&copy))?;
        }
        bytes += fs::metadata(copy)?.len();
        Ok(name)
    };
    let runner = folder.join(add(&env::current_exe()?, RUNNER)?);
    let mut index = binaries.to_vec();
    for binary in &mut index {
        binary.path = add(
            &binary.path,
            &format!("{}-{}", binary.package, binary.suite),
        )?;
    }
    fs::write(folder.join(INDEX), serde_json::to_string_pretty(&index)?)?;
    let megabytes = bytes as f64 / 1e6;
    eprintln!("Packed {megabytes:.1} MB. Run {}", runner.display());
    Ok(())
}
