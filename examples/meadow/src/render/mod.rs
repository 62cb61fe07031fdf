//! Draws a [`World`]. [`Renderer::render`] is one frame, from top to bottom.

mod air;
mod backdrop;
mod cascades;
mod concurrently;
mod film;
mod fixtures;
mod ground;
mod meadow;
mod occlusion_map;
mod patches;
pub mod pipeline;
mod props;
mod scene;
mod stage;
mod tally;
pub mod timings;
mod tuning;

use anyhow::{Result, ensure};
use glam::{DVec3, UVec2};
use gpu_scan::Strategy;
use terrain_hzb::{CullPipelines, GpuHeightfield, Tier};
use wind_field::GpuWind;

use self::scene::Scene;
use self::stage::Stage;
use self::timings::{FrameTimes, Timed, Timings};
use self::tuning::Tuning;
use crate::gpu::Gpu;
use crate::settings::Settings;
use crate::world::World;

/// Where the wind is bound for the ground and the trees.
const WIND_GROUP: u32 = 2;

/// What the picture is drawn onto.
#[derive(Clone, Copy)]
pub struct Display {
    /// The picture's own size. It is stretched to fit the target.
    pub size: UVec2,
    pub format: wgpu::TextureFormat,
    pub samples: u32,
}

/// Ways to look behind the picture.
#[derive(Clone, Copy, Default)]
pub struct Inspection {
    pub shows_rings: bool,
    pub shows_tiles: bool,
    pub maps_occlusion: bool,
    /// The world position and radius of a circle to mark on the ground.
    pub brush: Option<(DVec3, f32)>,
}

/// Counts from a recent frame.
pub struct Stats {
    pub grass: grass::Stats,
    pub raster: grass::Raster,
    pub props: u32,
    pub props_considered: u32,
    pub tier: Tier,
}

/// What more than one part of the picture binds.
struct Shared {
    scene: Scene,
    heights: GpuHeightfield,
    wind: GpuWind,
    cull_pipelines: CullPipelines,
    kernels: gpu_scan::Kernels,
    samples: u32,
}

pub struct Renderer {
    gpu: Gpu,
    stage: Stage,
    timings: Timings,
    frame: u64,
    tuning: Tuning,
    props_considered: u32,
}

impl Renderer {
    pub fn new(
        gpu: &Gpu,
        world: &World,
        maps: grass::Maps,
        settings: &Settings,
        display: Display,
    ) -> Result<Self> {
        let (size, most) = (display.size, gpu.device.limits().max_texture_dimension_2d);
        ensure!(
            size.max_element() <= most,
            "this adapter draws at most {most} pixels a side, not {}x{}",
            size.x,
            size.y
        );
        Ok(Self {
            gpu: gpu.clone(),
            stage: Stage::new(gpu, world, maps, settings, display)?,
            timings: Timings::new(gpu)?,
            frame: 0,
            tuning: Tuning::new()?,
            props_considered: world.props.all.len() as u32,
        })
    }

    /// A job for another thread, after which a switch of the props' compaction has nothing left to compile.
    pub fn precompilation(&self) -> impl FnOnce() + use<> {
        let mut props = self.stage.props.spare_compaction();
        move || {
            for compaction in [Strategy::Auto, Strategy::Atomic, Strategy::Blelloch] {
                // The switch itself reports any error.
                _ = props.set_strategy(compaction);
            }
        }
    }

    /// For painting, saving and loading its maps.
    pub fn field(&mut self) -> &mut grass::Field {
        &mut self.stage.meadow.field
    }

    /// Drawn while [`Inspection::maps_occlusion`] is set.
    pub fn occlusion_map(&self) -> &wgpu::TextureView {
        &self.stage.occlusion_map.picture
    }

    /// Fails if the device cannot hold what `settings` ask for.
    pub fn try_settings(&mut self, world: &World, settings: &Settings) -> Result<()> {
        self.stage.configure(world, settings, self.tuning.raster)
    }

    pub fn resize(&mut self, size: UVec2) {
        if size != self.stage.film.size {
            self.stage.film = self.stage.film.resized(&self.gpu, size);
            self.tuning.restart();
        }
    }

    /// Records and submits a frame. `overlay` may draw over it.
    pub fn render(
        &mut self,
        world: &World,
        settings: &Settings,
        inspection: &Inspection,
        target: &wgpu::TextureView,
        overlay: impl FnOnce(&mut Timed),
    ) -> Result<()> {
        let (gpu, stage) = (&self.gpu, &mut self.stage);
        self.frame += 1;
        self.tuning.choose(self.frame, settings);

        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let mut timed = self.timings.begin(self.frame, &mut encoder);
        stage.configure(world, settings, self.tuning.raster)?;
        let views = stage.upload(gpu, world, settings, inspection)?;
        stage.advance(gpu, &mut timed, world, settings)?;
        if world.frozen_camera.is_none() {
            stage.cull_for_eye(gpu, &mut timed, world, &views, self.tuning.tier)?;
        }
        if inspection.maps_occlusion {
            stage.map_occlusion(&mut timed);
        }
        stage.cull_for_sun(gpu, &mut timed, world, &views)?;
        stage.grow_grass(&mut timed, world, &views)?;
        stage.draw_shadows(&mut timed)?;
        stage.draw_grass(&mut timed)?;
        stage.draw_scenery(&mut timed);
        stage.develop(&mut timed, target);
        overlay(&mut timed);
        self.timings.submit(gpu, encoder)
    }

    /// The times of the oldest finished frame not yet taken. The tuners learn from them too.
    pub fn take_times(&mut self) -> Option<FrameTimes> {
        let times = self.timings.take(&self.gpu)?;
        self.tuning.report(&times);
        Some(times)
    }

    pub fn stats(&mut self) -> Stats {
        Stats {
            props: self.stage.props.drawn.latest(),
            props_considered: self.props_considered,
            tier: self.tuning.tier,
            raster: self.tuning.raster,
            grass: self.stage.meadow.view.stats().unwrap_or_default(),
        }
    }
}
