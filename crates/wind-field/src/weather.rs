//! What changes slowly: the mean wind, the guiding gust, how far the air has drifted, the waves.

use glam::{DVec2, Vec2, Vec4, Vec4Swizzles};

use crate::field::Ambient;
use crate::guide::{Guide, Pull};
use crate::waves::{Band, EDDIES, FRONTS, SWELLS};
use crate::{WindSettings, ease};

/// The time constant, in seconds, of each of the two lags between settings and wind.
const EASING: f64 = 0.4;
/// How many times faster fronts age while they lie the wrong way for the wind.
const MOST_HURRY: f32 = 9.0;
/// A guiding gust has shallower lulls, so that its direction reads everywhere.
const GUST_STEADINESS: f32 = 0.35;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Weather {
    /// Mean x and z, gustiness and turbulence, after one lag and after two.
    eased: [Vec4; 2],
    pub guide: Option<Guide>,
    /// How far the air has moved since the wind was last unguided.
    pub guided_run: f64,
    /// How far the air has moved in all.
    pub drift: DVec2,
    swells: Band,
    fronts: Band,
    eddies: Band,
}

impl Weather {
    pub fn new(settings: &WindSettings) -> Self {
        let mut weather = Self {
            eased: [wanted(settings); 2],
            guide: None,
            guided_run: 0.0,
            drift: DVec2::ZERO,
            swells: Band::new(&SWELLS),
            fronts: Band::new(&FRONTS),
            eddies: Band::new(&EDDIES),
        };
        weather.step(0.0, settings);
        weather
    }

    pub fn step(&mut self, seconds: f64, settings: &WindSettings) {
        let mean_before = self.mean();
        let remaining = (-seconds / EASING).exp() as f32;
        self.eased[0] = wanted(settings).lerp(self.eased[0], remaining);
        self.eased[1] = self.eased[0].lerp(self.eased[1], remaining);
        self.guide = self.guide.and_then(|guide| guide.later(seconds));

        let moved = mean_before.midpoint(self.mean()).as_dvec2() * seconds;
        self.drift += moved;
        self.guided_run = self.guide.map_or(0.0, |_| self.guided_run + moved.length());

        // New waves suit where the wind is turning to, so that they need not be replaced in turn.
        let heading = match self.guide {
            Some(guide) if guide.is_blowing() => guide.direction,
            _ => Vec2::from_angle(settings.direction),
        };
        let hurry = 1.0 + (MOST_HURRY - 1.0) * ease(self.fronts.misalignment(heading) / 0.25);
        self.fronts
            .grow_older(seconds * f64::from(hurry), heading, settings);
        self.swells.grow_older(seconds, heading, settings);
        self.eddies.grow_older(seconds, heading, settings);
    }

    pub fn pull(&self) -> Pull {
        self.guide.as_ref().map(Guide::pull).unwrap_or_default()
    }

    fn mean(&self) -> Vec2 {
        let pull = self.pull();
        self.eased[1].xy() * (1.0 - pull.strength) + pull.velocity
    }

    pub fn ambient(&self) -> Ambient {
        let [.., gustiness, turbulence] = self.eased[1].to_array();
        let mean = self.mean();
        Ambient {
            swells: self.swells.at(self.drift),
            fronts: self.fronts.at(self.drift),
            eddies: self.eddies.at(self.drift),
            mean,
            gustiness: gustiness * (1.0 - GUST_STEADINESS * self.pull().strength),
            turbulence,
            // The ground damps vertical motion.
            lift: 0.5 * turbulence * mean.length(),
        }
    }
}

fn wanted(settings: &WindSettings) -> Vec4 {
    let mean = Vec2::from_angle(settings.direction) * settings.speed;
    Vec4::new(mean.x, mean.y, settings.gustiness, settings.turbulence)
}
