//! Every kernel against a plain CPU twin.

mod compaction;
mod exported;
mod misuse;
mod scan;

use std::sync::LazyLock;

use gpu_scan::Kernels;
use test_support::Gpu;

/// Items in a scan's tile, and in a compaction's with one bin.
const TILE: u32 = 8192;
/// Fills whatever must not be written.
const GUARD: u32 = 0xdead_beef;

struct Rig {
    name: &'static str,
    gpu: &'static Gpu,
    kernels: Kernels,
}

impl Rig {
    fn new(name: &'static str, gpu: &'static Gpu) -> Self {
        let kernels = Kernels::new(&gpu.device);
        Self { name, gpu, kernels }
    }

    fn tuned_for_hardware(self) -> Self {
        let kernels = self.kernels.tuned_for_hardware();
        Self { kernels, ..self }
    }

    fn with_stalled_tiles(&self) -> Self {
        let kernels = self.kernels.clone().with_stalled_tiles();
        Self { kernels, ..*self }
    }

    fn compute<R>(&self, record: impl FnOnce(&mut wgpu::ComputePass) -> R) -> R {
        (self.gpu).run(|encoder| record(&mut encoder.begin_compute_pass(&Default::default())))
    }

    fn guards(&self, words: usize) -> wgpu::Buffer {
        self.gpu.storage(&vec![GUARD; words])
    }
}

/// WebGPU's default limits, without subgroups.
static BASELINE: LazyLock<Rig> = LazyLock::new(|| Rig::new("baseline", Gpu::baseline()));
/// The adapter's own limits and subgroups.
static FULL: LazyLock<Rig> = LazyLock::new(|| Rig::new("full", Gpu::full()).tuned_for_hardware());
/// Three workgroups on an axis, so that each must take many tiles.
static NARROW: LazyLock<Rig> = LazyLock::new(|| {
    let limits = wgpu::Limits {
        max_compute_workgroups_per_dimension: 3,
        ..Default::default()
    };
    let gpu = Gpu::new(wgpu::Features::empty(), limits);
    Rig::new("narrow", Box::leak(Box::new(gpu))).tuned_for_hardware()
});

fn rigs() -> [&'static Rig; 2] {
    [&BASELINE, &FULL]
}

/// Races need many workgroups at once, which only a GPU has, and only a GPU has the time for.
fn on_hardware() -> bool {
    Gpu::adapter().get_info().device_type != wgpu::DeviceType::Cpu
}

/// lavapipe's subgroups are as wide as its vectors, which it reads from the environment once.
#[test]
fn the_narrowest_subgroups_are_exact() {
    const WIDTH: &str = "LP_NATIVE_VECTOR_WIDTH";
    if std::env::var(WIDTH).as_deref() == Ok("128") {
        let info = Gpu::adapter().get_info();
        assert!(info.driver != "llvmpipe" || info.subgroup_max_size == 4);
        return;
    }
    let rerun = std::process::Command::new(std::env::current_exe().unwrap())
        .args(["narrowest", "exported", "only_lanes", "withholds"])
        .env(WIDTH, "128")
        .output()
        .unwrap();
    assert!(
        rerun.status.success(),
        "{}",
        String::from_utf8_lossy(&rerun.stdout)
    );
}

fn random_words(count: u32, seed: u64) -> Vec<u32> {
    let mut rng = fastrand::Rng::with_seed(seed);
    (0..count).map(|_| rng.u32(..)).collect()
}

/// Names the first difference, where `assert_eq!` would print millions of words.
#[track_caller]
fn assert_words(found: &[u32], expected: &[u32], context: &str) {
    assert_eq!(found.len(), expected.len(), "{context}");
    if let Some(index) = found.iter().zip(expected).position(|(a, b)| a != b) {
        let (found, expected) = (found[index], expected[index]);
        panic!("{context}: word {index} is {found}, not {expected}");
    }
}

fn proptest_config(cases: u32) -> proptest::test_runner::Config {
    let requested = std::env::var_os("PROPTEST_CASES").is_some();
    let default = proptest::test_runner::Config::default();
    proptest::test_runner::Config {
        cases: if requested { default.cases } else { cases },
        failure_persistence: None,
        max_shrink_iters: 64,
        ..default
    }
}
