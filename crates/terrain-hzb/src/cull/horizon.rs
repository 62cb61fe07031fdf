//! The fence horizon on the CPU: for each fence and sector, the slope below which every ray has met
//! the ground by then. Slopes are metres of rise in a cell of depth.

use glam::{IVec2, Vec3, Vec3Swizzles, Vec4};
use rayon::prelude::*;

use super::fences::{
    FACES, Fences, Footprint, SECTORS, SECTORS_PER_BLOCK, SECTORS_PER_FACE, last_fence_within,
    lines_to_fence,
};
use super::holes::hole_depths;
use crate::heightfield::Heightfield;

const BLOCK: usize = SECTORS_PER_BLOCK as usize;
const SECTOR_WIDTH: f32 = 2.0 / SECTORS_PER_FACE as f32;
/// Stands in for the height of holes and of what lies off the map.
const ABYSS: f32 = -1e30;
/// A fence nearer than this, in cells, would divide by almost nothing.
const NEAREST_FENCE: f32 = 1e-3;

/// One fence's slopes in one block of sectors.
type Row = [Vec4; BLOCK / 4];

#[derive(Clone, Debug)]
pub(super) struct Horizon {
    fences: Fences,
    /// Block by block, then fence by fence.
    rows: Vec<Row>,
}

impl Horizon {
    /// Builds in the memory of `old`, if there is one.
    pub fn new(field: &Heightfield, fences: Fences, old: Option<Self>) -> Self {
        let mut rows = old.map_or_else(Vec::new, |old| old.rows);
        let blocks = fences.sector_count / SECTORS_PER_BLOCK;
        rows.resize((blocks * fences.count) as usize, Row::default());
        let holes = hole_depths(field, &fences);
        let blocks = rows
            .par_chunks_mut(fences.count as usize)
            .zip(holes.par_chunks(BLOCK / 4));
        blocks.enumerate().for_each(|(block, (rows, holes))| {
            let sector = (fences.first_sector + (block * BLOCK) as u32) % SECTORS;
            Wedge::new(field, &fences, sector).build(rows, holes);
        });
        Self { fences, rows }
    }

    /// Whether the terrain certainly hides a box, given in metres from the eye.
    #[inline]
    pub fn hides(&self, center: Vec3, half: Vec3) -> bool {
        let fences = &self.fences;
        let scale = fences.cells_per_metre;
        let Some(footprint) = Footprint::new(center.xz() * scale, half.xz() * scale) else {
            return false;
        };
        let Footprint {
            near,
            far,
            first,
            last,
            ..
        } = footprint;
        let gap = if footprint.spills {
            1.0
        } else {
            fences.gaps()[footprint.face as usize]
        };
        if near <= gap {
            return false;
        }
        let fence = last_fence_within((near - gap) as u32).min(fences.count - 1);
        let rise = center.y + half.y;
        let steepest = Vec4::splat(rise / near).max(Vec4::splat(rise / far));
        let mut lanes = 0b1111 << (first % 4);
        for group in first / 4..last / 4 + 1 {
            let slot = fences.slot(group * 4);
            if group == last / 4 {
                lanes &= 0b1111 >> (3 - last % 4);
            }
            if slot < fences.sector_count {
                let row = &self.rows[(slot / SECTORS_PER_BLOCK * fences.count + fence) as usize];
                let hidden = steepest.cmplt(row[slot as usize % BLOCK / 4]).bitmask();
                if !hidden & lanes & 0b1111 != 0 {
                    return false;
                }
            }
            lanes = 0b1111;
        }
        true
    }
}

/// One block of sectors.
struct Wedge<'a> {
    field: &'a Heightfield,
    fences: &'a Fences,
    forward: IVec2,
    sideways: IVec2,
    gap: f32,
    /// Lateral offset over depth at its first edge.
    start: f32,
}

impl<'a> Wedge<'a> {
    fn new(field: &'a Heightfield, fences: &'a Fences, first_sector: u32) -> Self {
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

    fn build(&self, rows: &mut [Row], hole_depths: &[f32]) {
        let fences = self.fences;
        let first_line = fences.eye_vertex.as_ivec2() + self.forward.max(IVec2::ZERO);
        let eye_lateral = fences.eye_in_cell.dot(self.sideways.as_vec2());
        let last_hole = hole_depths.iter().copied().fold(0.0, f32::max);
        let mut horizon: Row = [Vec4::splat(f32::MIN); BLOCK / 4];
        let mut lowest_slope = f32::MIN;
        let mut heights = Vec::new();
        for (fence, row) in (0..).zip(rows) {
            let lines = lines_to_fence(fence);
            let depth = self.gap + lines as f32;
            let (start, step) = (eye_lateral + depth * self.start, depth * SECTOR_WIDTH);
            let first = start.floor();
            let vertex = first_line + self.forward * lines as i32 + self.sideways * first as i32;
            let length = (start - first + step * BLOCK as f32) as u32 + 2;
            if (NEAREST_FENCE..last_hole).contains(&depth)
                && self.highest_along(vertex, length) - fences.eye_height > lowest_slope * depth
            {
                self.read_line(vertex, length, &mut heights);
                let lowest = lowest_in_sectors(&heights, start - first, step);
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
            *row = horizon;
        }
    }

    /// A bound from the max pyramid. It spares reading the many fences that lie below the horizon.
    fn highest_along(&self, first: IVec2, length: u32) -> f32 {
        let last = first + self.sideways * (length as i32 - 1);
        let cells = self.field.cells().as_ivec2();
        if first.max(last).min_element() < 0 || first.min(last).cmpgt(cells).any() {
            return f32::NEG_INFINITY;
        }
        let level = (length.ilog2() + 1).min(self.field.pyramid.top());
        let node = |vertex: IVec2| vertex.clamp(IVec2::ZERO, cells - 1).as_uvec2() >> level;
        let spans = self.field.pyramid.level(level);
        spans.span(node(first)).union(spans.span(node(last))).high
    }

    /// The heights above the eye of `length` vertices along a fence.
    fn read_line(&self, first: IVec2, length: u32, heights: &mut Vec<f32>) {
        heights.clear();
        heights.extend((0..length as i32).map(|along| {
            let vertex = (first + self.sideways * along).as_uvec2();
            if vertex.cmplt(self.field.size()).all() {
                (self.field.stored(vertex) - self.fences.eye_height).max(ABYSS)
            } else {
                ABYSS
            }
        }));
    }
}

/// The lowest point of a polyline in each of the spans `step` wide that begin at `start`: the lower
/// of the span's ends, or a vertex between them.
fn lowest_in_sectors(heights: &[f32], start: f32, step: f32) -> [f32; BLOCK] {
    let lesser = |a: f32, b: f32| if a < b { a } else { b };
    let edges: [f32; BLOCK + 1] = std::array::from_fn(|edge| {
        let along = start + step * edge as f32;
        let before = along as u32;
        let weight = along - before as f32;
        heights[before as usize] * (1.0 - weight) + heights[before as usize + 1] * weight
    });
    let mut lowest = std::array::from_fn(|sector| lesser(edges[sector], edges[sector + 1]));
    let sectors_per_vertex = step.recip();
    for (along, &height) in (1..).zip(&heights[1..heights.len() - 1]) {
        let sector = ((along as f32 - start) * sectors_per_vertex) as u32;
        let sector = (sector as usize).min(BLOCK - 1);
        lowest[sector] = lesser(lowest[sector], height);
    }
    lowest
}
