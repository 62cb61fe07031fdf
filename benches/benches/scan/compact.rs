//! Compaction cases.

use benches::{Case, timed};
use gpu_scan::{
    Arguments, Compaction, CompactionDescriptor, Emit, Keep, Kernels, Predicate, Report, Strategy,
};
use rayon::prelude::*;
use test_support::Gpu;
use wgpu::Buffer;

use crate::kernels::{Kernel, check_and_clear, mix_bits};
use crate::{Contenders, Timing, begin_pass, random_words, zeroed};

const STRATEGIES: [(&str, Strategy); 3] = [
    ("atomic", Strategy::Atomic),
    ("blelloch", Strategy::Blelloch),
    ("auto", Strategy::Auto),
];

/// 1 for `percent` of the items, in runs of `run`.
pub fn random_flags(length: usize, percent: u32, run: usize) -> Vec<u32> {
    let flag = |index| u32::from(mix_bits(!((index / run) as u32)) % 100 < percent);
    (0..length).into_par_iter().map(flag).collect()
}

fn indices_with(flags: &[u32], flag: u32) -> Vec<u32> {
    let indices = (0..flags.len() as u32).into_par_iter();
    indices
        .filter(|&index| flags[index as usize] == flag)
        .collect()
}

/// Where our variants write, and what the first bin must then hold.
struct Target {
    output: Buffer,
    reports: Buffer,
    expected: Vec<u32>,
    item_words: usize,
}

impl Target {
    fn new(room: usize, expected: Vec<u32>) -> Self {
        Self {
            output: zeroed(room),
            reports: Report::buffer(&Gpu::full().device, gpu_scan::MAX_BINS),
            expected,
            item_words: 1,
        }
    }

    fn descriptor<'a>(&'a self, capacity: usize, keep: Keep<'a>) -> CompactionDescriptor<'a> {
        let (output, reports) = (self.output.slice(..), self.reports.slice(..));
        CompactionDescriptor::new(capacity as u32, keep, output, reports)
    }

    fn check(&self, variant: &str, count: u32, ordered: bool) {
        assert_eq!(
            count as usize * self.item_words,
            self.expected.len(),
            "`{variant}` miscounted"
        );
        check_and_clear(variant, &self.output, &self.expected, ordered);
    }

    fn check_reported(&self, variant: &str, strategy: Strategy) {
        let count = Gpu::full().read::<Report>(&self.reports)[0].count;
        self.check(variant, count, strategy != Strategy::Atomic);
    }

    fn time_strategies(
        &self,
        case: &mut Case,
        timing: Timing,
        kernels: &Kernels,
        suffix: &str,
        descriptor: CompactionDescriptor,
    ) {
        for (name, strategy) in STRATEGIES {
            let variant = [name, suffix].concat();
            let descriptor = CompactionDescriptor {
                strategy,
                ..descriptor
            };
            let compaction = Compaction::new(kernels, &descriptor).expect("a valid descriptor");
            timing.time(case, &variant, |encoder| {
                compaction.record(&mut begin_pass(encoder))
            });
            self.check_reported(&variant, strategy);
        }
    }
}

/// A `u32` value and a `u32` flag for each item: the form that lampshade takes.
pub fn values(
    case: &mut Case,
    timing: Timing,
    contenders: &mut Contenders,
    flags: &[u32],
    both_paths: bool,
) {
    let (gpu, length) = (Gpu::full(), flags.len());
    let values = random_words(length);
    let kept = indices_with(flags, 1).into_par_iter();
    let target = Target::new(length, kept.map(|index| values[index as usize]).collect());
    let (values, flags, counter) = (gpu.storage(&values), gpu.storage(flags), zeroed(1));
    let descriptor = CompactionDescriptor {
        emit: Emit::Payloads {
            payloads: values.slice(..),
            item_size: 4,
        },
        ..target.descriptor(length, Keep::Flags(flags.slice(..)))
    };
    for path in &mut contenders.paths[..if both_paths { 2 } else { 1 }] {
        target.time_strategies(case, timing, &path.kernels, path.suffix, descriptor);
        let variant = ["lampshade", path.suffix].concat();
        timing.time(case, &variant, |encoder| {
            (path.compactor)
                .record_compact(
                    encoder,
                    &values,
                    &flags,
                    &target.output,
                    &counter,
                    length as u32,
                )
                .expect("lampshade records");
        });
        target.check(&variant, gpu.read(&counter)[0], true);
    }

    let textbook = Kernel::atomic_per_item(length, [&values, &flags, &target.output, &counter]);
    timing.time(case, "atomic-per-item", |encoder| {
        encoder.clear_buffer(&counter, 0, None);
        textbook.record(encoder);
    });
    target.check("atomic-per-item", gpu.read(&counter)[0], false);
}

