//! Unordered compaction: every tile claims room with one atomic a bin and appends its survivors.

use super::job::Job;
use super::{MAX_BINS, Plan};
use crate::binding::{WRITE, slot};
use crate::length::Grid;
use crate::wgsl::{WorkgroupScan, shaders};
use crate::{Error, Kernels};

/// As in `compact/cursors.wgsl`.
const CURSOR_SIZE: u64 = 512;

pub(super) fn plan(kernels: &Kernels, job: &Job, method: WorkgroupScan) -> Result<Plan, Error> {
    let cursors = kernels.scratch(MAX_BINS as u64 * CURSOR_SIZE)?;
    let grid = job.length.grid(kernels, job.tile_items());
    let mut append = job.kernel(
        shaders!("compact/cursors", "compact/atomic"),
        "compact_append",
        grid,
        method,
    );
    job.add_deciding(&mut append);
    job.add_writing(&mut append);
    append.bindings.push((slot::SCRATCH, WRITE, &cursors));

    let mut last = None;
    // Whether a cursor has room to count tiles above the items.
    let cursor_bits = (job.tile_items().ilog2() + u32::BITS) / 2;
    if job.length.capacity < 1 << cursor_bits && !job.reports_over_length() {
        append.source += shaders!("compact/claim_and_report");
        append.constants.push(("COMPACT_CURSOR_BITS", cursor_bits));
        job.add_reporting(&mut append);
    } else {
        append.source += shaders!("compact/claim");
        let source = shaders!("compact/cursors", "compact/atomic_report");
        let mut report = job.kernel(source, "compact_report_and_reset", Grid::SINGLE, method);
        job.add_reporting(&mut report);
        report.bindings.push((slot::SCRATCH, WRITE, &cursors));
        last = Some(report.build(kernels)?);
    }
    Ok(Plan {
        first: append.build(kernels)?,
        scan: None,
        last,
    })
}
