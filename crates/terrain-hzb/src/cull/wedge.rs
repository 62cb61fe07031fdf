//! Builds one block of the CPU's horizon. `shaders/build_horizon.wgsl` is the GPU's twin.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, i32x8};
use glam::IVec2;

use super::fences::{FACES, Fences, SECTORS_PER_BLOCK, SECTORS_PER_FACE, lines_to_fence};
use crate::grid::flat_index;
use crate::heightfield::Heightfield;
use crate::pyramid::Span;

pub(super) const BLOCK: usize = SECTORS_PER_BLOCK as usize;
const SECTOR_WIDTH: f32 = 2.0 / SECTORS_PER_FACE as f32;
/// Stands in for the height of holes and of what lies off the map.
const ABYSS: f32 = -1e30;
/// A fence nearer than this, in cells, would divide by almost nothing.
const NEAREST_FENCE: f32 = 1e-3;

/// The part of one fence that crosses a block of sectors.
struct Stretch {
    /// The vertices that span it.
    first: IVec2,
    length: i32,
    /// How far past the first of them it begins.
    start: f32,
}

/// One block of sectors.
pub(super) struct Wedge<'a> {
    field: &'a Heightfield,
    fences: &'a Fences,
    forward: IVec2,
    sideways: IVec2,
    gap: f32,
    /// Lateral offset over depth at its first edge.
    start: f32,
}

impl<'a> Wedge<'a> {
    pub fn new(field: &'a Heightfield, fences: &'a Fences, first_sector: u32) -> Self {
        let face = (first_sector / SECTORS_PER_FACE) as usize;
        Self {
            field,
            fences,
            forward: FACES[face],
            sideways: FACES[face].perp(),
            gap: fences.gaps()[face],
            start: (first_sector % SECTORS_PER_FACE) as f32 * SECTOR_WIDTH - 1.0,
        }
    }

    /// Fills a row of slopes for each fence.
    #[inline(always)]
    pub fn build<S: Simd>(&self, simd: S, rows: Vec<&mut [f32; BLOCK]>, hole_depths: &[f32]) {
        let fences = self.fences;
        let last_hole = hole_depths.iter().copied().fold(0.0, f32::max);
        let summit = self.field.pyramid.whole().high - fences.eye_height;
        let holes: [f32; BLOCK] = std::array::from_fn(|sector| hole_depths[sector / 4]);
        let mut horizon = [f32::MIN; BLOCK];
        let mut lowest_slope = f32::MIN;
        let mut heights = Vec::with_capacity(lines_to_fence(fences.count) as usize / 8 + 4);
        for (fence, row) in (0..).zip(rows) {
            let lines = lines_to_fence(fence);
            let depth = self.gap + lines as f32;
            let may_raise = |rise| rise > lowest_slope * depth;
            if may_raise(summit)
                && (NEAREST_FENCE..last_hole).contains(&depth)
                && let stretch = self.stretch(lines, depth)
                && may_raise(self.highest_along(&stretch) - fences.eye_height)
            {
                self.read(&stretch, &mut heights);
                let lowest = lowest_in_sectors(simd, &heights, stretch.start, depth * SECTOR_WIDTH);
                let mut least = f32x8::splat(simd, f32::MAX);
                for first in (0..BLOCK).step_by(8) {
                    let lanes = first..first + 8;
                    let rise = f32x8::from_slice(simd, &lowest[lanes.clone()]);
                    let error =
                        (rise.abs() + depth * fences.cell_diagonal) * fences.error_per_metre;
                    let before = f32x8::from_slice(simd, &horizon[lanes.clone()]);
                    let counts = f32x8::from_slice(simd, &holes[lanes.clone()]).simd_gt(depth);
                    let slopes = counts.select(before.max((rise - error) * depth.recip()), before);
                    slopes.store_slice(&mut horizon[lanes]);
                    least = least.min(slopes);
                }
                lowest_slope = least.reduce_min();
            }
            *row = horizon;
        }
    }

