//! Everything that is drawn, and the steps of a frame.

use anyhow::Result;
use glam::UVec2;
use terrain_hzb::{
    CullPipelines, GpuCuller, GpuHeightfield, Occluders, PyramidSettings, Tier, View,
};
use wgpu::{Color, LoadOp};
use wind_field::GpuWind;

use super::air::Air;
use super::backdrop::Backdrop;
use super::concurrently::concurrently;
use super::film::Film;
use super::fixtures::Fixtures;
use super::ground::Ground;
use super::meadow::{self, Meadow};
use super::occlusion_map::OcclusionMap;
use super::pipeline::{Output, color_attachment, depth_pass};
use super::props::Props;
use super::scene::{self, EYE, Scene, VIEWS};
use super::timings::Timed;
use super::{Display, Inspection, Shared, WIND_GROUP};
use crate::gpu::Gpu;
use crate::settings::Settings;
use crate::world::World;

/// Metres by which a rock, drawn as an occluder at last frame's detail, may differ from this frame's.
const OCCLUDER_ERROR: f32 = 1.0;
/// The most height error for each metre that terrain-hzb accepts.
const COARSEST_HORIZON: f32 = 0.5;
const FARTHEST: LoadOp<f32> = LoadOp::Clear(0.0);

pub struct Stage {
    shared: Shared,
    cullers: Vec<GpuCuller>,
    pub film: Film,
    pub props: Props,
    pub meadow: Meadow,
    pub occlusion_map: OcclusionMap,
    air: Air,
    ground: Ground,
    fixtures: Fixtures,
    backdrop: Backdrop,
}

impl Stage {
    pub fn new(
        gpu: &Gpu,
        world: &World,
        maps: grass::Maps,
        settings: &Settings,
        display: Display,
    ) -> Result<Self> {
        let mut heights = GpuHeightfield::new(&gpu.device, &world.land.heights);
        concurrently! {
            let cull_pipelines = CullPipelines::new(&gpu.device);
            let scene = Scene::new(gpu, settings.shadow_resolution);
            let uploaded = upload_heights(gpu, &mut heights, world);
        }
        uploaded?;
        let shared = Shared {
            scene,
            heights,
            wind: GpuWind::new(&gpu.device),
            cull_pipelines,
            kernels: gpu_scan::Kernels::new(&gpu.device),
            samples: display.samples,
        };
        let culler = |view| {
            let mut pyramid = PyramidSettings::default();
            if view != EYE {
                pyramid.max_size = UVec2::ONE;
            }
            GpuCuller::new(&shared.cull_pipelines, pyramid)
        };
        let cullers: Vec<_> = (0..VIEWS).map(culler).collect::<Result<_, _>>()?;
        // The longest chain, so it starts first.
        let grass_and_ground = || -> Result<_> {
            let grass = meadow::compile(gpu, &shared, &cullers[EYE])?;
            concurrently! {
                let meadow = Meadow::new(&grass, &shared, maps, settings);
                let ground = Ground::new(gpu, &shared, &grass, world);
            }
            Ok((meadow?, ground))
        };
        concurrently! {
            let grown = grass_and_ground();
            let props = Props::new(gpu, &shared, world, settings.compaction.strategy());
            let air = Air::new(gpu, &shared);
            let backdrop = Backdrop::new(gpu, &shared, &world.land);
            let fixtures = Fixtures::new(gpu, &shared);
            let film = Film::new(gpu, &shared, display.size, display.format);
            let occlusion_map = OcclusionMap::new(gpu, &shared, &cullers[EYE]);
        }
        let (meadow, ground) = grown?;
        Ok(Self {
            film,
            fixtures,
            occlusion_map,
            props: props?,
            air: air?,
            ground,
            backdrop,
            shared,
            cullers,
            meadow,
        })
    }

    pub fn configure(
        &mut self,
        world: &World,
        settings: &Settings,
        raster: grass::Raster,
    ) -> Result<()> {
        self.meadow.configure(&self.shared, world, settings, raster)
    }

    /// Brings the GPU's copy of the world up to date, and returns the views of it.
    pub fn upload(
        &mut self,
        gpu: &Gpu,
        world: &World,
        settings: &Settings,
        inspection: &Inspection,
    ) -> Result<[View; VIEWS]> {
        upload_heights(gpu, &mut self.shared.heights, world)?;
        self.shared
            .wind
            .prepare(&gpu.queue, &world.wind, world.origin())?;
        if settings.shadow_resolution != self.shared.scene.shadow_resolution {
            self.shared.scene = self.shared.scene.resized(gpu, settings.shadow_resolution);
        }
        let mut views = self.shared.scene.prepare(gpu, world, settings, inspection);
        self.ground.prepare(gpu, &self.shared, world, &mut views)?;
        // The ground has no end, so the range applies only to what follows.
        views[EYE].range = settings.tree_range;
        self.props
            .prepare(gpu, world, settings.compaction.strategy())?;
        self.fixtures.prepare(gpu, world);
        self.air.look(
            gpu,
            &views[EYE],
            self.film.size.y,
            settings.weather.daylight(),
        )?;
        Ok(views)
    }

    /// Moves the trails, the pollen and the streaks on to this frame.
    pub fn advance(
        &mut self,
        gpu: &Gpu,
        timed: &mut Timed,
        world: &World,
        settings: &Settings,
    ) -> Result<()> {
        self.meadow.advance(timed, &self.shared, world, settings)?;
        self.air
            .advance(gpu, &mut timed.section("wind effects"), &self.shared, world)
    }

