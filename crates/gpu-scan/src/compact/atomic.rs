//! Unordered compaction: append every tile's survivors, then report the counts and reset them.

use super::job::Job;
use super::{MAX_BINS, Plan};
use crate::binding::{WORD, WRITE, slot};
use crate::step::Grid;
use crate::wgsl::{WorkgroupScan, shaders};
use crate::{Error, Kernels, Operator};

pub(super) fn plan(kernels: &Kernels, job: &Job) -> Result<Plan, Error> {
    let cursors = kernels.scratch(MAX_BINS as u64 * WORD)?;

    let grid = Grid::tiles(kernels, job.tile_items(), &job.length);
    let mut append = job.kernel(shaders!("compact/atomic"), "compact_append", grid);
    job.add_deciding(&mut append);
    job.add_writing(
        &mut append,
        WorkgroupScan::fastest(kernels.subgroups, Operator::Add),
    );
    append.bindings.push((slot::SCRATCH, WRITE, &cursors));

    let source = shaders!("compact/atomic_report");
    let mut report = job.kernel(source, "compact_report_and_reset", Grid::SINGLE);
    job.add_reporting(&mut report);
    report.bindings.push((slot::SCRATCH, WRITE, &cursors));

    Ok(Plan {
        first: append.build(kernels)?,
        scan: None,
        last: report.build(kernels)?,
    })
}
