//! Builds one block of the CPU's horizon. `shaders/build_horizon.wgsl` is the GPU's twin.

use glam::{IVec2, Vec4};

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
    depth: f32,
    /// The vertices that span it.
    first: IVec2,
    length: i32,
    /// How far past the first of them it begins.
    start: f32,
    highest: f32,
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
    pub fn build(&self, rows: Vec<&mut [f32; BLOCK]>, hole_depths: &[f32]) {
        let fences = self.fences;
        let last_hole = hole_depths.iter().copied().fold(0.0, f32::max);
        // Found first and together, so that their reads of the pyramid overlap.
        let stretches: Vec<_> = (0..fences.count).map(|fence| self.stretch(fence)).collect();
        let mut horizon = [Vec4::splat(f32::MIN); BLOCK / 4];
        let mut lowest_slope = f32::MIN;
        let mut heights = Vec::new();
        for (stretch, row) in stretches.iter().zip(rows) {
            let depth = stretch.depth;
            let may_raise = stretch.highest - fences.eye_height > lowest_slope * depth;
            if may_raise && (NEAREST_FENCE..last_hole).contains(&depth) {
                self.read(stretch, &mut heights);
                let lowest = lowest_in_sectors(&heights, stretch.start, depth * SECTOR_WIDTH);
                let (groups, _) = lowest.as_chunks::<4>();
                for ((slopes, &rise), &hole) in horizon.iter_mut().zip(groups).zip(hole_depths) {
                    let rise = Vec4::from(rise);
                    let error =
                        (rise.abs() + depth * fences.cell_diagonal) * fences.error_per_metre;
                    if depth < hole {
                        *slopes = slopes.max((rise - error) / depth);
                    }
                }
                lowest_slope = horizon.into_iter().fold(Vec4::MAX, Vec4::min).min_element();
            }
            *row = bytemuck::cast(horizon);
        }
    }

    #[inline]
    fn stretch(&self, fence: u32) -> Stretch {
        let lines = lines_to_fence(fence);
        let depth = self.gap + lines as f32;
        let start = self.fences.eye_in_cell.dot(self.sideways.as_vec2()) + depth * self.start;
        let before = start as i32 - i32::from(start < 0.0);
        let start = start - before as f32;
        let line = self.forward.max(IVec2::ZERO) + self.forward * lines as i32;
        let first = self.fences.eye_vertex.as_ivec2() + line + self.sideways * before;
        let length = (start + depth * SECTOR_WIDTH * BLOCK as f32) as i32 + 2;
        Stretch {
            depth,
            first,
            length,
            start,
            highest: self.highest_along(first, length),
        }
    }

    /// A bound from the max pyramid. It spares reading the many fences that lie below the horizon.
    fn highest_along(&self, first: IVec2, length: i32) -> f32 {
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
    #[inline]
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
fn lowest_in_sectors(heights: &[f32], start: f32, step: f32) -> [f32; BLOCK] {
    let lesser = |a: f32, b: f32| if a < b { a } else { b };
    let mut edges = [0.0; BLOCK + 1];
    for (edge, height) in (0..).zip(&mut edges) {
        let along = start + step * edge as f32;
        let before = along as i32;
        let (pair, weight) = (&heights[before as usize..][..2], along - before as f32);
        *height = pair[0] * (1.0 - weight) + pair[1] * weight;
    }
    let mut lowest = std::array::from_fn(|sector| lesser(edges[sector], edges[sector + 1]));
    let sectors_per_vertex = step.recip();
    for (along, &height) in (1..).zip(&heights[1..heights.len() - 1]) {
        let sector = ((along as f32 - start) * sectors_per_vertex) as i32;
        let sector = (sector as usize).min(BLOCK - 1);
        lowest[sector] = lesser(lowest[sector], height);
    }
    lowest
}
