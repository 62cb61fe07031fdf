//! The colours of sun and sky, painted for a few heights of the sun and blended between them.

use std::ops::RangeInclusive;

use anyhow::Result;
use encase::ShaderType;
use glam::{FloatExt, Vec3, vec3};
use serde::{Deserialize, Serialize};

use super::camera::direction;
use crate::settings::check;

/// The sun's place and the state of the air.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Weather {
    /// Degrees clockwise from north, which is -Z.
    pub sun_azimuth: f32,
    /// Degrees above the horizon.
    pub sun_elevation: f32,
    /// From 0, a clear sky, to 1.
    pub cloud_cover: f32,
    /// The distance in metres at which haze takes half the light.
    pub visibility: f32,
}

impl Default for Weather {
    fn default() -> Self {
        Self {
            sun_azimuth: -52.0,
            sun_elevation: 19.0,
            cloud_cover: 0.5,
            visibility: 2600.0,
        }
    }
}

/// `Daylight` in `scene.wgsl`. A light's colour is what a white surface that faces it reflects.
#[derive(Clone, Copy, ShaderType)]
pub struct Daylight {
    pub to_sun: Vec3,
    haze_per_metre: f32,
    pub sun: Vec3,
    cloud_cover: f32,
    pub sky_light: Vec3,
    pub bounce_light: Vec3,
    zenith: Vec3,
    horizon_sunward: Vec3,
    horizon_opposite: Vec3,
    exposure: f32,
}

struct Palette {
    elevation: f32,
    sun: Vec3,
    zenith: Vec3,
    horizon_sunward: Vec3,
    horizon_opposite: Vec3,
    exposure: f32,
}

const PALETTES: [Palette; 6] = [
    Palette {
        elevation: -12.0,
        sun: Vec3::ZERO,
        zenith: vec3(0.003, 0.006, 0.018),
        horizon_sunward: vec3(0.018, 0.022, 0.045),
        horizon_opposite: vec3(0.008, 0.013, 0.03),
        exposure: 4.0,
    },
    Palette {
        elevation: -2.0,
        sun: Vec3::ZERO,
        zenith: vec3(0.025, 0.045, 0.13),
        horizon_sunward: vec3(0.6, 0.2, 0.09),
        horizon_opposite: vec3(0.11, 0.1, 0.18),
        exposure: 2.0,
    },
    Palette {
        elevation: 2.0,
        sun: vec3(2.1, 0.76, 0.22),
        zenith: vec3(0.06, 0.11, 0.26),
        horizon_sunward: vec3(1.3, 0.52, 0.14),
        horizon_opposite: vec3(0.34, 0.26, 0.32),
        exposure: 1.35,
    },
    Palette {
        elevation: 9.0,
        sun: vec3(2.6, 1.56, 0.68),
        zenith: vec3(0.08, 0.2, 0.44),
        horizon_sunward: vec3(1.35, 0.85, 0.36),
        horizon_opposite: vec3(0.45, 0.45, 0.53),
        exposure: 1.15,
    },
    Palette {
        elevation: 24.0,
        sun: vec3(2.6, 2.16, 1.48),
        zenith: vec3(0.07, 0.21, 0.58),
        horizon_sunward: vec3(0.86, 0.82, 0.72),
        horizon_opposite: vec3(0.48, 0.62, 0.8),
        exposure: 1.0,
    },
    Palette {
        elevation: 60.0,
        sun: vec3(2.4, 2.25, 1.95),
        zenith: vec3(0.07, 0.22, 0.66),
        horizon_sunward: vec3(0.7, 0.8, 0.9),
        horizon_opposite: vec3(0.55, 0.7, 0.9),
        exposure: 0.9,
    },
];

const MEADOW_ALBEDO: Vec3 = vec3(0.11, 0.15, 0.04);

impl Weather {
    pub const VISIBILITY: RangeInclusive<f32> = 100.0..=20_000.0;

    pub fn validate(&self) -> Result<()> {
        check("sun_azimuth", self.sun_azimuth, -720.0..=720.0)?;
        check("sun_elevation", self.sun_elevation, -90.0..=90.0)?;
        check("cloud_cover", self.cloud_cover, 0.0..=1.0)?;
        check("visibility", self.visibility, Self::VISIBILITY)
    }

    pub fn daylight(&self) -> Daylight {
        let above = PALETTES.partition_point(|palette| palette.elevation < self.sun_elevation);
        let above = above.clamp(1, PALETTES.len() - 1);
        let (low, high) = (&PALETTES[above - 1], &PALETTES[above]);
        let t =
            f32::inverse_lerp(low.elevation, high.elevation, self.sun_elevation).clamp(0.0, 1.0);

        let to_sun = direction(self.sun_azimuth, self.sun_elevation);
        let sun = low.sun.lerp(high.sun, t);
        let zenith = low.zenith.lerp(high.zenith, t);
        let horizon_sunward = low.horizon_sunward.lerp(high.horizon_sunward, t);
        let horizon_opposite = low.horizon_opposite.lerp(high.horizon_opposite, t);
        let sky_light = zenith * 0.7 + (horizon_sunward + horizon_opposite) * 0.28;
        Daylight {
            to_sun,
            haze_per_metre: self.visibility.recip(),
            sun,
            cloud_cover: self.cloud_cover,
            sky_light,
            bounce_light: MEADOW_ALBEDO * (sun * to_sun.y.max(0.0) + sky_light),
            zenith,
            horizon_sunward,
            horizon_opposite,
            exposure: low.exposure.lerp(high.exposure, t),
        }
    }
}
