//! The fence horizon on the CPU: for each fence and sector, the slope below which every ray has met
//! the ground by then. Slopes are metres of rise in a cell of depth.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8};
use rayon::prelude::*;

use super::fences::{Fences, SECTORS, last_fence_within};
use super::footprint::Footprints;
use super::holes::hole_depths;
use super::lanes::Lanes;
use super::wedge::{BLOCK, Wedge};
use crate::heightfield::Heightfield;

/// A box is compared with this many sectors at once, which is all that most boxes touch.
const STEP: usize = 8;
/// Bounds past this many metres could overflow, and are kept.
const LARGEST: f32 = 1e18;

#[derive(Clone, Debug)]
pub(super) struct Horizon {
    fences: Fences,
    /// For each block in view, a row for each fence, so that threads build apart in memory. Then a row
    /// that stands for all that is out of sight, and one for a `STEP` to run on into.
    slopes: Vec<[f32; BLOCK]>,
}

impl Horizon {
    /// Builds in the memory of `old`, if there is one.
    pub fn new(field: &Heightfield, fences: Fences, old: Option<Self>) -> Self {
        let mut slopes = old.map_or_else(Vec::new, |old| old.slopes);
        let (blocks, count) = (fences.sector_count as usize / BLOCK, fences.count as usize);
        slopes.resize(blocks * count + 2, [0.0; BLOCK]);
        let (in_view, out_of_sight) = slopes.split_at_mut(blocks * count);
        out_of_sight.fill([f32::MAX; BLOCK]);
        let holes = hole_depths(field, &fences);
        let blocks = (in_view.par_chunks_mut(count)).zip(holes.par_chunks(BLOCK / 4));
        blocks.enumerate().for_each(|(block, (rows, holes))| {
            let sector = (fences.first_sector + (block * BLOCK) as u32) % SECTORS;
            let wedge = Wedge::new(field, &fences, sector);
            dispatch!(Level::new(), simd => wedge.build(simd, rows, holes));
        });
        Self { fences, slopes }
    }

    /// Which of the `asked` lanes hold a box that the terrain certainly hides.
    #[inline(always)]
    pub fn hides<S: Simd>(&self, simd: S, boxes: &Lanes<S>, asked: u32) -> u32 {
        let ([x, y, z], [half_x, half_y, half_z]) = (boxes.centre, boxes.half);
        let (scale, radius) = (self.fences.cells_per_metre, boxes.radius);
        let half = [(half_x + radius) * scale.x, (half_z + radius) * scale.y];
        let seen = Footprints::new(simd, [x * scale.x, z * scale.y], half, self.fences.gaps());
        let rise = y + half_y + radius;
        let steepest = rise / rise.simd_gt(0.0).select(seen.near, seen.far);
        let lines: S::i32s = (seen.near - seen.gap)
            .min(Heightfield::MAX_SIDE as f32)
            .to_int();

        let testable = seen.near.simd_gt(seen.gap) & radius.simd_lt(LARGEST);
        let mut untested = asked & testable.to_bitmask() as u32;
        let mut hidden = 0;
        while untested != 0 {
            let lane = untested.trailing_zeros() as usize;
            untested &= untested - 1;
            let (first, last) = (seen.first[lane] as u32, seen.last[lane] as u32);
            hidden |=
                u32::from(self.is_below(simd, steepest[lane], lines[lane] as u32, first, last))
                    << lane;
        }
        hidden
    }

    /// Whether `slope` is under the horizon of the first `lines` grid lines in all these sectors.
    #[inline(always)]
    fn is_below<S: Simd>(
        &self,
        simd: S,
        slope: f32,
        lines: u32,
        mut first: u32,
        last: u32,
    ) -> bool {
        let fences = &self.fences;
        let fence = last_fence_within(lines).min(fences.count - 1);
        let out_of_sight = self.slopes.len() - 2;
        loop {
            let slot = fences.slot(first) as usize;
            let (block, column) = (slot / BLOCK, slot % BLOCK);
            let row = (block * fences.count as usize + fence as usize).min(out_of_sight);
            let count = (last + 1 - first).min((BLOCK - column).min(STEP) as u32);
            let slopes = &self.slopes.as_flattened()[row * BLOCK + column..][..STEP];
            let open =
                f32x8::from_slice(simd, slopes).simd_le(slope).to_bitmask() & ((1 << count) - 1);
            first += count;
            if first > last || open != 0 {
                return open == 0;
            }
        }
    }
}