    pub fn cull_for_eye(
        &mut self,
        gpu: &Gpu,
        timed: &mut Timed,
        world: &World,
        views: &[View; VIEWS],
        tier: Tier,
    ) -> Result<()> {
        if tier == Tier::Depth {
            // The props' lists still hold what was visible last frame.
            timed.render(
                "occluders",
                depth_pass(&self.film.depth, FARTHEST),
                |pass| {
                    self.draw_solids(pass, EYE, Output::Occluder);
                },
            );
        }
        let error = views[EYE].height_error_per_metre;
        let view = View {
            tier,
            occluder_error: OCCLUDER_ERROR,
            height_error_per_metre: error.min(COARSEST_HORIZON),
            ..views[EYE]
        };
        let occluders = Occluders {
            terrain: (error <= COARSEST_HORIZON)
                .then_some((&world.land.heights, &self.shared.heights)),
            depth: Some(self.film.depth.texture().into()),
        };
        let culler = &mut self.cullers[EYE];
        culler.prepare(
            &gpu.queue,
            &mut timed.section("occlusion"),
            world.origin(),
            &view,
            occluders,
        )?;
        self.props.cull(
            gpu,
            &mut timed.section("cull props"),
            &self.shared,
            world,
            EYE,
            culler,
        )
    }

    /// What the eye cannot see still casts shadows, so only the cascades' own frusta count.
    pub fn cull_for_sun(
        &mut self,
        gpu: &Gpu,
        timed: &mut Timed,
        world: &World,
        views: &[View; VIEWS],
    ) -> Result<()> {
        let encoder = &mut timed.section("cull casters");
        for (view, culler) in self.cullers[..EYE].iter_mut().enumerate() {
            culler.prepare(
                &gpu.queue,
                encoder,
                world.origin(),
                &views[view],
                Occluders::default(),
            )?;
            self.props
                .cull(gpu, encoder, &self.shared, world, view, culler)?;
        }
        Ok(())
    }

    pub fn map_occlusion(&self, timed: &mut Timed) {
        let mut section = timed.section("occlusion map");
        let mut pass = section.scoped_compute_pass("occlusion map");
        self.occlusion_map
            .record(&mut pass, &self.shared, &self.cullers[EYE]);
    }

    pub fn grow_grass(
        &mut self,
        timed: &mut Timed,
        world: &World,
        views: &[View; VIEWS],
    ) -> Result<()> {
        self.meadow.grow(
            timed,
            &self.shared,
            world,
            views,
            self.film.size,
            &self.cullers[EYE],
        )
    }

    pub fn draw_shadows(&self, timed: &mut Timed) -> Result<()> {
        for (view, map) in self.shared.scene.shadow_maps.iter().enumerate() {
            timed.render(
                &format!("shadows {view}"),
                depth_pass(map, FARTHEST),
                |pass| {
                    self.draw_solids(pass, view, Output::Shadow);
                    if view == 0 {
                        self.meadow.draw_shadow(pass, &self.shared)
                    } else {
                        Ok(())
                    }
                },
            )?;
        }
        Ok(())
    }

    /// Grass goes first, so that most of the ground under it is never shaded. It has a pass of its
    /// own only to be timed on its own.
    pub fn draw_grass(&self, timed: &mut Timed) -> Result<()> {
        let descriptor = wgpu::RenderPassDescriptor {
            color_attachments: &[Some(color_attachment(
                &self.film.color,
                LoadOp::Clear(Color::BLACK),
            ))],
            ..depth_pass(&self.film.depth, FARTHEST)
        };
        timed.render("grass draw", descriptor, |pass| {
            pass.set_bind_group(scene::GROUP, self.shared.scene.bind_group(EYE), &[]);
            self.meadow.draw(pass)
        })
    }

    pub fn draw_scenery(&self, timed: &mut Timed) {
        let color = wgpu::RenderPassColorAttachment {
            resolve_target: self.film.resolved.as_ref(),
            ..color_attachment(&self.film.color, LoadOp::Load)
        };
        let descriptor = wgpu::RenderPassDescriptor {
            color_attachments: &[Some(color)],
            ..depth_pass(&self.film.depth, LoadOp::Load)
        };
        timed.render("scenery", descriptor, |pass| {
            self.draw_solids(pass, EYE, Output::Color);
            self.backdrop.draw(pass, &self.shared);
            self.air.draw(pass);
        });
    }

    pub fn develop(&self, timed: &mut Timed, target: &wgpu::TextureView) {
        let descriptor = wgpu::RenderPassDescriptor {
            color_attachments: &[Some(color_attachment(target, LoadOp::Clear(Color::BLACK)))],
            ..Default::default()
        };
        timed.render("tone map", descriptor, |pass| {
            pass.set_bind_group(scene::GROUP, self.shared.scene.bind_group(EYE), &[]);
            self.film.develop(pass);
        });
    }

    fn draw_solids(&self, pass: &mut wgpu::RenderPass, view: usize, output: Output) {
        pass.set_bind_group(scene::GROUP, self.shared.scene.bind_group(view), &[]);
        pass.set_bind_group(WIND_GROUP, self.shared.wind.bind_group(), &[]);
        self.fixtures.draw(pass, &self.shared, output);
        self.props.draw(pass, view, output);
        self.ground
            .draw(pass, &self.shared, &self.meadow, view, output);
    }
}

/// All of them the first time, and after that whatever was sculpted.
fn upload_heights(gpu: &Gpu, heights: &mut GpuHeightfield, world: &World) -> Result<()> {
    let origin = world.origin();
    let eye = (world.camera.eye - origin).as_vec3();
    Ok(heights.prepare(&gpu.queue, &world.land.heights, origin, eye)?)
}