    #[inline(always)]
    fn stretch(&self, lines: u32, depth: f32) -> Stretch {
        let start = self.fences.eye_in_cell.dot(self.sideways.as_vec2()) + depth * self.start;
        let before = start as i32 - i32::from(start < 0.0);
        let start = start - before as f32;
        let line = self.forward.max(IVec2::ZERO) + self.forward * lines as i32;
        let first = self.fences.eye_vertex.as_ivec2() + line + self.sideways * before;
        let length = (start + depth * SECTOR_WIDTH * BLOCK as f32) as i32 + 2;
        Stretch {
            first,
            length,
            start,
        }
    }

    /// A bound from the max pyramid. It spares reading the many fences that lie below the horizon.
    #[inline(always)]
    fn highest_along(&self, &Stretch { first, length, .. }: &Stretch) -> f32 {
        let last = first + self.sideways * (length - 1);
        let cells = self.field.cells().as_ivec2();
        if first.max(last).min_element() < 0 || first.min(last).cmpgt(cells).any() {
            return f32::NEG_INFINITY;
        }
        let level = length
            .ilog2()
            .saturating_sub(1)
            .clamp(1, self.field.pyramid.top());
        let node = |vertex: IVec2| vertex.clamp(IVec2::ZERO, cells - 1).as_uvec2() >> level;
        let (start, end) = (node(first.min(last)), node(first.max(last)));
        let spans = self.field.pyramid.level(level);
        let step = self.sideways.abs().as_uvec2();
        let along = (0..5).map(|index| spans.span((start + step * index).min(end)));
        along.fold(Span::EMPTY, Span::union).high
    }

    /// The heights of its vertices above the eye.
    #[inline(always)]
    fn read(&self, stretch: &Stretch, heights: &mut Vec<f32>) {
        let (size, eye_height) = (self.field.size(), self.fences.eye_height);
        let (stored, mut vertex) = (self.field.heights(), stretch.first);
        heights.resize(stretch.length as usize, 0.0);
        for height in heights {
            let at = vertex.as_uvec2();
            let is_on_map = at.x < size.x && at.y < size.y;
            *height = if is_on_map {
                (stored[flat_index(at, size.x)] - eye_height).max(ABYSS)
            } else {
                ABYSS
            };
            vertex += self.sideways;
        }
    }
}

/// The lowest point of a polyline in each of the spans `step` wide that begin at `start`: the lower
/// of the span's ends, or a vertex between them.
#[inline(always)]
fn lowest_in_sectors<S: Simd>(simd: S, heights: &[f32], start: f32, step: f32) -> [f32; BLOCK] {
    let eight = f32x8::from_fn(simd, |lane| lane as f32);
    let last_pair = heights.len() - 2;
    let mut edges = [0.0; BLOCK + 8];
    for (first, edges) in (0..).step_by(8).zip(edges.as_chunks_mut::<8>().0) {
        let along = (eight + first as f32) * step + start;
        let before: i32x8<S> = along.to_int();
        let pairs = before.to_array().map(|before| {
            let before = (before as usize).min(last_pair);
            [heights[before], heights[before + 1]]
        });
        let (low, high) = pairs.as_flattened().split_at(8);
        let (from, to) = f32x8::from_slice(simd, low).deinterleave(f32x8::from_slice(simd, high));
        let weight = along.fract();
        (from * (-weight + 1.0) + to * weight).store_slice(edges);
    }
    let lesser = |a: f32, b: f32| if a < b { a } else { b };
    let mut lowest = std::array::from_fn(|sector| lesser(edges[sector], edges[sector + 1]));
    for (first, heights) in (1..).step_by(8).zip(heights[1..=last_pair].chunks(8)) {
        let sectors: i32x8<S> = ((eight + (first as f32 - start)) * step.recip()).to_int();
        for (sector, &height) in sectors
            .min(BLOCK as i32 - 1)
            .to_array()
            .into_iter()
            .zip(heights)
        {
            let lowest = &mut lowest[sector as usize % BLOCK];
            *lowest = lesser(*lowest, height);
        }
    }
    lowest
}
