//! Everything that the panel tunes and a settings file holds.

use std::ops::RangeInclusive;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use gpu_scan::Strategy;
use serde::{Deserialize, Serialize};
use terrain_hzb::Tier;
use wind_field::WindSettings;

use crate::args::Args;
use crate::files;
use crate::world::daylight::Weather;
use crate::world::scatter::TREE_RANGE;

const FORMAT_VERSION: u32 = 1;

#[derive(Clone, Copy, Debug, Default, PartialEq, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Compaction {
    Atomic,
    Blelloch,
    #[default]
    Auto,
}

impl Compaction {
    pub fn strategy(self) -> Strategy {
        match self {
            Self::Atomic => Strategy::Atomic,
            Self::Blelloch => Strategy::Blelloch,
            Self::Auto => Strategy::Auto,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Culling {
    Distance,
    Frustum,
    Horizon,
    Depth,
    #[default]
    Auto,
}

impl Culling {
    /// `None` leaves it to the tuner.
    pub fn tier(self) -> Option<Tier> {
        Tier::ALL.get(self as usize).copied()
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Rasteriser {
    Hardware,
    Compute,
    #[default]
    Auto,
}

impl Rasteriser {
    /// `None` leaves it to the tuner.
    pub fn raster(self) -> Option<grass::Raster> {
        match self {
            Self::Hardware => Some(grass::Raster::Hardware),
            Self::Compute => Some(grass::Raster::Compute),
            Self::Auto => None,
        }
    }
}

/// The tables `wind`, `quality` and `grass` are the libraries' own settings.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    version: u32,
    pub compaction: Compaction,
    pub culling: Culling,
    pub raster: Rasteriser,
    /// Metres to the farthest trees.
    pub tree_range: f32,
    /// Texels along the side of each cascade.
    pub shadow_resolution: u32,
    /// The most frames a second. Without it, every refresh of the display gets one.
    pub target_rate: Option<f64>,
    pub weather: Weather,
    pub wind: WindSettings,
    pub quality: grass::Quality,
    pub grass: grass::Settings,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            version: FORMAT_VERSION,
            compaction: Compaction::default(),
            culling: Culling::default(),
            raster: Rasteriser::default(),
            tree_range: TREE_RANGE,
            shadow_resolution: 2048,
            target_rate: None,
            quality: grass::Quality::default(),
            grass: grass::Settings::default(),
            weather: Weather::default(),
            wind: WindSettings {
                direction: 0.35,
                ..WindSettings::default()
            },
        }
    }
}

impl Settings {
    /// The file that `args` name, or the defaults, and then their flags.
    pub fn from_args(args: &Args) -> Result<Self> {
        let mut settings = args
            .settings
            .as_deref()
            .map_or_else(|| Ok(Self::default()), Self::load)?;
        settings.compaction = args.compaction.unwrap_or(settings.compaction);
        settings.culling = args.culling.unwrap_or(settings.culling);
        settings.raster = args.raster.unwrap_or(settings.raster);
        settings.grass = args.preset.map_or(settings.grass, grass::Preset::settings);
        if let Some(tier) = args.quality {
            settings.set_quality(tier);
        }
        settings.quality.range = args
            .range
            .map_or(settings.quality.range, |range| range as f32);
        if let Some([azimuth, elevation]) = args.sun {
            settings.weather.sun_azimuth = azimuth as f32;
            settings.weather.sun_elevation = elevation as f32;
        }
        Ok(settings)
    }

    pub fn load(path: &Path) -> Result<Self> {
        let read = || files::read_toml(path, FORMAT_VERSION).and_then(Self::validated);
        read().with_context(|| format!("cannot use {}", path.display()))
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        files::write(path, toml::to_string(self)?.as_bytes())
    }

    fn validated(self) -> Result<Self> {
        self.weather.validate()?;
        self.wind.validate()?;
        self.grass.check()?;
        grass::ViewSettings {
            quality: self.quality,
            ..Default::default()
        }
        .check()?;
        check("tree_range", self.tree_range, 1.0..=TREE_RANGE)?;
        check(
            "shadow_resolution",
            self.shadow_resolution as f32,
            64.0..=4096.0,
        )?;
        frame_clock::FrameClock::new(self.clock())?;
        Ok(self)
    }

    pub fn clock(&self) -> frame_clock::Settings {
        frame_clock::Settings {
            target_rate: self.target_rate,
            // Keeps real time down to four frames a second, for software adapters.
            max_delta: Duration::from_millis(250),
            max_steps: 15,
            ..Default::default()
        }
    }

    pub fn set_quality(&mut self, tier: grass::Tier) {
        self.quality = tier.quality();
        (self.tree_range, self.shadow_resolution) = match tier {
            grass::Tier::Low => (800.0, 512),
            grass::Tier::Medium => (1800.0, 1024),
            grass::Tier::High | grass::Tier::Ultra => (TREE_RANGE, 2048),
        };
    }
}

pub fn check(name: &str, value: f32, range: RangeInclusive<f32>) -> Result<()> {
    let (low, high) = (range.start(), range.end());
    ensure!(
        range.contains(&value),
        "`{name}` must be from {low} to {high}, not {value}"
    );
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_preset_comes_back_as_saved_and_loads_into_the_library_alone() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("saved.toml");
        for preset in grass::Preset::ALL {
            let settings = Settings {
                grass: preset.settings(),
                target_rate: Some(60.0),
                ..Settings::default()
            };
            settings.save(&path).unwrap();
            assert_eq!(Settings::load(&path).unwrap(), settings);

            let file: toml::Table = std::fs::read_to_string(&path).unwrap().parse().unwrap();
            assert_eq!(file["version"].as_integer(), Some(1));
            assert_eq!(file["grass"].clone().try_into(), Ok(preset.settings()));
        }
    }
}
