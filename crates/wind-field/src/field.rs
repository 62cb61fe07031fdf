//! The wind at one moment. `shaders/wind.wgsl` is its twin, function for function.

use glam::{DVec3, Vec2, Vec3, Vec4, Vec4Swizzles};

use crate::error::WORLD_EXTENT;
use crate::waves::Waves;

/// Cycles by which swells bend a front, and fronts an eddy.
const FRONT_BEND: f32 = 0.36;
const EDDY_BEND: f32 = 0.5;
/// How much of the gusts' pattern comes from swells, and how much from fronts.
const SWELL_SHARE: f32 = 0.24;
const FRONT_SHARE: f32 = 0.48;

#[derive(Clone, Debug, Default)]
pub(crate) struct Field {
    pub ambient: Ambient,
    pub sources: Vec<Blow>,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Ambient {
    pub swells: Waves,
    pub fronts: Waves,
    pub eddies: Waves,
    /// Along x and z.
    pub mean: Vec2,
    pub gustiness: f32,
    pub turbulence: f32,
    /// The typical vertical speed.
    pub lift: f32,
}

/// A local source at one moment. `outward` and `swirl` multiply the offset in radii.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Blow {
    pub centre: DVec3,
    pub inverse_radius: f32,
    pub flow: Vec3,
    pub outward: f32,
    pub swirl: f32,
}

impl Field {
    #[inline]
    pub fn velocity(&self, position: DVec3) -> Vec3 {
        if !position.abs().cmple(DVec3::splat(WORLD_EXTENT)).all() {
            return self.ambient.mean_velocity();
        }
        let sources = self.sources.iter().filter_map(|blow| blow.at(position));
        sources.fold(self.ambient.at(position), |sum, velocity| sum + velocity)
    }
}

impl Ambient {
    pub fn mean_velocity(&self) -> Vec3 {
        Vec3::new(self.mean.x, 0.0, self.mean.y)
    }

    #[inline]
    fn at(&self, position: DVec3) -> Vec3 {
        let swells = heights(&self.swells, position, Vec4::ZERO);
        let fronts = heights(
            &self.fronts,
            position,
            FRONT_BEND * (swells + swells.yzwx()),
        );
        let eddies = heights(&self.eddies, position, EDDY_BEND * (fronts + swells.zwxy()));
        let pattern = (SWELL_SHARE * swells + FRONT_SHARE * fronts).element_sum();
        let level = pattern.clamp(-1.0, 1.0);
        let gust = 1.0 + self.gustiness * level * (1.5 - 0.5 * level * level);
        // Three sums with different signs are uncorrelated.
        let (sums, differences) = (eddies.xy() + eddies.zw(), eddies.xy() - eddies.zw());
        let stirred = self.turbulence * gust;
        let along = gust + stirred * (sums.x + sums.y);
        let across = stirred * (sums.x - sums.y);
        let horizontal = along * self.mean + across * self.mean.perp();
        let up = self.lift * gust * (differences.x + differences.y);
        Vec3::new(horizontal.x, up, horizontal.y)
    }
}

/// A cubic through each cycle: smooth, cheaper than a sine, and steeper on its downwind side.
#[inline]
fn heights(waves: &Waves, position: DVec3, bend: Vec4) -> Vec4 {
    const ROUNDER: f32 = 1.5 * (1 << 23) as f32;
    let phase = waves.phases_at(position) + bend;
    let t = phase - (phase + ROUNDER - ROUNDER);
    waves.amplitude * t * (0.25 - t * t)
}

impl Blow {
    #[inline]
    fn at(&self, position: DVec3) -> Option<Vec3> {
        let offset = (position - self.centre).as_vec3() * self.inverse_radius;
        let inside = 1.0 - offset.length_squared();
        (inside > 0.0).then(|| {
            let around = Vec3::new(offset.z, 0.0, -offset.x);
            inside * inside * (self.flow + self.outward * offset + self.swirl * around)
        })
    }
}
