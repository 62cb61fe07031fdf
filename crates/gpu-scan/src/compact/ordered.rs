//! Ordered compaction in two passes: `mark` packs and counts the decisions, and `scatter` writes survivors.
//!
//! Flags are read once and come back as one bit each, so two passes move barely more memory than one would,
//! and nothing waits on another workgroup. `Auto` gives each workgroup one long span of tiles, which leaves
//! so few counts that `scatter` sums them itself. `Blelloch` counts every tile and scans the counts between.

use super::Plan;
use super::job::Job;
use crate::binding::{Binding, QUAD, READ, WORD, WRITE, slot};
use crate::length::Grid;
use crate::step::THREADS;
use crate::wgsl::{WorkgroupScan, shaders};
use crate::{Error, Kernels, Operator, Scan, ScanDescriptor};

/// `CompactMarks` in `compact/tile.wgsl`: the offsets of `counts` and `masks`.
const COUNTS_LENGTH_OFFSET: u64 = WORD;
const MASKS_OFFSET: u64 = 128;

pub(super) fn auto(kernels: &Kernels, job: &Job) -> Result<Plan, Error> {
    let grid = job.length.bounded_grid(kernels, job.tile_items());
    let marks = marks(kernels, job)?;
    let counts = counts(kernels, grid.max_workgroups * job.bins)?;
    let method = WorkgroupScan::fastest(kernels.subgroups, Operator::Add);
    plan(kernels, job, grid, method, [&marks, &counts, &counts], None)
}

pub(super) fn blelloch(kernels: &Kernels, job: &Job) -> Result<Plan, Error> {
    let grid = job.length.grid(kernels, job.tile_items());
    let marks = marks(kernels, job)?;
    let entries = job.tiles() * job.bins;
    let (counts, scanned) = (counts(kernels, entries)?, counts(kernels, entries)?);
    let descriptor = ScanDescriptor {
        length: Some(marks.buffer.slice(COUNTS_LENGTH_OFFSET..)),
        inclusive: true,
        ..ScanDescriptor::new(entries, counts.buffer.slice(..), scanned.buffer.slice(..))
    };
    let scan = Scan::blelloch(kernels, &descriptor)?;
    let buffers = [&marks, &counts, &scanned];
    plan(
        kernels,
        job,
        grid,
        WorkgroupScan::Blelloch,
        buffers,
        Some(scan),
    )
}

fn marks(kernels: &Kernels, job: &Job) -> Result<Binding, Error> {
    kernels.scratch(MASKS_OFFSET + u64::from(job.tiles() * THREADS) * WORD)
}

fn counts(kernels: &Kernels, entries: u32) -> Result<Binding, Error> {
    kernels.scratch((u64::from(entries) * WORD).next_multiple_of(QUAD))
}

fn plan(
    kernels: &Kernels,
    job: &Job,
    grid: Grid,
    method: WorkgroupScan,
    [marks, counts_written, counts_read]: [&Binding; 3],
    scan: Option<Scan>,
) -> Result<Plan, Error> {
    let count_every_tile = ("COMPACT_COUNT_EVERY_TILE", scan.is_some().into());

    let mut mark = job.kernel(
        shaders!("compact/spans", "compact/mark"),
        "compact_mark",
        grid,
        WorkgroupScan::fastest(kernels.subgroups, Operator::Add),
    );
    job.add_deciding(&mut mark);
    mark.constants.push(count_every_tile);
    (mark.bindings).extend([
        (slot::MARKS, WRITE, marks),
        (slot::SCRATCH, WRITE, counts_written),
    ]);

    let source = shaders!("compact/spans", "compact/scatter");
    let mut shared = grid;
    shared.max_shares = job.batches();
    let mut scatter = job.kernel(source, "compact_scatter", shared, method);
    job.add_writing(&mut scatter);
    job.add_reporting(&mut scatter);
    scatter.constants.push(count_every_tile);
    (scatter.bindings).extend([
        (slot::MARKS, READ, marks),
        (slot::SCRATCH, READ, counts_read),
    ]);

    Ok(Plan {
        first: mark.build(kernels)?,
        scan,
        last: Some(scatter.build(kernels)?),
    })
}
