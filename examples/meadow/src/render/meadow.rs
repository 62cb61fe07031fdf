//! The grass: rooted by terrain-hzb, blown by wind-field, and lit through the demo's own hook.

use anyhow::Result;
use glam::UVec2;
use grass::{
    Answer, Answers, Camera, Field, Grass, Hook, Maps, Pass, Pipeline, Raster, Shading, Trampler,
    ViewSettings,
};
use terrain_hzb::{GpuCuller, View};

use super::Shared;
use super::cascades::NEAREST_REACH;
use super::concurrently::concurrently;
use super::pipeline::{COLOR_FORMAT, DEPTH_FORMAT, biased_depth_state, shader};
use super::scene::{self, EYE, VIEWS};
use super::timings::Timed;
use crate::gpu::Gpu;
use crate::settings::Settings;
use crate::world::{World, ball};

/// Metres of bare shore above the lake.
const SHORE_HEIGHT: f32 = 0.3;
/// The ball parts the grass a little beyond its own outline.
const TRAMPLING_RADIUS: f32 = ball::RADIUS * 1.5;

pub struct Meadow {
    pub field: Field,
    pub view: grass::View,
    /// For the nearest cascade. In the others a blade is far thinner than a texel.
    caster: grass::View,
    lit: Pipeline,
    shadow: Pipeline,
}

/// Grass's own pipelines, with the other crates' answers in them.
pub fn compile(gpu: &Gpu, shared: &Shared, culler: &GpuCuller) -> Result<Grass> {
    let Shared { heights, wind, .. } = shared;
    let answers = Answers {
        ground: Some(Answer::new(
            heights.wgsl(grass::GROUND_GROUP),
            heights.layout(),
        )),
        wind: Some(Answer::new(wind.wgsl(grass::WIND_GROUP), wind.layout())),
        occlusion: Some(Answer::new(
            culler.wgsl(grass::OCCLUSION_GROUP),
            culler.layout(),
        )),
    };
    Ok(Grass::new(&gpu.device, &gpu.queue, answers)?)
}

/// For the eye, and for the sun.
fn view_settings(shared: &Shared, settings: &Settings, raster: Raster) -> [ViewSettings; 2] {
    let compaction = settings.compaction.strategy();
    let eye = ViewSettings {
        quality: settings.quality,
        compaction,
        raster,
        samples: shared.samples,
        ..ViewSettings::default()
    };
    let sun = ViewSettings {
        compaction,
        ..ViewSettings::shadow(NEAREST_REACH.min(settings.quality.range))
    };
    [eye, sun]
}

impl Meadow {
    pub fn new(grass: &Grass, shared: &Shared, maps: Maps, settings: &Settings) -> Result<Self> {
        let mut field = Field::new(grass, settings.grass.clone())?;
        field.set_maps(Some(maps));

        let nearer = wgpu::CompareFunction::GreaterEqual;
        let hook = Hook {
            wgsl: &[
                scene::WGSL,
                shader!("grass_light.wgsl"),
                shader!("grass_hook.wgsl"),
            ]
            .concat(),
            layouts: &[&shared.scene.layout],
            ..Hook::default()
        };
        let lit = Pass {
            samples: shared.samples,
            shading: Shading::Hook(hook),
            ..Pass::forward(COLOR_FORMAT, DEPTH_FORMAT, nearer)
        };
        let shadow = Pass {
            depth: biased_depth_state(),
            ..Pass::depth_only(DEPTH_FORMAT, nearer)
        };
        let [eye, sun] = view_settings(shared, settings, Raster::default());
        concurrently! {
            let lit = Pipeline::new(grass, &lit);
            let view = grass::View::new(&field, eye);
            let caster = grass::View::new(&field, sun);
            let shadow = Pipeline::new(grass, &shadow);
        }
        Ok(Self {
            view: view?,
            caster: caster?,
            lit: lit?,
            shadow: shadow?,
            field,
        })
    }

    /// Setting what is already set costs nothing, so this runs every frame.
    pub fn configure(
        &mut self,
        shared: &Shared,
        world: &World,
        settings: &Settings,
        raster: Raster,
    ) -> Result<()> {
        let mut plants = settings.grass.clone();
        if let Some(level) = world.land.water_level() {
            plants.limits.altitude = plants
                .limits
                .altitude
                .map(|limit| limit.max(level + SHORE_HEIGHT));
        }
        self.field.set_settings(&plants)?;
        let [eye, sun] = view_settings(shared, settings, raster);
        self.view.set_settings(eye)?;
        Ok(self.caster.set_settings(sun)?)
    }

    /// Moves the field on to this frame.
    pub fn advance(
        &mut self,
        timed: &mut Timed,
        shared: &Shared,
        world: &World,
        settings: &Settings,
    ) -> Result<()> {
        let daylight = settings.weather.daylight();
        let [before, now] = world.ball_path;
        let frame = grass::Frame {
            time: world.wind.time().as_secs_f64(),
            origin: world.origin(),
            lighting: grass::Lighting {
                sun_direction: daylight.to_sun,
                sun_colour: daylight.sun,
                sky_colour: daylight.sky_light,
                bounce_colour: daylight.bounce_light,
            },
            tramplers: &[Trampler::sphere(before, now, TRAMPLING_RADIUS)],
            focus: None,
            ground: Some(shared.heights.bind_group()),
            wind: Some(shared.wind.bind_group()),
        };
        Ok(self
            .field
            .prepare(&mut timed.section("grass field"), &frame)?)
    }

    /// Culls and grows this frame's blades, for the eye and for the sun.
    pub fn grow(
        &mut self,
        timed: &mut Timed,
        shared: &Shared,
        world: &World,
        views: &[View; VIEWS],
        size: UVec2,
        culler: &GpuCuller,
    ) -> Result<()> {
        let chooser = world.frozen_camera.unwrap_or(world.camera);
        let detail = Camera::new(chooser.view(world.origin()), chooser.projection(), size);
        let eye = Camera {
            occlusion: Some(culler.bind_group()),
            detail: world.frozen_camera.map(|_| &detail),
            frustum: world.frozen_camera.map(|_| &detail),
            ..Camera::new(views[EYE].view, views[EYE].projection, size)
        };
        let timings = timed.timings;
        self.view.prepare_in_stages(
            timed.encoder,
            &self.field,
            &eye,
            |name, encoder, record| {
                record(&mut timings.section(name, encoder).scoped_compute_pass(name));
            },
        )?;

        if !self.casts_shadows(shared) {
            return Ok(());
        }
        let sun = Camera {
            detail: Some(&detail),
            ..Camera::new(
                views[0].view,
                views[0].projection,
                UVec2::splat(shared.scene.shadow_resolution),
            )
        };
        Ok(self
            .caster
            .prepare(&mut timed.section("grow casters"), &self.field, &sun)?)
    }

    /// A coarse map cannot hold blades, and their shadows would speckle the stylised look's flat colour.
    fn casts_shadows(&self, shared: &Shared) -> bool {
        shared.scene.shadow_resolution >= 1024
            && self.field.settings().style == grass::Style::Natural
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass) -> Result<()> {
        Ok(self.view.draw(pass, &self.lit)?)
    }

    pub fn draw_shadow(&self, pass: &mut wgpu::RenderPass, shared: &Shared) -> Result<()> {
        if self.casts_shadows(shared) {
            self.caster.draw(pass, &self.shadow)?;
        }
        Ok(())
    }
}
