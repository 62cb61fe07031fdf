//! The host's half of `look_back.wgsl`.

use crate::binding::{Binding, WORD, WRITE, slot};
use crate::step::Kernel;
use crate::wgsl::shaders;
use crate::{Error, Kernels, Operator};

/// The ticket counter has a cache line to itself.
const HEADER: u64 = 128;
/// Two words on each of two sides.
const POST: u64 = 4 * WORD;

/// Where tiles post their totals.
pub(crate) struct Board(Binding);

impl Board {
    pub fn new(kernels: &Kernels, tiles: u32) -> Result<Self, Error> {
        let size = HEADER + u64::from(tiles) * POST;
        kernels.scratch(size.next_multiple_of(HEADER)).map(Self)
    }

    /// Adds `draw_tile` and `look_back`.
    pub fn add_to<'a>(&'a self, kernel: &mut Kernel<'a>, kernels: &Kernels, operator: Operator) {
        let atomic = match operator {
            Operator::Add => "atomicAdd",
            Operator::Min => "atomicMin",
            Operator::Max => "atomicMax",
        };
        let gather = format!("fn gather(value: GpuScanValue) {{ {atomic}(&carry, value); }}\n");
        kernel.source.extend([shaders!("look_back"), &gather]);
        (kernel.constants).push(("STALL_ODD_TILES", kernels.stall_odd_tiles.into()));
        kernel.bindings.push((slot::SCRATCH, WRITE, &self.0));
    }
}