/// `Compaction::new` with each strategy. The first compiles, and the rest only allocate and bind.
pub fn creation(case: &mut Case, flags: &[u32]) {
    let (gpu, target) = (
        Gpu::full(),
        Target::new(flags.len(), indices_with(flags, 1)),
    );
    let input = gpu.storage(flags);
    for (name, strategy) in STRATEGIES {
        let descriptor = CompactionDescriptor {
            strategy,
            ..target.descriptor(flags.len(), Keep::Flags(input.slice(..)))
        };
        let kernels = Kernels::new(&gpu.device);
        let create = || Compaction::new(&kernels, &descriptor).expect("a valid descriptor");
        case.latency(name, |_| timed(create).1);
        gpu.run(|encoder| create().record(&mut begin_pass(encoder)));
        target.check_reported(name, strategy);
    }
}

/// A predicate decides, and payloads of 16 bytes come out.
pub fn particles(case: &mut Case, kernels: &Kernels, length: usize) {
    let words = random_words(length * 4);
    let kept = words.par_chunks(4).filter(|particle| particle[3] % 2 == 1);
    let target = Target {
        item_words: 4,
        ..Target::new(words.len(), kept.flatten_iter().copied().collect())
    };
    let particles = Gpu::full().storage(&words);
    let read_only = wgpu::BufferBindingType::Storage { read_only: true };
    let keep = Keep::Predicate(Predicate {
        wgsl: "@group(0) @binding(0) var<storage> particles: array<vec4u>;
               fn keep(index: u32) -> bool { return particles[index].w % 2u == 1u; }",
        buffers: &[(read_only, particles.slice(..))],
        groups: &[],
    });
    let descriptor = CompactionDescriptor {
        emit: Emit::Payloads {
            payloads: particles.slice(..),
            item_size: 16,
        },
        ..target.descriptor(length, keep)
    };
    let compaction = Compaction::new(kernels, &descriptor).expect("a valid descriptor");
    Timing::Gpu.time(case, "auto", |encoder| {
        let recorded = compaction.record_first(&mut begin_pass(encoder), length as u32);
        recorded.expect("the length is the capacity");
    });
    target.check_reported("auto", Strategy::Auto);
}

/// Packed bits in, indices out.
pub fn bits(case: &mut Case, kernels: &Kernels, flags: &[u32]) {
    let pack = |flags: &[u32]| flags.iter().rev().fold(0, |bits, flag| bits << 1 | flag);
    let bits = Gpu::full().storage(&flags.par_chunks(32).map(pack).collect::<Vec<u32>>());
    let target = Target::new(flags.len(), indices_with(flags, 1));
    let descriptor = target.descriptor(flags.len(), Keep::Bits(bits.slice(..)));
    target.time_strategies(case, Timing::Gpu, kernels, "", descriptor);
}

/// Indices into eight bins, with the length in a buffer and `capacity` items allowed for.
pub fn bins(case: &mut Case, kernels: &Kernels, length: usize, capacity: usize) {
    let gpu = Gpu::full();
    // As with levels of detail, neighbours mostly share a bin.
    let mut flags = random_flags(capacity, 75, 1);
    for (index, flag) in (0..).zip(&mut flags) {
        *flag *= 1 + mix_bits(index / 500) % 8;
    }
    let target = Target::new(length * 8, indices_with(&flags[..length], 1));
    let (stored_length, input) = (gpu.storage(&[length as u32]), gpu.storage(&flags));
    let descriptor = CompactionDescriptor {
        length: Some(stored_length.slice(..)),
        bins: &[Arguments::None; 8],
        ..target.descriptor(capacity, Keep::Flags(input.slice(..)))
    };
    target.time_strategies(case, Timing::Gpu, kernels, "", descriptor);
}
