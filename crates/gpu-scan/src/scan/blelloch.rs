//! Blelloch's scan for any length: sweep totals up through levels of tiles, then sweep carries back down.
//! Each level is 8,192 times shorter than the one below, so there are three at most.

use super::{Job, TILE_ITEMS};
use crate::binding::{Binding, QUAD, READ, WORD, WRITE, slot};
use crate::step::{Kernel, Step};
use crate::wgsl::{WorkgroupScan, shaders};
use crate::{Error, Kernels};

pub(super) fn steps(kernels: &Kernels, job: &Job) -> Result<Vec<Step>, Error> {
    let mut steps = Vec::new();
    let items = Level {
        height: 0,
        capacity: job.length.capacity,
        input: job.input.clone(),
        output: job.output.clone(),
    };
    items.scan(kernels, job, &mut steps)?;
    Ok(steps)
}

struct Level {
    height: u32,
    capacity: u32,
    input: Binding,
    output: Binding,
}

impl Level {
    fn scan(&self, kernels: &Kernels, job: &Job, steps: &mut Vec<Step>) -> Result<(), Error> {
        let above = self.above(kernels)?;
        if let Some(above) = &above {
            steps.push((self.kernel(kernels, job, "sweep_up", &above.input)).build(kernels)?);
            above.scan(kernels, job, steps)?;
        }
        let mut down = self.kernel(kernels, job, "sweep_down", &self.output);
        down.constants.extend([
            ("TOP", above.is_none().into()),
            ("INCLUSIVE", (job.inclusive && self.height == 0).into()),
        ]);
        // The top level never reads its carries.
        let carries = above.as_ref().map_or(&self.input, |above| &above.output);
        down.bindings.push((slot::SCRATCH, READ, carries));
        down.bindings.push((slot::RESULT, WRITE, &job.total));
        steps.push(down.build(kernels)?);
        Ok(())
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
        output: &'a Binding,
    ) -> Kernel<'a> {
        let source = job.source(WorkgroupScan::Blelloch, &self.input, output);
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
