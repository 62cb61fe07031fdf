use crate::error::{WindError, check};

/// The weather. Every field may change at any moment: the wind eases over to it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
pub struct WindSettings {
    /// Where the wind blows to, in radians from +X towards +Z. Default 0.
    pub direction: f32,
    /// The mean speed in metres a second, 0 to 100. Default 4.
    pub speed: f32,
    /// How far fronts rise above the mean and lulls fall below it, as a fraction of the mean,
    /// 0 to 1. Default 0.8.
    pub gustiness: f32,
    /// The typical distance from one gust front to the next in metres, 1 to 1,000. Default 12.
    pub front_spacing: f32,
    /// The typical speed of small eddies, as a fraction of the mean, 0 to 1. Default 0.08.
    pub turbulence: f32,
    /// Picks the pattern of fronts and eddies. Default 0.
    pub seed: u32,
    /// The guiding gust. A gust under way keeps the settings that it was called with.
    pub gust: GustSettings,
}

impl Default for WindSettings {
    fn default() -> Self {
        Self {
            direction: 0.0,
            speed: 4.0,
            gustiness: 0.8,
            front_spacing: 12.0,
            turbulence: 0.08,
            seed: 0,
            gust: GustSettings::default(),
        }
    }
}

/// The gust that [`Wind::guide`](crate::Wind::guide) calls.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
pub struct GustSettings {
    /// Its mean speed in metres a second, 0 to 100; never less than the ambient wind's. Default 9.
    pub speed: f32,
    /// Seconds to full strength, 0.05 to 60. Default 0.8.
    pub ramp: f32,
    /// Seconds at full strength, 0 to 3,600. Default 3.
    pub hold: f32,
    /// Seconds back to the ambient wind, 0.05 to 60. Default 2.5.
    pub decay: f32,
    /// The horizontal distance in metres at which the target is reached, 0.01 to 10,000. Default 3.
    pub arrival_radius: f32,
}

impl Default for GustSettings {
    fn default() -> Self {
        Self {
            speed: 9.0,
            ramp: 0.8,
            hold: 3.0,
            decay: 2.5,
            arrival_radius: 3.0,
        }
    }
}

impl WindSettings {
    /// Names the first field that is NaN or out of range.
    pub fn validate(&self) -> Result<(), WindError> {
        check("direction", self.direction, -1e6..=1e6)?;
        check("speed", self.speed, 0.0..=100.0)?;
        check("gustiness", self.gustiness, 0.0..=1.0)?;
        check("front_spacing", self.front_spacing, 1.0..=1000.0)?;
        check("turbulence", self.turbulence, 0.0..=1.0)?;
        let gust = &self.gust;
        check("gust.speed", gust.speed, 0.0..=100.0)?;
        check("gust.ramp", gust.ramp, 0.05..=60.0)?;
        check("gust.hold", gust.hold, 0.0..=3600.0)?;
        check("gust.decay", gust.decay, 0.05..=60.0)?;
        check("gust.arrival_radius", gust.arrival_radius, 0.01..=1e4)
    }
}
