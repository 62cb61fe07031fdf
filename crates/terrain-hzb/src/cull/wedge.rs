//! Builds one block of the CPU's horizon. `shaders/build_horizon.wgsl` is the GPU's twin.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, i32x8};
use glam::IVec2;

use super::fences::{FACES, Fences, SECTORS_PER_BLOCK, SECTORS_PER_FACE, lines_to_fence};
use crate::heightfield::Heightfield;
use crate::pyramid::Span;

pub(super) const BLOCK: usize = SECTORS_PER_BLOCK as usize;
const SECTOR_WIDTH: f32 = 2.0 / SECTORS_PER_FACE as f32;
/// Stands in for the height of holes and of what lies off the map.
const ABYSS: f32 = -1e30;
/// A fence nearer than this, in cells, would divide by almost nothing.
const NEAREST_FENCE: f32 = 1e-3;
/// In cells. Eight such spans begin within eight cells of the first one's, whatever the rounding.
const WIDEST_SPAN: f32 = 0.99;
/// The vertices that eight spans can touch.
const WINDOW: usize = 10;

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
    pub fn build<S: Simd>(&self, simd: S, rows: &mut [[f32; BLOCK]], hole_depths: &[f32]) {
        let fences = self.fences;
        let last_hole = hole_depths.iter().copied().fold(0.0, f32::max);
        let summit = self.field.pyramid.whole().high - fences.eye_height;
        let holes: [f32; BLOCK] = std::array::from_fn(|sector| hole_depths[sector / 4]);
        let mut horizon = [f32::MIN; BLOCK];
        let mut lowest_slope = f32::MIN;
        let farthest = self.gap + lines_to_fence(fences.count) as f32;
        let mut heights = vec![0.0; (farthest * SECTOR_WIDTH * BLOCK as f32) as usize + 2 + WINDOW];
        let mut spans = vec![0.0; BLOCK << halvings(farthest * SECTOR_WIDTH)];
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
                let width = depth * SECTOR_WIDTH;
                let lowest = lowest_in_sectors(simd, &heights, stretch.start, width, &mut spans);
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

    /// The heights of its vertices above the eye. Its grid line must be on the map.
    #[inline(always)]
    fn read(&self, &Stretch { first, length, .. }: &Stretch, heights: &mut [f32]) {
        let size = self.field.size().as_ivec2();
        let rims = [-first, size - 1 - first].map(|to_rim| to_rim.dot(self.sideways));
        let start = rims[0].min(rims[1]).clamp(0, length);
        let end = (rims[0].max(rims[1]) + 1).clamp(start, length);
        if end - start < length {
            heights[..length as usize].fill(ABYSS);
        }
        let pitch = IVec2::new(1, size.x);
        let mut index = (first + self.sideways * start).dot(pitch);
        let (stored, stride) = (self.field.heights(), self.sideways.dot(pitch));
        for height in &mut heights[start as usize..end as usize] {
            let rise = stored[index as usize] - self.fences.eye_height;
            *height = if rise > ABYSS { rise } else { ABYSS };
            index += stride;
        }
    }
}

/// How often a sector `width` cells wide must be halved to give spans.
#[inline(always)]
fn halvings(width: f32) -> u32 {
    u32::BITS - ((width / WIDEST_SPAN) as u32).leading_zeros()
}

/// The lowest point of a polyline in each of the sectors `width` wide that begin at `start`.
#[inline(always)]
fn lowest_in_sectors<'a, S: Simd>(
    simd: S,
    heights: &[f32],
    start: f32,
    width: f32,
    spans: &'a mut [f32],
) -> &'a [f32] {
    let halvings = halvings(width);
    let span = width / (1 << halvings) as f32;
    let eights = spans[..BLOCK << halvings].as_chunks_mut::<8>().0;
    for (first, lowest) in (0..).step_by(8).zip(&mut *eights) {
        lowest_in_spans(simd, heights, start + first as f32 * span, span).store_slice(lowest);
    }
    for left in (0..halvings).rev() {
        for index in 0..(BLOCK / 8) << left {
            let first = f32x8::from_slice(simd, &eights[2 * index]);
            let (even, odd) = first.deinterleave(f32x8::from_slice(simd, &eights[2 * index + 1]));
            even.min(odd).store_slice(&mut eights[index]);
        }
    }
    &spans[..BLOCK]
}

/// The same for eight spans under a cell wide: the lower of a span's ends, or the vertex between them.
/// Their vertices lie so close that a shuffle can stand in for a gather.
#[inline(always)]
fn lowest_in_spans<S: Simd>(simd: S, heights: &[f32], start: f32, span: f32) -> f32x8<S> {
    let first = start as i32;
    let window = &heights[first as usize..][..WINDOW];
    let along = f32x8::from_fn(simd, |lane| lane as f32) * span + (start - first as f32);
    let lanes: i32x8<S> = along.to_int();
    let bytes = (lanes * 0x0404_0404 + 0x0302_0100).to_bytes();
    let before = f32x8::from_slice(simd, &window[..8]).swizzle_dyn(bytes);
    let next = f32x8::from_slice(simd, &window[1..9]).swizzle_dyn(bytes);
    let last = f32x8::from_slice(simd, &window[2..]).swizzle_dyn(bytes);

    let (from, to) = (along.fract(), along.fract() + span);
    let past_next = mix::<S>(next, last, to - 1.0).min(next);
    let end = (to.simd_gt(1.0)).select(past_next, mix::<S>(before, next, to));
    mix::<S>(before, next, from).min(end)
}

/// Exact at both ends, even beside [`ABYSS`].
#[inline(always)]
fn mix<S: Simd>(a: f32x8<S>, b: f32x8<S>, weight: f32x8<S>) -> f32x8<S> {
    a * (-weight + 1.0) + b * weight
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};

    use super::*;

    #[test]
    fn sectors_of_any_width_get_their_lowest_point() {
        let mut rng = fastrand::Rng::with_seed(1);
        let heights: Vec<_> = (0..600).map(|_| rng.f32()).collect();
        let height_at = |along: f32| {
            let pair = &heights[along as usize..];
            pair[0] + (pair[1] - pair[0]) * along.fract()
        };
        for width in [1e-5, 0.1, 0.5, WIDEST_SPAN, 1.0, 1.97, 2.0, 3.3, 17.0] {
            for level in [Level::baseline(), Level::new()] {
                let (start, mut spans) = (rng.f32(), vec![0.0; BLOCK << halvings(width)]);
                let found = dispatch!(level, simd => {
                    lowest_in_sectors(simd, &heights, start, width, &mut spans).to_vec()
                });
                for (sector, found) in found.into_iter().enumerate() {
                    let [from, to] = [0, 1].map(|edge| start + (sector + edge) as f32 * width);
                    let between = &heights[from as usize + 1..=to as usize];
                    let ends = height_at(from).min(height_at(to));
                    let lowest = between.iter().copied().fold(ends, f32::min);
                    assert!((found - lowest).abs() < 1e-4, "sector {sector} of {width}");
                }
            }
        }
    }
}
