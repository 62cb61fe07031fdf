use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use glam::Vec2;

use super::fences::SECTORS_PER_FACE;

/// Where rectangles lie as seen from the eye, one to a SIMD lane.
pub(super) struct Footprints<S: Simd> {
    /// The depth of the first fence in its face, or a bound on that if it lies in two faces.
    pub gap: S::f32s,
    /// Bounds on the depth of its points, each in its own face. Unless `near` is above zero, the
    /// rectangle holds the eye and the other fields mean nothing.
    pub near: S::f32s,
    pub far: S::f32s,
    /// Its first and last sector, not yet wrapped.
    pub first: S::i32s,
    pub last: S::i32s,
}

impl<S: Simd> Footprints<S> {
    /// From the rectangles' middles and half sizes in X and Z, in cells from the eye, and the depth
    /// of each face's first fence.
    #[inline(always)]
    pub fn new(
        simd: S,
        [x, z]: [S::f32s; 2],
        [half_x, half_z]: [S::f32s; 2],
        gaps: [f32; 4],
    ) -> Self {
        // Turn each into the face that it is deepest in.
        let along_z = (z.abs() - half_z).simd_gt(x.abs() - half_x);
        let (depth, lateral) = (along_z.select(z, x), along_z.select(-x, z));
        let (half_depth, half_lateral) = (
            along_z.select(half_z, half_x),
            along_z.select(half_x, half_z),
        );
        let backward = depth.simd_lt(0.0);
        let lateral = backward.select(-lateral, lateral);
        let (near, far) = (depth.abs() - half_depth, depth.abs() + half_depth);

        // How far it opens to either side, in lateral offset over depth.
        let (left_end, right_end) = (half_lateral - lateral, half_lateral + lateral);
        let left = left_end / left_end.simd_gt(0.0).select(near, far);
        let right = right_end / right_end.simd_gt(0.0).select(near, far);
        let middles = [4.5, 5.5, 6.5, 7.5].map(|faces| faces * SECTORS_PER_FACE as f32);
        let middle = of_face(simd, along_z, backward, middles);
        let gap = of_face(simd, along_z, backward, gaps);
        Self {
            gap: left
                .max(right)
                .simd_ge(1.0)
                .select(S::f32s::splat(simd, 1.0), gap),
            near,
            far: far.max(left_end.max(right_end)),
            first: (middle - in_sectors::<S>(left)).to_int(),
            last: (middle + in_sectors::<S>(right)).to_int(),
        }
    }

    #[inline(always)]
    fn of_square(simd: S, centre: Vec2, half: f32) -> Option<(f32, u32, u32)> {
        let centre = [
            S::f32s::splat(simd, centre.x),
            S::f32s::splat(simd, centre.y),
        ];
        let all = Self::new(simd, centre, [S::f32s::splat(simd, half); 2], [0.0; 4]);
        (all.near[0] > 0.0).then_some((all.near[0], all.first[0] as u32, all.last[0] as u32))
    }
}

/// The near depth and the first and last sector of one square; `None` if it holds the eye.
pub(super) fn footprint(centre: Vec2, half: f32) -> Option<(f32, u32, u32)> {
    dispatch!(Level::new(), simd => Footprints::of_square(simd, centre, half))
}

#[inline(always)]
fn of_face<S: Simd>(
    simd: S,
    along_z: S::mask32s,
    backward: S::mask32s,
    values: [f32; 4],
) -> S::f32s {
    let ahead = along_z.select(
        S::f32s::splat(simd, values[1]),
        S::f32s::splat(simd, values[0]),
    );
    let behind = along_z.select(
        S::f32s::splat(simd, values[3]),
        S::f32s::splat(simd, values[2]),
    );
    backward.select(behind, ahead)
}

/// An opening past 1 goes on into the next face, where depth and lateral offset change places.
#[inline(always)]
fn in_sectors<S: Simd>(opening: S::f32s) -> S::f32s {
    let turned = opening.simd_gt(1.0).select(-opening.recip() + 2.0, opening);
    // Adding this to a face's middle rounds to a thousandth of a sector.
    turned.mul_add((SECTORS_PER_FACE / 2) as f32, 1e-3)
}
