//! What grows, and how finely it is drawn: plain data, checked when it is handed over.

mod presets;
mod quality;
mod species;

use std::f32::consts::PI;

pub use presets::Preset;
pub use quality::{Quality, Raster, Tier, ViewSettings};
pub use species::{Head, Palette, Shape, Species};

use crate::Error;
use crate::error::check;

/// The most species in one field.
pub const MAX_SPECIES: usize = 8;

/// What grows in a field. The default is [`Preset::Meadow`].
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
pub struct Settings {
    /// The same seed grows the same plants.
    pub seed: u32,
    /// Plants per square metre, up to 20,000.
    pub density: f32,
    /// Metres across the patches of dryness, height and hue, from 0.5 to 1,000.
    pub patch_size: f32,
    /// How much of the field has dried, from 0 to 1.
    pub dryness: f32,
    /// How much height and hue change from patch to patch, from 0 to 1.
    pub variation: f32,
    /// How much of the host's ground the turf hides between near blades, from 0 to 1.
    pub thatch: f32,
    /// How much a gust or a foot pales the grass, from 0 to 1.
    pub sheen: f32,
    /// Perceptual, from 0.2 to 1.
    pub roughness: f32,
    /// The share of light from behind that comes through a blade, from 0 to 1.
    pub translucency: f32,
    /// How it is coloured and lit.
    pub style: Style,
    /// How plants gather.
    pub clumps: Clumps,
    /// Where nothing grows.
    pub limits: Limits,
    /// How trails behave.
    pub trampling: Trampling,
    /// From 1 to [`MAX_SPECIES`].
    pub species: Vec<Species>,
}

/// How grass is coloured and lit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum Style {
    /// Rounded, glossy, translucent blades with dark roots.
    #[default]
    Natural,
    /// Flat colour from root to tip between the lush and dry palettes, lit by the ground's normal.
    Stylised,
}

/// Voronoi cells whose plants grow alike.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
pub struct Clumps {
    /// Metres across, from 0.05 to 20.
    pub size: f32,
    /// How much height, facing and colour are shared, from 0 to 1.
    pub likeness: f32,
    /// How far roots move towards the middle, from 0 to 0.9. High values leave bare ground between tussocks.
    pub pull: f32,
}

impl Default for Clumps {
    fn default() -> Self {
        Self {
            size: 0.7,
            likeness: 0.7,
            pull: 0.15,
        }
    }
}

/// Where grass gives out. It thins and shortens towards each limit.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
pub struct Limits {
    /// The steepest ground with any grass, in radians up to pi.
    pub slope: f32,
    /// Radians below that at which it starts to thin, from 0.01 to pi.
    pub slope_fade: f32,
    /// The lowest and highest ground with any grass, in metres: above the world's zero, or from a
    /// mesh's centre of gravity.
    pub altitude: [f32; 2],
    /// Metres inside those at which it starts to thin, from 0.001 to 10,000.
    pub altitude_fade: f32,
}

const HIGHEST: f32 = 2e9;

impl Default for Limits {
    fn default() -> Self {
        Self {
            slope: 0.95,
            slope_fade: 0.25,
            altitude: [-HIGHEST, HIGHEST],
            altitude_fade: 0.5,
        }
    }
}

/// How trails behave.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
pub struct Trampling {
    /// Seconds for flattened grass to stand again, from 0.05 to 3,600.
    pub recovery: f32,
    /// Metres from the frame's focus within which trails are kept, from 1 to 1,000. They are
    /// stored at 1/256 of this.
    pub range: f32,
}

impl Default for Trampling {
    fn default() -> Self {
        Self {
            recovery: 8.0,
            range: 40.0,
        }
    }
}

impl Default for Settings {
    fn default() -> Self {
        Preset::Meadow.settings()
    }
}

impl Settings {
    /// Names the first field that is out of its range.
    pub fn check(&self) -> Result<(), Error> {
        let Self {
            clumps,
            limits,
            trampling,
            ..
        } = self;
        let [lowest, highest] = limits.altitude;
        let total_weight = self.species.iter().map(|species| species.weight).sum();
        check("density", self.density, 0.0..=20_000.0)?;
        check("patch_size", self.patch_size, 0.5..=1000.0)?;
        check("dryness", self.dryness, 0.0..=1.0)?;
        check("variation", self.variation, 0.0..=1.0)?;
        check("thatch", self.thatch, 0.0..=1.0)?;
        check("sheen", self.sheen, 0.0..=1.0)?;
        check("roughness", self.roughness, 0.2..=1.0)?;
        check("translucency", self.translucency, 0.0..=1.0)?;
        check("clumps.size", clumps.size, 0.05..=20.0)?;
        check("clumps.likeness", clumps.likeness, 0.0..=1.0)?;
        check("clumps.pull", clumps.pull, 0.0..=0.9)?;
        check("limits.slope", limits.slope, 0.0..=PI)?;
        check("limits.slope_fade", limits.slope_fade, 0.01..=PI)?;
        check("limits.altitude[0]", lowest, -HIGHEST..=HIGHEST)?;
        check("limits.altitude[1]", highest, lowest..=HIGHEST)?;
        check(
            "limits.altitude_fade",
            limits.altitude_fade,
            0.001..=10_000.0,
        )?;
        check("trampling.recovery", trampling.recovery, 0.05..=3600.0)?;
        check("trampling.range", trampling.range, 1.0..=1000.0)?;
        check(
            "species.len()",
            self.species.len() as f32,
            1.0..=MAX_SPECIES as f32,
        )?;
        for (index, species) in self.species.iter().enumerate() {
            species
                .check()
                .map_err(|error| error.within(format_args!("species[{index}]")))?;
        }
        check("the sum of species' weights", total_weight, 1e-6..=1e7)
    }
}
