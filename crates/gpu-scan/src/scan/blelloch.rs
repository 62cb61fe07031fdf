//! Blelloch's scan for any length: sweep totals up through levels of tiles, then sweep carries back down.
//! Each level is 8,192 times shorter than the one below, so there are three at most.

use super::{Job, TILE_ITEMS};
use crate::binding::{Binding, QUAD, READ, WORD, WRITE, slot};
use crate::step::{Kernel, Step};
use crate::wgsl::{WorkgroupScan, shaders};
use crate::{Error, Kernels};

/// `top` scans the single tile of the top level.
pub(super) fn steps(kernels: &Kernels, job: &Job, top: WorkgroupScan) -> Result<Vec<Step>, Error> {
    let items = Level {
        height: 0,
        capacity: job.length.capacity,
        input: job.input.clone(),
        output: job.output.clone(),
    };
    items.steps(kernels, job, top)
}

struct Level {
    height: u32,
    capacity: u32,
    input: Binding,
    output: Binding,
}

impl Level {
    fn steps(&self, kernels: &Kernels, job: &Job, top: WorkgroupScan) -> Result<Vec<Step>, Error> {
        let inclusive = ("INCLUSIVE", (job.inclusive && self.height == 0).into());
        let Some(above) = self.above(kernels)? else {
            let mut scan = self.kernel(kernels, job, "scan_top", top, &self.output);
            scan.constants.push(inclusive);
            scan.bindings.push((slot::RESULT, WRITE, &job.total));
            return Ok(vec![scan.build(kernels)?]);
        };
        let tree = WorkgroupScan::Blelloch;
        let up = self.kernel(kernels, job, "sweep_up", tree, &above.input);
        let mut down = self.kernel(kernels, job, "sweep_down", tree, &self.output);
        down.constants.push(inclusive);
        down.bindings.push((slot::SCRATCH, READ, &above.output));

        let mut steps = vec![up.build(kernels)?];
        steps.extend(above.steps(kernels, job, top)?);
        steps.push(down.build(kernels)?);
        Ok(steps)
    }

    /// The level of this one's totals, unless this one is a single tile.
    fn above(&self, kernels: &Kernels) -> Result<Option<Self>, Error> {
        let tiles = self.capacity.div_ceil(TILE_ITEMS);
        if tiles <= 1 {
            return Ok(None);
        }
        let size = (u64::from(tiles) * WORD).next_multiple_of(QUAD);
        Ok(Some(Self {
            height: self.height + 1,
            capacity: tiles,
            input: kernels.scratch(size)?,
            output: kernels.scratch(size)?,
        }))
    }

    fn kernel<'a>(
        &'a self,
        kernels: &Kernels,
        job: &'a Job,
        entry_point: &'static str,
        method: WorkgroupScan,
        output: &'a Binding,
    ) -> Kernel<'a> {
        let source = job.source(method, self.capacity, &self.input, output);
        let tile_items = TILE_ITEMS.saturating_pow(self.height + 1);
        let grid = job.length.grid(kernels, tile_items);
        Kernel {
            constants: vec![("LEVEL", self.height)],
            length: Some(&job.length),
            bindings: vec![
                (slot::INPUT, READ, &self.input),
                (slot::OUTPUT, WRITE, output),
            ],
            ..Kernel::new(source + shaders!("scan/blelloch"), entry_point, grid)
        }
    }
}
