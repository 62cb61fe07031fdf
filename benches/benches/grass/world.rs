//! A scene set up on the GPU, and moved on one frame at a time.

use std::time::Duration;

use glam::{DVec2, DVec3, UVec2, Vec3, Vec3Swizzles};
use grass::{Answer, Answers, Camera, Frame, Raster, Trampler, View, ViewSettings};
use grass_stage::{Stage, Target};
use terrain_hzb::{
    CullPipelines, GpuCuller, GpuHeightfield, Heightfield, Occluders, Placement, Tier,
};
use test_support::Gpu;
use wgpu::CommandEncoder;
use wind_field::{GpuWind, Wind};

use crate::cases::Scene;

const FRAME: Duration = Duration::from_nanos(16_666_667);
/// Metres a frame: a walk.
const STRIDE: f32 = 0.025;
/// The walk starts again after this many frames, so that fast variants do not leave the valley.
const WALK_FRAMES: u32 = 120;

struct Hills {
    field: Heightfield,
    ground: GpuHeightfield,
    culler: GpuCuller,
}

impl Hills {
    /// The camera stands at the bottom of a valley, about 14 m from the crests ahead.
    fn new(gpu: &Gpu) -> Self {
        let size = UVec2::splat(513);
        let placement = Placement::centred(DVec3::ZERO, size, DVec2::ONE);
        let field = Heightfield::from_fn(size, placement, |vertex| {
            let at = vertex.as_vec2() - 256.0;
            let ridges = 1.0 - (at.y / 4.5 + 0.6 * (at.x / 23.0).sin()).cos();
            1.6 * ridges + 0.6 * (1.0 - (at.x / 14.0).cos())
        });
        let field = field.expect("the hills are in range");
        let culler = GpuCuller::new(&CullPipelines::new(&gpu.device), Default::default());
        Self {
            ground: GpuHeightfield::new(&gpu.device, &field),
            culler: culler.expect("the default pyramid fits"),
            field,
        }
    }
}

pub struct World {
    pub scene: Scene,
    pub stage: Stage,
    /// Never grows a blade. It places the ground, and gives the rival the uniforms that we shade with.
    pub outline: View,
    /// The same with the rival's range, so that the turf takes over where its square ends.
    pub rival_turf: View,
    wind: Wind,
    gpu_wind: GpuWind,
    hills: Option<Hills>,
    frame: u32,
}

impl World {
    pub fn new(gpu: &'static Gpu, scene: &Scene) -> Self {
        let gpu_wind = GpuWind::new(&gpu.device);
        let hills = scene.has_hills.then(|| Hills::new(gpu));
        let answers = Answers {
            ground: hills.as_ref().map(|Hills { ground, .. }| {
                Answer::new(ground.wgsl(grass::GROUND_GROUP), ground.layout())
            }),
            wind: Some(Answer::new(
                gpu_wind.wgsl(grass::WIND_GROUP),
                gpu_wind.layout(),
            )),
            occlusion: hills.as_ref().map(|Hills { culler, .. }| {
                Answer::new(culler.wgsl(grass::OCCLUSION_GROUP), culler.layout())
            }),
        };
        let stage = Stage::new(gpu, answers, scene.settings.clone());
        let outline = |range| {
            let mut settings = ViewSettings {
                raster: Raster::Hardware,
                stats: false,
                ..scene.view
            };
            settings.quality.range = range;
            View::new(&stage.field, settings).expect("the scene is in range")
        };
        let mut world = Self {
            outline: outline(scene.view.quality.range),
            rival_turf: outline(scene.rival_side.map_or(1.0, |side| side as f32 / 2.0)),
            scene: scene.clone(),
            wind: Wind::new(Default::default()).expect("the default wind is in range"),
            stage,
            gpu_wind,
            hills,
            frame: 0,
        };
        // One whole frame leaves the fit that the turf reads.
        world.step();
        let camera = world.camera();
        world.stage.look(&mut world.outline, &camera);
        world.stage.look(&mut world.rival_turf, &camera);
        world
    }

