//! wind-field's pollen and streaks.

use anyhow::Result;
use terrain_hzb::View;
use wind_field::{EffectFrame, EffectPipelines, EffectTarget, EffectView, Effects, Ground};

use super::Shared;
use super::pipeline::{COLOR_FORMAT, depth_state};
use crate::gpu::Gpu;
use crate::world::World;
use crate::world::daylight::Daylight;

pub struct Air {
    effects: Effects,
    view: EffectView,
}

impl Air {
    pub fn new(gpu: &Gpu, shared: &Shared) -> Result<Self> {
        let target = EffectTarget {
            colour_format: COLOR_FORMAT,
            depth_stencil: Some(depth_state(false)),
            sample_count: shared.samples,
        };
        let ground = Ground {
            wgsl: &|group| shared.heights.wgsl(group),
            layout: shared.heights.layout(),
        };
        let pipelines = EffectPipelines::new(&gpu.device, &target, &shared.wind, Some(ground))?;
        Ok(Self {
            effects: Effects::new(&gpu.device, &pipelines, Default::default())?,
            view: EffectView::new(&gpu.device, &pipelines),
        })
    }

    pub fn advance(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        shared: &Shared,
        world: &World,
    ) -> Result<()> {
        let frame = EffectFrame {
            wind: &world.wind,
            gpu_wind: &shared.wind,
            ground: Some(shared.heights.bind_group()),
            player: world.player(),
            origin: world.origin(),
        };
        Ok(self.effects.prepare(&gpu.queue, encoder, &frame)?)
    }

    pub fn look(
        &mut self,
        gpu: &Gpu,
        eye: &View,
        viewport_height: u32,
        daylight: Daylight,
    ) -> Result<()> {
        let camera = wind_field::Camera {
            view: eye.view,
            projection: eye.projection,
            viewport_height,
            light: daylight.sun * 0.3 + daylight.sky_light,
            to_sun: daylight.to_sun,
        };
        Ok(self.view.prepare(&gpu.queue, &camera)?)
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass) {
        self.effects.draw(pass, &self.view);
    }
}
