//! The harness that the benchmark suites share: criterion, with GPU work timed by timestamp queries.
//!
//! A suite is `benches/NAME.rs` or `benches/NAME/main.rs`, listed in `Cargo.toml` with
//! `harness = false`. It is made of cases, and a case times each of its variants:
//!
//! ```no_run
//! use benches::Suite;
//! use test_support::Gpu;
//!
//! let gpu = Gpu::full();
//! // The second argument names the peers. Ratios are against the fastest peer in each case.
//! let mut suite = Suite::new("memory", &["copy"]);
//!
//! // The closure holds the set-up too, so a case that is filtered out costs nothing.
//! suite.case("sum", |case| {
//!     let numbers = vec![1_u32; 1000];
//!     case.cpu("iterator", || numbers.iter().sum::<u32>());
//! });
//!
//! // Cases `zero/2^16` and `zero/2^20`, which criterion plots as one line per variant.
//! let powers: &[u32] = if suite.quick() { &[16] } else { &[16, 20] };
//! let sizes = powers.iter().map(|power| (format!("2^{power}"), 1 << power));
//! suite.sweep("zero", sizes, |case, length| {
//!     let zeros = gpu.storage(&vec![0_u32; length]);
//!     let target = gpu.storage(&vec![1_u32; length]);
//!     case.gpu("clear", |encoder| encoder.clear_buffer(&target, 0, None))
//!         .figure("bytes", target.size());
//!     assert_eq!(gpu.read::<u32>(&target), vec![0; length]);
//!     case.gpu("copy", |encoder| encoder.copy_buffer_to_buffer(&zeros, 0, &target, 0, None));
//! });
//! ```
//!
//! | To time | Use |
//! |---|---|
//! | a CPU function | [`Case::cpu`] |
//! | short GPU work, many recordings to a submission | [`Case::gpu`] |
//! | a frame that writes uniforms or reads back, one to a submission | [`Case::gpu_frames`] |
//! | a load, edit or switch, whose first time matters | [`Case::latency`] |
//! | anything else | [`Case::custom`], perhaps with [`GpuTimer`] |
//! | nothing: the suite has measured it | [`Case::measured`] |
//!
//! Check every timed result inside its case. Rows are reported when the case ends, so a failed
//! check reports none. [`Suite::quick`], [`Suite::pictures`] and [`software_adapter`] say how much
//! work to do.
//!
//! # Running
//!
//! `cargo xtask bench [SUITE] [--case FILTER]` prints the table with ratios.
//! `cargo bench -p benches --bench SUITE -- [FILTER] [OPTIONS]` takes criterion's options (`--quick`,
//! `--noplot`, `--save-baseline`...) and draws its plots; a suite's binary run by hand also needs
//! `--bench`. `FILTER` is a comma-separated list of texts, one of which `suite/case` must contain.
//!
//! | Variable | Effect |
//! |---|---|
//! | `BENCH_PICTURES` | If set, [`Suite::pictures`] is true |
//! | `BENCH_ROWS` | A file to which each [`Row`] is appended as a line of JSON |
//!
//! A peer on another version of wgpu lives in a package of its own, `benches/NAME/`, outside the
//! workspace. `src/harness/` needs only criterion, serde and serde_json, so such a package includes
//! it with `#[path = "../../src/harness/mod.rs"] mod harness;` and times with [`Case::custom`].
//! xtask finds the package by itself, and runs its bench target with the suite of the same name.

mod gpu;
mod harness;
mod latency;
#[cfg(doctest)]
mod manual;

pub use gpu::{GpuTimer, adapter_name, software_adapter};
pub use harness::{Case, Row, Suite, raise_clocks};
pub use latency::timed;