    pub fn gpu(&self) -> &'static Gpu {
        self.stage.gpu
    }

    /// Goes back to the start of the walk and of the wind.
    pub fn rewind(&mut self) {
        self.wind = Wind::new(Default::default()).expect("the default wind is in range");
        self.frame = 0;
    }

    pub fn camera(&self) -> Camera<'static> {
        let scene = &self.scene;
        let mut eye = scene.eye + Vec3::NEG_Z * STRIDE * (self.frame % WALK_FRAMES) as f32;
        let ground = self
            .hills
            .as_ref()
            .and_then(|hills| hills.field.height(eye.xz().as_dvec2()));
        eye.y += ground.unwrap_or_default() as f32;
        grass_stage::camera(eye, 0.0, scene.pitch, scene.fov, scene.size)
    }

    fn tramplers(&self) -> Vec<Trampler> {
        let place = |index: usize, frame: f64| {
            let home = DVec3::new(
                (index % 16) as f64 * 2.0 - 15.0,
                0.4,
                -2.0 - (index / 16) as f64 * 2.0,
            );
            home + DVec2::from_angle(frame * 0.05 + index as f64)
                .extend(0.0)
                .xzy()
        };
        let frame = f64::from(self.frame);
        let sphere = |index| Trampler::sphere(place(index, frame - 1.0), place(index, frame), 0.4);
        (0..self.scene.tramplers).map(sphere).collect()
    }

    /// The host's side of a new frame, which is not grass's work.
    pub fn next_frame(&mut self) {
        let queue = &self.gpu().queue;
        self.frame += 1;
        self.wind.advance(FRAME);
        self.gpu_wind
            .prepare(queue, &self.wind, DVec3::ZERO)
            .expect("the origin is in range");
        if let Some(Hills { field, ground, .. }) = &mut self.hills {
            ground
                .prepare(queue, field, DVec3::ZERO, Vec3::ZERO)
                .expect("the field has not changed");
        }
    }

    pub fn record_field(&mut self, encoder: &mut CommandEncoder) {
        let frame = Frame {
            time: (FRAME * self.frame).as_secs_f64(),
            tramplers: &self.tramplers(),
            focus: Some(DVec3::ZERO),
            ground: self.hills.as_ref().map(|hills| hills.ground.bind_group()),
            wind: Some(self.gpu_wind.bind_group()),
            ..Frame::default()
        };
        self.stage.record_advance(encoder, &frame);
    }

    /// Moves the field and the outlines on to the next frame, untimed.
    pub fn step(&mut self) {
        self.next_frame();
        let camera = self.camera();
        self.gpu().run(|encoder| {
            self.record_field(encoder);
            for view in [&mut self.outline, &mut self.rival_turf] {
                let prepared =
                    view.prepare_in_stages(encoder, &self.stage.field, &camera, |_, _, _| {});
                prepared.expect("the camera is usable");
            }
        });
    }

    /// Clears the target. Hills leave their depth in it, which spares every variant what they hide.
    pub fn clear(&mut self, target: &Target) {
        if self.hills.is_some() {
            self.stage.lay_ground(&self.outline, target);
        } else {
            self.gpu().run(|encoder| drop(target.begin(encoder)));
        }
    }

    /// Builds the horizon, if there are hills, and returns the camera with it.
    pub fn record_occlusion<'a>(
        &mut self,
        encoder: &mut CommandEncoder,
        camera: &Camera<'a>,
    ) -> Option<wgpu::BindGroup> {
        let Hills {
            field,
            ground,
            culler,
        } = self.hills.as_mut()?;
        let view = terrain_hzb::View {
            tier: Tier::Horizon,
            range: self.scene.view.quality.range,
            ..terrain_hzb::View::new(camera.view, camera.projection)
        };
        let occluders = Occluders {
            terrain: Some((field, ground)),
            depth: None,
        };
        culler
            .prepare(
                &self.stage.gpu.queue,
                encoder,
                DVec3::ZERO,
                &view,
                occluders,
            )
            .expect("the view is usable");
        Some(culler.bind_group().clone())
    }
}
