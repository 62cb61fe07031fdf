//! Ordered compaction in one dispatch, by looking back at earlier tiles.

use super::Plan;
use super::job::{Input, Job};
use crate::look_back::Board;
use crate::wgsl::{WorkgroupScan, shaders};
use crate::{Error, Kernels, Operator};

/// Past this, counting packed bits in a pass of their own costs less than looking back.
const MOST_BITS: u32 = 1 << 25;

pub(super) fn suits(job: &Job) -> bool {
    let input_suits = match job.input() {
        Input::Flags => true,
        Input::Bits => job.length.capacity <= MOST_BITS,
        // The fallback decides a tile twice, which a predicate could notice.
        Input::Predicate(_) => false,
    };
    // The board carries one count, and only two passes let workgroups share the copying of a tile.
    input_suits && job.bins == 1 && !job.has_large_items() && !job.reports_over_length()
}

pub(super) fn plan(kernels: &Kernels, job: &Job) -> Result<Plan, Error> {
    let board = Board::new(kernels, job.tiles())?;
    // On the H100 this kernel is about 2% slower with the subgroup scan.
    let method = WorkgroupScan::Raking;
    let grid = job.length.grid(kernels, job.tile_items());
    let source = shaders!("compact/single_pass");
    let mut kernel = job.kernel(source, "compact_in_one_pass", grid, method);
    job.add_deciding(&mut kernel);
    job.add_writing(&mut kernel);
    job.add_reporting(&mut kernel);
    board.add_to(&mut kernel, kernels, Operator::Add);
    Ok(Plan {
        first: kernel.build(kernels)?,
        scan: None,
        last: None,
    })
}
