//! The guiding gust, as a closed form in the time since it was called.
//!
//! Every call and every arrival starts from the pull of that instant, so nothing ever snaps.

use glam::Vec2;

use crate::{GustSettings, ease};

/// How the gust acts on the wind at one moment.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Pull {
    /// The share of the ambient wind that the gust replaces, 0 to 1.
    pub strength: f32,
    /// What it replaces that share with.
    pub velocity: Vec2,
    /// Its direction times its strength; shorter while it turns.
    pub bearing: Vec2,
}

impl Pull {
    fn blend(self, other: Self, amount: f32) -> Self {
        Self {
            strength: self.strength * (1.0 - amount) + other.strength * amount,
            velocity: self.velocity.lerp(other.velocity, amount),
            bearing: self.bearing.lerp(other.bearing, amount),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Guide {
    pub direction: Vec2,
    from: Pull,
    peak: Pull,
    settings: GustSettings,
    elapsed: f64,
}

impl Guide {
    pub fn call(from: Pull, direction: Vec2, settings: GustSettings) -> Self {
        let peak = Pull {
            strength: 1.0,
            velocity: direction * settings.speed,
            bearing: direction,
        };
        Self {
            direction,
            from,
            peak,
            settings,
            elapsed: 0.0,
        }
    }

    /// Starts the decay now, from however strong the gust has become.
    pub fn release(&mut self) {
        if self.is_blowing() {
            self.peak = self.pull();
            self.elapsed = self.decay_start();
        }
    }

    /// The gust `seconds` later, unless it has died away.
    pub fn later(mut self, seconds: f64) -> Option<Self> {
        self.elapsed += seconds;
        (self.elapsed < self.decay_start() + f64::from(self.settings.decay)).then_some(self)
    }

    /// Whether it is still ramping up or holding.
    pub fn is_blowing(&self) -> bool {
        self.elapsed < self.decay_start()
    }

    fn decay_start(&self) -> f64 {
        f64::from(self.settings.ramp) + f64::from(self.settings.hold)
    }

    pub fn pull(&self) -> Pull {
        let risen = ease(self.elapsed as f32 / self.settings.ramp);
        let fallen = ease((self.elapsed - self.decay_start()) as f32 / self.settings.decay);
        let rising = self.from.blend(self.peak, risen);
        rising.blend(Pull::default(), fallen)
    }
}
