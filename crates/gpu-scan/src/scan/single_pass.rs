//! Integer scans: one dispatch, which reads and writes each item once.

use super::{Job, TILE_ITEMS};
use crate::binding::{READ, WORD, WRITE, slot};
use crate::step::{Kernel, Step};
use crate::wgsl::{WorkgroupScan, shaders};
use crate::{Error, Kernels, Operator};

/// The ticket counter has a cache line to itself.
const BOARD_HEADER: u64 = 128;
/// Two words on each of two sides.
const POST: u64 = 4 * WORD;

pub(super) fn steps(kernels: &Kernels, job: &Job) -> Result<Vec<Step>, Error> {
    let tiles = job.length.tiles(TILE_ITEMS);
    let board =
        kernels.scratch((BOARD_HEADER + u64::from(tiles) * POST).next_multiple_of(BOARD_HEADER))?;
    let atomic = match job.operator {
        Operator::Add => "atomicAdd",
        Operator::Min => "atomicMin",
        Operator::Max => "atomicMax",
    };
    let method = WorkgroupScan::fastest(kernels.subgroups, job.operator);
    let source = job.source(method, &job.input, &job.output)
        + shaders!("scan/single_pass")
        + &format!("fn gather(value: GpuScanValue) {{ {atomic}(&carry, value); }}");
    let grid = job.length.grid(kernels, TILE_ITEMS);
    let scan = Kernel {
        constants: vec![
            ("INCLUSIVE", job.inclusive.into()),
            ("STALL_ODD_TILES", kernels.stall_odd_tiles.into()),
        ],
        length: Some(&job.length),
        bindings: vec![
            (slot::INPUT, READ, &job.input),
            (slot::OUTPUT, WRITE, &job.output),
            (slot::SCRATCH, WRITE, &board),
            (slot::RESULT, WRITE, &job.total),
        ],
        ..Kernel::new(source, "scan", grid)
    };
    Ok(vec![scan.build(kernels)?])
}
