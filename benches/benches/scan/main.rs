//! gpu-scan beside lampshade. Every recording of ours opens a compute pass of its own, as lampshade's do.
//! Variants that end in `-portable` use no subgroups.

mod compact;
mod kernels;
mod scan;

use std::time::Instant;

use benches::{Case, Suite, software_adapter, timed};
use gpu_scan::Kernels;
use lampshade::{Compactor, Scanner};
use rayon::prelude::*;
use test_support::Gpu;
use wgpu::{BufferUsages, CommandEncoder};

use compact::random_flags;

/// Both libraries, with subgroups and without.
struct Contenders {
    paths: [Path; 2],
}

struct Path {
    suffix: &'static str,
    kernels: Kernels,
    scanner: Scanner,
    compactor: Compactor,
}

impl Contenders {
    fn new() -> Self {
        let Gpu { device, queue } = Gpu::full();
        let context = lampshade::Context {
            adapter_info: device.adapter_info(),
            device: device.clone(),
            queue: queue.clone(),
        };
        let with_subgroups = Path {
            suffix: "",
            kernels: Kernels::new(device),
            scanner: Scanner::from_context(&context),
            compactor: Compactor::from_context(&context),
        };
        let portable = Path {
            suffix: "-portable",
            kernels: Kernels::new(device).without_subgroups(),
            scanner: Scanner::new(device, queue),
            compactor: Compactor::new(device, queue),
        };
        Self {
            paths: [with_subgroups, portable],
        }
    }

    fn kernels(&self) -> &Kernels {
        &self.paths[0].kernels
    }
}

#[derive(Clone, Copy)]
enum Timing {
    Gpu,
    /// The CPU's time to record, with `finish`, where wgpu does most of the work.
    Recording,
}

impl Timing {
    fn time(self, case: &mut Case, variant: &str, mut record: impl FnMut(&mut CommandEncoder)) {
        const BATCH: u32 = 16;
        let gpu = Gpu::full();
        match self {
            // Long submissions keep the GPU busy: the H100 lowers its clock when it is mostly idle.
            Self::Gpu => case.gpu_batches(variant, gpu, 128, record),
            Self::Recording => {
                gpu.run(&mut record);
                case.custom(variant, |iterations| {
                    let start = Instant::now();
                    for _ in 0..iterations {
                        let mut encoder = gpu.device.create_command_encoder(&Default::default());
                        (0..BATCH).for_each(|_| record(&mut encoder));
                        encoder.finish();
                    }
                    start.elapsed() / BATCH
                })
            }
        };
    }
}

fn begin_pass(encoder: &mut CommandEncoder) -> wgpu::ComputePass<'_> {
    encoder.begin_compute_pass(&Default::default())
}

fn random_words(length: usize) -> Vec<u32> {
    (0..length as u32)
        .into_par_iter()
        .map(kernels::mix_bits)
        .collect()
}

fn zeroed(words: usize) -> wgpu::Buffer {
    Gpu::full().device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: words as u64 * 4,
        usage: BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST,
        mapped_at_creation: false,
    })
}

fn labelled(length: usize) -> (String, usize) {
    match length.is_power_of_two() {
        true => (format!("2^{}", length.ilog2()), length),
        false => (length.to_string(), length),
    }
}

fn main() {
    let mut suite = Suite::new("scan", &["lampshade", "lampshade-portable"]);
    // The odd lengths end partway through a vector, and their buffers with them.
    let (lengths, middle): (&[usize], usize) = match (software_adapter(), suite.quick()) {
        (true, true) => (&[1 << 10, 1 << 16, 1 << 20], 1 << 18),
        (true, false) => (&[1 << 10, 1 << 16, 300_007, 1 << 20, 1 << 24], 1 << 20),
        (false, true) => (&[1 << 10, 1 << 20, 1 << 24], 1 << 24),
        (false, false) => (
            &[
                1 << 10,
                1 << 16,
                300_007,
                1 << 20,
                1 << 24,
                50_000_017,
                1 << 27,
            ],
            1 << 24,
        ),
    };
    let sizes = || lengths.iter().copied().map(labelled);
    let contenders = &mut Contenders::new();

    // Small, usual and ten times that.
    let usual = if software_adapter() { 1 << 16 } else { 1 << 20 };
    let three_sizes = || [1 << 10, usual, 10 * usual].map(labelled);

    // First, so that `first_us` is without the driver's cache on a new machine.
    suite.sweep("create", three_sizes(), |case, length| {
        let device = &Gpu::full().device;
        case.latency("kernels", |_| timed(|| Kernels::new(device)).1);
        scan::creation(case, &Kernels::new(device), length);
        compact::creation(case, &random_flags(length, 50, 1));
    });
    suite.sweep("scan", sizes(), |case, length| {
        scan::sums(case, Timing::Gpu, contenders, length)
    });
    suite.sweep("compact", sizes(), |case, length| {
        compact::values(
            case,
            Timing::Gpu,
            contenders,
            &random_flags(length, 50, 1),
            true,
        );
    });
    let powers = sizes().filter(|&(_, length)| length >= 1 << 20 && length.is_power_of_two());
    suite.sweep("compact-bits", powers, |case, length| {
        compact::bits(case, contenders.kernels(), &random_flags(length, 50, 1));
    });

    suite.sweep("compact-particles", three_sizes(), |case, length| {
        compact::particles(case, contenders.kernels(), length);
    });
    suite.case("scan-max", |case| {
        scan::maxima(case, contenders.kernels(), middle)
    });

    // Plotted against the percentage kept.
    let shares = [1, 10, 50, 99].map(|percent| (format!("{percent}%"), percent));
    suite.sweep("compact-share", shares, |case, percent| {
        compact::values(
            case,
            Timing::Gpu,
            contenders,
            &random_flags(middle, percent as u32, 1),
            false,
        );
    });
    suite.case("compact-clustered", |case| {
        compact::values(
            case,
            Timing::Gpu,
            contenders,
            &random_flags(middle, 50, 3000),
            false,
        );
    });
    for (name, capacity) in [("compact-bins", 500_000), ("compact-bins-roomy", 1 << 24)] {
        suite.case(name, |case| {
            compact::bins(case, contenders.kernels(), 500_000, capacity)
        });
    }

    let length = middle.min(1 << 20);
    suite.case("record-scan", |case| {
        scan::sums(case, Timing::Recording, contenders, length)
    });
    suite.case("record-compact", |case| {
        compact::values(
            case,
            Timing::Recording,
            contenders,
            &random_flags(length, 50, 1),
            false,
        );
    });
}
