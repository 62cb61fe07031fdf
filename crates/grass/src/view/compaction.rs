//! The compaction that sorts a view's strips into its lists.

use gpu_scan::{Compaction, CompactionDescriptor, Keep, Kernels, Report, Strategy};
use wgpu::{Buffer, BufferUsages};

use super::buffers::{FIT_BYTES, largest_binding};
use crate::{bins, gpu};

/// Between them, these budgets need every pipeline that any above 1,024 does. Blelloch's scan of the
/// tiles has one for each power of two, and `Atomic` reports in a pass of its own from 2^21.
pub(crate) const PRECOMPILED: [(Strategy, &[u32]); 5] = [
    (Strategy::Auto, &[1 << 17]),
    (Strategy::Atomic, &[1 << 17, 1 << 21]),
    (Strategy::Blelloch, &[1 << 17, 1 << 18]),
    (Strategy::Blelloch, &[1 << 19, 1 << 20]),
    (Strategy::Blelloch, &[1 << 21]),
];

pub(super) fn choices_bytes(budget: u32) -> u64 {
    u64::from(budget).next_multiple_of(4) * 4
}

pub(super) fn new(
    scan: &Kernels,
    strategy: Strategy,
    budget: u32,
    [choices, fit, lists, reports]: [&Buffer; 4],
) -> Result<Compaction, gpu_scan::Error> {
    let keep = Keep::Flags(choices.slice(..));
    let descriptor = CompactionDescriptor {
        length: Some(fit.slice(..)),
        bins: &bins::arguments(),
        strategy,
        ..CompactionDescriptor::new(budget, keep, lists.slice(..), reports.slice(..))
    };
    Compaction::new(scan, &descriptor)
}

/// Leaves its pipelines in `scan`. They do not depend on the size of the lists, so small ones stand in.
pub(crate) fn precompile(device: &wgpu::Device, scan: &Kernels, strategy: Strategy, budget: u32) {
    let sizes = [
        choices_bytes(budget),
        FIT_BYTES,
        4 * bins::COUNT as u64,
        Report::offset(bins::COUNT),
    ];
    // If the device cannot hold this budget, the view that asks for it says so.
    if sizes[0] <= largest_binding(device).1 {
        let stand_ins =
            sizes.map(|size| gpu::buffer(device, "grass stand-in", size, BufferUsages::STORAGE));
        _ = new(scan, strategy, budget, stand_ins.each_ref());
    }
}
