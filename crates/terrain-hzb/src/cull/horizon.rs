//! The fence horizon on the CPU: for each fence and sector, the slope below which every ray has met
//! the ground by then. Slopes are metres of rise in a cell of depth.

use glam::Vec4;
use rayon::prelude::*;

use super::fences::{Fences, Footprints, SECTORS, last_fence_within};
use super::holes::hole_depths;
use super::lanes::Lanes;
use super::wedge::{BLOCK, Wedge};
use crate::heightfield::Heightfield;

/// A box is compared with this many sectors at once, which is all that most boxes touch.
const STEP: usize = 8;

#[derive(Clone, Debug)]
pub(super) struct Horizon {
    fences: Fences,
    /// For each fence, the sectors in view, then `STEP` that stand for all those out of sight.
    slopes: Vec<f32>,
}

impl Horizon {
    /// Builds in the memory of `old`, if there is one.
    pub fn new(field: &Heightfield, fences: Fences, old: Option<Self>) -> Self {
        let mut slopes = old.map_or_else(Vec::new, |old| old.slopes);
        let (sectors, count) = (fences.sector_count as usize, fences.count as usize);
        slopes.resize((sectors + STEP) * count, 0.0);
        let mut blocks: Vec<_> = (0..sectors / BLOCK)
            .map(|_| Vec::with_capacity(count))
            .collect();
        for row in slopes.chunks_mut(sectors + STEP) {
            let (in_view, out_of_sight) = row.as_chunks_mut::<BLOCK>();
            out_of_sight.fill(f32::MAX);
            blocks
                .iter_mut()
                .zip(in_view)
                .for_each(|(rows, row)| rows.push(row));
        }
        let holes = hole_depths(field, &fences);
        let blocks = blocks.into_par_iter().zip(holes.par_chunks(BLOCK / 4));
        blocks.enumerate().for_each(|(block, (rows, holes))| {
            let sector = (fences.first_sector + (block * BLOCK) as u32) % SECTORS;
            Wedge::new(field, &fences, sector).build(rows, holes);
        });
        Self { fences, slopes }
    }

    /// A bit for each box that the terrain certainly hides.
    #[inline(always)]
    pub fn hides(&self, boxes: &Lanes) -> u32 {
        let scale = self.fences.cells_per_metre;
        let in_cells = |[x, _, z]: [Vec4; 3]| [x * scale.x, z * scale.y];
        let half = boxes.half.map(|half| half + boxes.radius);
        let seen = Footprints::new(in_cells(boxes.center), in_cells(half), self.fences.gaps());
        let lines = seen.near - seen.gap;
        let rise = boxes.center[1] + half[1];
        let steepest = rise / Vec4::select(rise.cmpgt(Vec4::ZERO), seen.near, seen.far);
        let testable = (lines.cmpgt(Vec4::ZERO) & boxes.radius.cmplt(Vec4::MAX)).bitmask();

        let whole = |lanes: Vec4| lanes.to_array().map(|value| value as i32 as u32);
        let (lines, first, last) = (whole(lines), whole(seen.first), whole(seen.last));
        let mut hidden = 0;
        for (lane, steepest) in steepest.to_array().into_iter().enumerate() {
            if testable >> lane & 1 != 0 {
                let is_below = self.is_below(steepest, lines[lane], first[lane], last[lane]);
                hidden |= u32::from(is_below) << lane;
            }
        }
        hidden
    }

    /// Whether `slope` is under the horizon of the first `lines` grid lines in all these sectors.
    #[inline(always)]
    fn is_below(&self, slope: f32, lines: u32, mut first: u32, last: u32) -> bool {
        let fences = &self.fences;
        let fence = last_fence_within(lines).min(fences.count - 1);
        let row = fence as usize * (fences.sector_count as usize + STEP);
        loop {
            let slot = fences.slot(first);
            let count = (last + 1 - first).min(SECTORS - slot).min(STEP as u32);
            let slopes = &self.slopes[row + slot.min(fences.sector_count) as usize..][..STEP];
            let open = |from: usize| {
                Vec4::splat(slope)
                    .cmpge(Vec4::from_slice(&slopes[from..]))
                    .bitmask()
            };
            let open = (open(0) | open(4) << 4) & ((1 << count) - 1);
            first += count;
            if first > last || open != 0 {
                return open == 0;
            }
        }
    }
}
