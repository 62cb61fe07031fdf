//! The CPU's tests, in the widest SIMD vectors that the processor has.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use glam::{Vec3, Vec4};

use super::horizon::Horizon;
use super::instance::{HOLD_MASK, Instance};
use super::lanes::{Lanes, MOST_LANES};

/// Instances are tested this many at a time, so that those in view fill the horizon's lanes.
pub(super) const BATCH: usize = 512;

/// What one view makes of a batch.
pub(super) struct Verdict {
    pub seen: [u32; BATCH / 32],
    pub has_holds: bool,
}

/// The instances of a batch that are in view, and where in it they came from.
pub(super) struct Survivors {
    instances: [Instance; BATCH],
    indices: [u16; BATCH],
}

impl Survivors {
    pub fn new() -> Self {
        Self {
            instances: [Instance::default(); BATCH],
            indices: [0; BATCH],
        }
    }
}

/// A culler's tests for instances that share an anchor.
pub(super) struct Tests<'a> {
    pub level: Level,
    /// Metres from the anchor.
    pub eye: Vec3,
    /// What rounding may have moved the eye by.
    pub slack: f32,
    pub range: f32,
    pub planes: [Vec4; 6],
    pub horizon: Option<&'a Horizon>,
}

impl Tests<'_> {
    pub fn judge_one(&self, instance: &Instance) -> bool {
        dispatch!(self.level, simd => {
            let lanes = Lanes::new(simd, &[*instance; MOST_LANES], self.eye, self.slack);
            self.in_view(&lanes) & 1 != 0 && self.occluded(simd, &lanes, 1) == 0
        })
    }

    /// Tests up to [`BATCH`] instances.
    pub fn judge(&self, instances: &[Instance], survivors: &mut Survivors) -> Verdict {
        dispatch!(self.level, simd => {
            let mut verdict = self.find_in_view(simd, instances);
            if self.horizon.is_some() {
                self.clear_occluded(simd, &mut verdict.seen, instances, survivors);
            }
            verdict
        })
    }

    #[inline(always)]
    fn find_in_view<S: Simd>(&self, simd: S, instances: &[Instance]) -> Verdict {
        let mut seen = [0; BATCH / 32];
        let mut flags = S::u32s::splat(simd, 0);
        for (index, chunk) in instances.chunks(Lanes::<S>::LEN).enumerate() {
            let mut padded;
            let full = if chunk.len() == Lanes::<S>::LEN {
                chunk
            } else {
                padded = [chunk[0]; MOST_LANES];
                padded[..chunk.len()].copy_from_slice(chunk);
                &padded
            };
            let lanes = Lanes::new(simd, full, self.eye, self.slack);
            let first = index * Lanes::<S>::LEN;
            seen[first / 32] |= (self.in_view(&lanes) & ((1 << chunk.len()) - 1)) << (first % 32);
            flags |= lanes.flags;
        }
        Verdict {
            seen,
            has_holds: (flags & HOLD_MASK).simd_ne(0).any_true(),
        }
    }

    #[inline(always)]
    fn clear_occluded<S: Simd>(
        &self,
        simd: S,
        seen: &mut [u32; BATCH / 32],
        instances: &[Instance],
        survivors: &mut Survivors,
    ) {
        let mut count = 0;
        for (start, pair) in (0..).step_by(64).zip(seen.as_chunks::<2>().0) {
            let mut bits = u64::from(pair[0]) | u64::from(pair[1]) << 32;
            while bits != 0 {
                let index = start + bits.trailing_zeros() as u16;
                survivors.indices[count] = index;
                survivors.instances[count] = instances[usize::from(index)];
                count += 1;
                bits &= bits - 1;
            }
        }

        *seen = [0; BATCH / 32];
        let indices = survivors.indices[..count].chunks(Lanes::<S>::LEN);
        for (indices, packed) in indices.zip(survivors.instances.chunks(Lanes::<S>::LEN)) {
            let lanes = Lanes::new(simd, packed, self.eye, self.slack);
            let used = (1 << indices.len()) - 1;
            let mut kept = used & !self.occluded(simd, &lanes, used);
            while kept != 0 {
                let index = indices[kept.trailing_zeros() as usize];
                seen[usize::from(index / 32)] |= 1 << (index % 32);
                kept &= kept - 1;
            }
        }
    }

    /// The distance and frustum tests. NaN fails no comparison, so it is kept.
    #[inline(always)]
    fn in_view<S: Simd>(&self, lanes: &Lanes<S>) -> u32 {
        let ([x, y, z], [half_x, half_y, half_z]) = (lanes.centre, lanes.half);
        let (gap_x, gap_y) = ((x.abs() - half_x).max(0.0), (y.abs() - half_y).max(0.0));
        let gap_z = (z.abs() - half_z).max(0.0);
        let range = lanes.radius + self.range;
        let mut culled = gap_x
            .mul_add(gap_x, gap_y.mul_add(gap_y, gap_z * gap_z))
            .simd_gt(range * range);
        for plane in self.planes {
            let ([a, b, c, d], reach) = (plane.to_array(), plane.abs());
            let middle = x.mul_add(a, y.mul_add(b, z.mul_add(c, d)));
            let extent = half_x.mul_add(
                reach.x,
                half_y.mul_add(reach.y, half_z.mul_add(reach.z, lanes.radius)),
            );
            culled |= (middle + extent).simd_lt(0.0);
        }
        !culled.to_bitmask() as u32
    }

    /// Which of the `asked` lanes the horizon hides.
    #[inline(always)]
    fn occluded<S: Simd>(&self, simd: S, lanes: &Lanes<S>, asked: u32) -> u32 {
        match self.horizon {
            Some(horizon) => horizon.hides(simd, lanes, asked & lanes.may_be_occluded()),
            None => 0,
        }
    }
}

#[cfg(test)]
mod tests {
    use glam::camera::rh::{proj::directx, view};
    use glam::{DVec3, UVec2};

    use super::*;
    use crate::{Culler, Heightfield, Placement, View};

    #[test]
    fn every_vector_width_gives_the_same_bits() {
        let ripple = |at: UVec2| (at.x as f32 * 0.3).sin() * 3.0;
        let field = Heightfield::from_fn(UVec2::splat(65), Placement::default(), ripple).unwrap();
        let camera = view::look_to_mat4(Vec3::new(16.0, 2.0, 32.0), Vec3::X, Vec3::Y);
        let view = View::new(camera, directx::perspective(1.0, 2.0, 0.1, 45.0));
        let mut culler = Culler::default();
        culler.prepare(DVec3::ZERO, &view, Some(&field)).unwrap();
        let mut rng = fastrand::Rng::with_seed(1);
        let ball =
            |_| Instance::from_sphere(Vec3::new(rng.f32(), rng.f32() / 8.0, rng.f32()) * 64.0, 0.3);
        let instances: Vec<_> = (0..BATCH - 3).map(ball).collect();

        let seen_at = |level| {
            let tests = Tests {
                level,
                ..culler.tests(DVec3::ZERO)
            };
            tests.judge(&instances, &mut Survivors::new()).seen
        };
        let widest = seen_at(Level::new());
        for (index, instance) in instances.iter().enumerate() {
            let seen = widest[index / 32] >> (index % 32) & 1 != 0;
            assert_eq!(culler.may_see(instance, DVec3::ZERO), seen);
        }
        assert!((20..400).contains(&widest.map(u32::count_ones).iter().sum::<u32>()));
        assert_eq!(seen_at(Level::baseline()), widest);
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = Level::new().as_avx2() {
            assert_eq!(seen_at(Level::Avx2(avx2)), widest);
        }
    }
}
