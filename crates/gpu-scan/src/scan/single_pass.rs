//! Integer scans: one dispatch, which reads and writes each item once.

use super::{Job, TILE_ITEMS};
use crate::binding::{READ, WRITE, slot};
use crate::look_back::Board;
use crate::step::{Kernel, Step};
use crate::wgsl::{WorkgroupScan, shaders};
use crate::{Error, Kernels};

pub(super) fn steps(
    kernels: &Kernels,
    job: &Job,
    method: WorkgroupScan,
) -> Result<Vec<Step>, Error> {
    let board = Board::new(kernels, job.length.tiles(TILE_ITEMS))?;
    let source = job.source(method, job.length.capacity, &job.input, &job.output)
        + shaders!("scan/single_pass");
    let mut scan = Kernel {
        constants: vec![("INCLUSIVE", job.inclusive.into())],
        length: Some(&job.length),
        bindings: vec![
            (slot::INPUT, READ, &job.input),
            (slot::OUTPUT, WRITE, &job.output),
            (slot::RESULT, WRITE, &job.total),
        ],
        ..Kernel::new(source, "scan", job.length.grid(kernels, TILE_ITEMS))
    };
    board.add_to(&mut scan, kernels, job.operator);
    Ok(vec![scan.build(kernels)?])
}
