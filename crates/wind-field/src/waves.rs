//! The travelling waves whose sum is the ambient wind.
//!
//! Scrolling noise is the usual way, but fronts are long and lie across the wind, so the noise must
//! turn when the wind does, and far from the pivot it races. Here nothing ever turns. Each wave
//! fades in, drifts with the air and fades out, and is then reborn with a new length and a heading
//! near the wind's. Lives are staggered so that total power is constant. All randomness is spent
//! here, on the CPU, a few times a second: a sample needs no hash, texture or branch.

use std::f32::consts::PI;

use glam::{DVec2, Vec2};

use crate::WindSettings;

/// What the four waves of a band have in common.
#[derive(Debug)]
pub(crate) struct Kind {
    stream: u64,
    /// In front spacings, each varied by up to 15% at birth.
    lengths: [f32; 4],
    /// In radians from the wind, each varied by up to `spread`.
    angles: [f32; 4],
    spread: f32,
    /// How fast the waves drift, as a multiple of the mean wind.
    pace: f64,
    /// In seconds.
    pub lifetime: f64,
}

/// Broad regions of stronger and weaker wind, which also bend the fronts.
pub(crate) const SWELLS: Kind = Kind {
    stream: 1,
    lengths: [2.9, 7.0, 4.4, 12.0],
    angles: [1.3, 0.55, -1.1, -0.8],
    spread: 0.3,
    pace: 0.8,
    lifetime: 37.0,
};

pub(crate) const FRONTS: Kind = Kind {
    stream: 2,
    lengths: [0.72, 1.25, 0.95, 1.7],
    angles: [0.12, -0.25, -0.1, 0.28],
    spread: 0.2,
    pace: 1.25,
    lifetime: 16.0,
};

pub(crate) const EDDIES: Kind = Kind {
    stream: 3,
    lengths: [0.24, 0.38, 0.3, 0.47],
    angles: [0.3, -0.9, -0.35, 1.0],
    spread: 0.35,
    pace: 1.0,
    lifetime: 5.0,
};

#[derive(Clone, Copy, Debug, Default)]
struct Wave {
    generation: Option<u64>,
    /// The wind's heading when the wave was born.
    heading: Vec2,
    cycles_per_metre: Vec2,
    phase: f64,
    pace: f64,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Band {
    kind: &'static Kind,
    /// In lifetimes.
    age: f64,
    waves: [Wave; 4],
}

/// Four waves at one moment, one to a lane. Phases are in cycles, at the world's origin.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Waves {
    pub along_x: [f64; 4],
    pub along_z: [f64; 4],
    pub phase: [f64; 4],
    /// Scaled so that the four waves sum to a standard deviation of one.
    pub amplitude: glam::Vec4,
}

impl Band {
    pub fn new(kind: &'static Kind) -> Self {
        Self {
            kind,
            age: 0.0,
            waves: Default::default(),
        }
    }

    pub fn grow_older(&mut self, seconds: f64, heading: Vec2, settings: &WindSettings) {
        let kind = self.kind;
        self.age += seconds / kind.lifetime;
        for (lane, wave) in self.waves.iter_mut().enumerate() {
            let generation = staggered(self.age, lane) as u64;
            if wave.generation == Some(generation) {
                continue;
            }
            let stream = u64::from(settings.seed) << 4 | kind.stream << 2 | lane as u64;
            let stream = fastrand::Rng::with_seed(stream).u64(..);
            let mut random = fastrand::Rng::with_seed(stream ^ generation).fork();
            let mut vary = |most: f32| most * (2.0 * random.f32() - 1.0);
            let length = settings.front_spacing * kind.lengths[lane] * (1.0 + vary(0.15));
            let turn = Vec2::from_angle(kind.angles[lane] + vary(kind.spread));
            *wave = Wave {
                generation: Some(generation),
                heading,
                cycles_per_metre: turn.rotate(heading) / length,
                phase: vary(0.5).into(),
                pace: kind.pace * f64::from(1.0 + vary(0.1)),
            };
        }
    }

    /// How far the worst wave is from suiting `heading`: 0 when none differs, 2 when opposed.
    pub fn misalignment(&self, heading: Vec2) -> f32 {
        let each = self.waves.map(|wave| 1.0 - wave.heading.dot(heading));
        each.into_iter().fold(0.0, f32::max)
    }

    /// The waves once the air has moved by `drift` metres.
    pub fn at(&self, drift: DVec2) -> Waves {
        // A wave's shape has a mean square of 1/840, and the squared envelopes sum to 2.
        let unit_deviation = 420.0_f32.sqrt();
        let mut waves = Waves::default();
        for (lane, wave) in self.waves.iter().enumerate() {
            let cycles = wave.cycles_per_metre.as_dvec2();
            let life = staggered(self.age, lane).fract() as f32;
            waves.along_x[lane] = cycles.x;
            waves.along_z[lane] = cycles.y;
            waves.phase[lane] = (wave.phase - wave.pace * cycles.dot(drift)).fract();
            waves.amplitude[lane] = unit_deviation * (PI * life).sin();
        }
        waves
    }
}

fn staggered(age: f64, lane: usize) -> f64 {
    age + (lane as f64 + 0.5) / 4.0
}

impl Waves {
    /// Each wave's phase at `position`, reduced in `f64` so that it is as good anywhere.
    #[inline]
    pub fn phases_at(&self, position: glam::DVec3) -> glam::Vec4 {
        // Adding this rounds to a whole number. `f64::round` is a library call on baseline x86-64.
        const ROUNDER: f64 = 1.5 * (1_u64 << 52) as f64;
        glam::Vec4::from_array(std::array::from_fn(|lane| {
            let travelled = self.along_x[lane] * position.x + self.along_z[lane] * position.z;
            let cycles = travelled + self.phase[lane];
            (cycles - (cycles + ROUNDER - ROUNDER)) as f32
        }))
    }
}
