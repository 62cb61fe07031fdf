//! What `auto` means: frame-clock's tuner times the choices on real frames and keeps the fastest.

use anyhow::Result;
use frame_clock::Tuner;
use grass::Raster;
use terrain_hzb::Tier;

use super::timings::FrameTimes;
use crate::settings::Settings;

pub struct Tuning {
    tiers: Tuner<Tier>,
    rasters: Tuner<Raster>,
    pub tier: Tier,
    pub raster: Raster,
}

impl Tuning {
    pub fn new() -> Result<Self> {
        let tiers = [Tier::Frustum, Tier::Horizon, Tier::Depth];
        let rasters = [
            Raster::default(),
            Raster::Hardware,
            Raster::Split(20.0),
            Raster::Compute,
        ];
        Ok(Self {
            tiers: Tuner::new(tiers, Default::default())?,
            rasters: Tuner::new(rasters, Default::default())?,
            tier: tiers[0],
            raster: rasters[0],
        })
    }

    /// Both are judged by the whole frame's time, so the tier waits while the rasteriser is probed.
    pub fn choose(&mut self, frame: u64, settings: &Settings) {
        let fixed = settings.raster.raster();
        self.raster = fixed.unwrap_or_else(|| self.rasters.choose(frame));
        self.tier = match settings.culling.tier() {
            Some(tier) => tier,
            None if fixed.is_some() || self.rasters.is_settled() => self.tiers.choose(frame),
            None => self.tiers.best(),
        };
    }

    pub fn report(&mut self, times: &FrameTimes) {
        self.tiers.report(times.frame, times.total);
        self.rasters.report(times.frame, times.total);
    }

    pub fn restart(&mut self) {
        self.tiers.restart();
        self.rasters.restart();
    }
}
