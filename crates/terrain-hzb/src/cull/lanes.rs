use fearless_simd::prelude::*;
use glam::Vec3;

use super::instance::{Instance, NEVER_OCCLUDED};
use super::view::SLACK_PER_METRE;

/// The most lanes in any processor's vectors.
pub(super) const MOST_LANES: usize = 16;

/// As many instances as a SIMD vector has lanes, in metres from the eye.
pub(super) struct Lanes<S: Simd> {
    pub centre: [S::f32s; 3],
    pub half: [S::f32s; 3],
    /// Grown by more than all the rounding in the tests. Any infinity or NaN shows here too.
    pub radius: S::f32s,
    pub flags: S::u32s,
}

impl<S: Simd> Lanes<S> {
    pub const LEN: usize = S::f32s::LEN;

    /// Takes the first `LEN` instances. `slack` is what rounding may have moved the `eye` by.
    #[inline(always)]
    pub fn new(simd: S, instances: &[Instance], eye: Vec3, slack: f32) -> Self {
        let floats: &[f32] = bytemuck::cast_slice(&instances[..Self::LEN]);
        let mut rows = [S::f32s::splat(simd, 0.0); 8];
        for (row, floats) in rows.iter_mut().zip(floats.chunks_exact(Self::LEN)) {
            *row = S::f32s::from_slice(simd, floats);
        }
        // Three rounds of parting even from odd leave each of the eight fields in its own vector.
        let [x, y, z, radius, half_x, half_y, half_z, flags] =
            unzip(simd, unzip(simd, unzip(simd, rows)));
        let (x, y, z) = (x - eye.x, y - eye.y, z - eye.z);
        let size = (x.abs() + half_x) + (y.abs() + half_y) + (z.abs() + half_z) + radius;
        Self {
            centre: [x, y, z],
            half: [half_x, half_y, half_z],
            radius: size.mul_add(SLACK_PER_METRE, radius + slack),
            flags: flags.bitcast(),
        }
    }

    #[inline(always)]
    pub fn may_be_occluded(&self) -> u32 {
        (self.flags & NEVER_OCCLUDED).simd_eq(0).to_bitmask() as u32
    }
}

#[inline(always)]
fn unzip<S: Simd>(_: S, [a, b, c, d, e, f, g, h]: [S::f32s; 8]) -> [S::f32s; 8] {
    let (ab, cd, ef, gh) = (
        a.deinterleave(b),
        c.deinterleave(d),
        e.deinterleave(f),
        g.deinterleave(h),
    );
    [ab.0, cd.0, ef.0, gh.0, ab.1, cd.1, ef.1, gh.1]
}
