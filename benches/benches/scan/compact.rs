//! Compaction cases.

use benches::Case;
use gpu_scan::{
    Arguments, Compaction, CompactionDescriptor, Emit, Keep, Kernels, Report, Strategy,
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
}

impl Target {
    fn new(room: usize, expected: Vec<u32>) -> Self {
        Self {
            output: zeroed(room),
            reports: Report::buffer(&Gpu::full().device, gpu_scan::MAX_BINS),
            expected,
        }
    }

    fn descriptor<'a>(&'a self, capacity: usize, keep: Keep<'a>) -> CompactionDescriptor<'a> {
        let (output, reports) = (self.output.slice(..), self.reports.slice(..));
        CompactionDescriptor::new(capacity as u32, keep, output, reports)
    }

    fn check(&self, variant: &str, count: u32, ordered: bool) {
        assert_eq!(
            count as usize,
            self.expected.len(),
            "`{variant}` miscounted"
        );
        check_and_clear(variant, &self.output, &self.expected, ordered);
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
            let count = Gpu::full().read::<Report>(&self.reports)[0].count;
            self.check(&variant, count, strategy != Strategy::Atomic);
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
