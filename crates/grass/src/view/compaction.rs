//! The compaction that sorts a view's strips into its lists.

use gpu_scan::{Compaction, CompactionDescriptor, Keep, Kernels, Report, Strategy};
use wgpu::{Buffer, BufferUsages};

use super::buffers::FIT_BYTES;
use crate::{Tier, bins, gpu};

/// Between them, these need every pipeline that any strategy does at any tier's budget.
pub(crate) const PRECOMPILED: [(Strategy, Tier); 5] = [
    (Strategy::Auto, Tier::Low),
    (Strategy::Atomic, Tier::Low),
    (Strategy::Blelloch, Tier::Low),
    (Strategy::Blelloch, Tier::High),
    (Strategy::Blelloch, Tier::Ultra),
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
pub(crate) fn precompile(
    device: &wgpu::Device,
    scan: &Kernels,
    (strategy, tier): (Strategy, Tier),
) {
    let budget = tier.quality().budget;
    let sizes = [
        choices_bytes(budget),
        FIT_BYTES,
        4 * bins::COUNT as u64,
        Report::offset(bins::COUNT),
    ];
    let stand_ins =
        sizes.map(|size| gpu::buffer(device, "grass stand-in", size, BufferUsages::STORAGE));
    // If the device cannot hold this tier, the view that asks for it says so.
    _ = new(scan, strategy, budget, stand_ins.each_ref());
}
