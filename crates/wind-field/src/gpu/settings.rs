use crate::error::{WindError, check, check_each};

/// How pollen and streaks look. Lengths are in metres, colours linear.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
pub struct EffectSettings {
    /// The motes in the air.
    pub pollen: PollenSettings,
    /// The lines that show the guiding gust.
    pub streaks: StreakSettings,
    /// Picks where motes and streaks start. Default 0.
    pub seed: u32,
}

/// Motes that ride the wind round the player, and fill the air in a guiding gust.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
pub struct PollenSettings {
    /// How many there are at the height of a gust, 0 to 1,048,576. Default 4,096.
    pub count: u32,
    /// The share that shows without a gust, 0 to 1. Default 0.25.
    pub calm_share: f32,
    /// How far from the player they reach, 1 to 1,000. Default 20.
    pub range: f32,
    /// How far above the ground they reach, 0.1 to 1,000. Default 4.5.
    pub height: f32,
    /// A typical mote's diameter, 0.001 to 1. Default 0.011.
    pub size: f32,
    /// Multiplies [`Camera::light`](crate::Camera::light), each 0 to 100. Default gold.
    pub colour: [f32; 3],
}

impl Default for PollenSettings {
    fn default() -> Self {
        Self {
            count: 4096,
            calm_share: 0.25,
            range: 20.0,
            height: 4.5,
            size: 0.011,
            colour: [1.4, 1.05, 0.4],
        }
    }
}

/// Thin lines that run past the player in a guiding gust, and only then.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
pub struct StreakSettings {
    /// How many there are, 0 to 4,096. Default 12.
    pub count: u32,
    /// The longest, from head to tail, 0.5 to 200. Default 10.
    pub length: f32,
    /// The bright thread at its widest, 0.001 to 1. Default 0.03.
    pub width: f32,
    /// How far each runs before it restarts behind the player, 2 to 1,000. Default 34.
    pub range: f32,
    /// The typical height of a glide above the ground, 0 to 100. Default 2.5.
    pub height: f32,
    /// The least height of any point above the ground, 0.01 to 100. Default 0.6.
    pub clearance: f32,
    /// The typical swing to either side, 0 to 20. Default 0.6.
    pub sway: f32,
    /// Multiplies [`Camera::light`](crate::Camera::light), each 0 to 100. Default a bright white.
    pub colour: [f32; 3],
    /// At the brightest point, 0 to 1. Default 0.7.
    pub opacity: f32,
}

impl Default for StreakSettings {
    fn default() -> Self {
        Self {
            count: 12,
            length: 10.0,
            width: 0.03,
            range: 34.0,
            height: 2.5,
            clearance: 0.6,
            sway: 0.6,
            colour: [1.3, 1.3, 1.25],
            opacity: 0.7,
        }
    }
}

impl EffectSettings {
    /// Names the first field that is NaN or out of range.
    pub fn validate(&self) -> Result<(), WindError> {
        let (pollen, streaks) = (&self.pollen, &self.streaks);
        check("pollen.count", pollen.count, 0..=1 << 20)?;
        check("pollen.calm_share", pollen.calm_share, 0.0..=1.0)?;
        check("pollen.range", pollen.range, 1.0..=1000.0)?;
        check("pollen.height", pollen.height, 0.1..=1000.0)?;
        check("pollen.size", pollen.size, 0.001..=1.0)?;
        check_each("pollen.colour", pollen.colour, 0.0..=100.0)?;
        check("streaks.count", streaks.count, 0..=4096)?;
        check("streaks.length", streaks.length, 0.5..=200.0)?;
        check("streaks.width", streaks.width, 0.001..=1.0)?;
        check("streaks.range", streaks.range, 2.0..=1000.0)?;
        check("streaks.height", streaks.height, 0.0..=100.0)?;
        check("streaks.clearance", streaks.clearance, 0.01..=100.0)?;
        check("streaks.sway", streaks.sway, 0.0..=20.0)?;
        check_each("streaks.colour", streaks.colour, 0.0..=100.0)?;
        check("streaks.opacity", streaks.opacity, 0.0..=1.0)
    }
}
