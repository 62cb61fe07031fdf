//! Grass, terrain and wind in one frame, as a game would join them.

use std::time::Duration;

use glam::{DVec2, DVec3, UVec2, Vec3, Vec3Swizzles};
use grass::{Answer, Answers, Camera, Frame, Trampler, View, ViewSettings};
use grass_stage::{Stage, Target};
use terrain_hzb::{CullPipelines, GpuCuller, GpuHeightfield, Heightfield, Occluders, Placement};
use test_support::Gpu;
use wind_field::{
    EffectFrame, EffectPipelines, EffectTarget, EffectView, Effects, GpuWind, Ground, Wind,
};

const FRAME: Duration = Duration::from_nanos(16_666_667);
/// Far enough out for an `f32` world position to fail.
pub const CENTRE: DVec3 = DVec3::new(300_000.0, 0.0, -700_000.0);
/// Vertices along a side of the terrain, a metre apart.
pub const SIDE: u32 = 513;
/// Smaller than the terrain, so that a teleport moves it.
const GROUND_WINDOW: u32 = 160;
/// The ground costs more to draw than the grass, and only its pipeline needs exercise.
const FRAMES_PER_GROUND: u32 = 8;

/// What the program changes without telling a library.
#[derive(Clone, Copy, Debug)]
pub struct Controls {
    pub position: DVec2,
    pub yaw: f32,
    pub origin: DVec3,
    pub size: UVec2,
    pub samples: u32,
    pub culling: terrain_hzb::Tier,
    pub tramplers: u32,
}

impl Default for Controls {
    fn default() -> Self {
        Self {
            position: CENTRE.xz(),
            yaw: 0.0,
            origin: CENTRE,
            size: UVec2::new(96, 54),
            samples: 1,
            culling: terrain_hzb::Tier::Depth,
            tramplers: 1,
        }
    }
}

pub struct World {
    pub controls: Controls,
    pub terrain: Heightfield,
    pub wind: Wind,
    pub stage: Stage,
    pub view: View,
    pub effects: Effects,
    pub target: Target,
    ground: GpuHeightfield,
    culler: GpuCuller,
    gpu_wind: GpuWind,
    effect_view: EffectView,
    frame: u32,
}

pub fn hill_height(vertex: UVec2) -> f32 {
    let at = vertex.as_vec2();
    3.0 * (at.y / 9.0).cos() + 2.0 * (at.x / 14.0).sin()
}

impl World {
    pub fn new(gpu: &'static Gpu) -> Self {
        let device = &gpu.device;
        let size = UVec2::splat(SIDE);
        let placement = Placement::centred(CENTRE, size, DVec2::ONE);
        let terrain = Heightfield::from_fn(size, placement, hill_height).unwrap();
        let ground = GpuHeightfield::with_window(device, &terrain, GROUND_WINDOW);
        let culler = GpuCuller::new(&CullPipelines::new(device), Default::default()).unwrap();
        let gpu_wind = GpuWind::new(device);
        let answer = |wgsl, layout| Some(Answer::new(wgsl, layout));
        let answers = Answers {
            ground: answer(ground.wgsl(grass::GROUND_GROUP), ground.layout()),
            wind: answer(gpu_wind.wgsl(grass::WIND_GROUP), gpu_wind.layout()),
            occlusion: answer(culler.wgsl(grass::OCCLUSION_GROUP), culler.layout()),
        };
        let stage = Stage::new(gpu, answers, Default::default());
        let resolved = EffectTarget {
            colour_format: grass_stage::COLOUR,
            depth_stencil: None,
            sample_count: 1,
        };
        let underfoot = Ground {
            wgsl: &|group| ground.wgsl(group),
            layout: ground.layout(),
        };
        let pipelines = EffectPipelines::new(device, &resolved, &gpu_wind, Some(underfoot));
        let pipelines = pipelines.unwrap();
        Self {
            controls: Controls::default(),
            wind: Wind::default(),
            view: View::new(&stage.field, ViewSettings::default()).unwrap(),
            effects: Effects::new(device, &pipelines, Default::default()).unwrap(),
            effect_view: EffectView::new(device, &pipelines),
            target: Target::new(
                gpu,
                &grass_stage::camera(Vec3::Y, 0.0, 0.0, 60.0, [1, 1]),
                1,
            ),
            terrain,
            stage,
            ground,
            culler,
            gpu_wind,
            frame: 0,
        }
    }

    pub fn on_ground(&self, position: DVec2) -> DVec3 {
        let height = self.terrain.height(position).unwrap_or_default();
        position.extend(height).xzy()
    }

    fn tramplers(&self) -> Vec<Trampler> {
        let place = |index: u32, frame: f64| {
            let orbit = DVec2::from_angle(frame * 0.05 + f64::from(index));
            self.on_ground(self.controls.position + orbit * f64::from(2 + index % 16))
        };
        let frame = f64::from(self.frame);
        let sphere = |index| Trampler::sphere(place(index, frame - 1.0), place(index, frame), 0.4);
        (0..self.controls.tramplers).map(sphere).collect()
    }

    /// Records and submits the next frame, without waiting for it.
    pub fn submit_frame(&mut self) -> wgpu::SubmissionIndex {
        let gpu = self.stage.gpu;
        let (queue, controls) = (&gpu.queue, self.controls);
        let origin = controls.origin;
        let player = self.on_ground(controls.position);
        let eye = (player - origin).as_vec3() + Vec3::Y * 1.7;
        let size = controls.size.max(UVec2::ONE);
        let mut camera = grass_stage::camera(eye, controls.yaw, -15.0, 60.0, size);
        camera.size = controls.size;
        let depth = &self.target.depth;
        let shape = (
            UVec2::new(depth.width(), depth.height()),
            depth.sample_count(),
        );
        if shape != (size, controls.samples) {
            self.target = Target::new(gpu, &camera, controls.samples);
        }
        self.frame += 1;
        self.wind.advance(FRAME);
        self.wind.track_player(player);
        self.gpu_wind.prepare(queue, &self.wind, origin).unwrap();
        let uploaded = self.ground.prepare(queue, &self.terrain, origin, eye);
        uploaded.unwrap();

        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        self.record_grass(&mut encoder, &camera);
        self.record_effects(&mut encoder, &camera, player);
        queue.submit([encoder.finish()])
    }

    fn record_grass(&mut self, encoder: &mut wgpu::CommandEncoder, camera: &Camera) {
        let (queue, origin) = (&self.stage.gpu.queue, self.controls.origin);
        // Nothing stands in front of the grass but the ground, which the horizon covers.
        drop(self.target.begin(encoder));
        let view = terrain_hzb::View {
            tier: self.controls.culling,
            ..terrain_hzb::View::new(camera.view, camera.projection)
        };
        let occluders = Occluders {
            terrain: Some((&self.terrain, &self.ground)),
            depth: Some((&self.target.depth).into()),
        };
        let culled = self
            .culler
            .prepare(queue, encoder, origin, &view, occluders);
        culled.unwrap();
        let frame = Frame {
            time: self.wind.time().as_secs_f64(),
            origin,
            tramplers: &self.tramplers(),
            ground: Some(self.ground.bind_group()),
            wind: Some(self.gpu_wind.bind_group()),
            ..Frame::default()
        };
        self.stage.record_advance(encoder, &frame);
        let camera = Camera {
            occlusion: Some(self.culler.bind_group()),
            ..*camera
        };
        let prepared = self.view.prepare(encoder, &self.stage.field, &camera);
        prepared.unwrap();
        let pipeline = self.stage.pipeline(&self.target);
        let mut pass = self.target.resume(encoder);
        self.view.draw(&mut pass, &pipeline).unwrap();
        if self.frame.is_multiple_of(FRAMES_PER_GROUND) {
            self.stage.draw_turf(&mut pass, &self.view, &self.target);
        }
    }

    fn record_effects(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        camera: &Camera,
        player: DVec3,
    ) {
        let queue = &self.stage.gpu.queue;
        let frame = EffectFrame {
            wind: &self.wind,
            gpu_wind: &self.gpu_wind,
            ground: Some(self.ground.bind_group()),
            player,
            origin: self.controls.origin,
        };
        self.effects.prepare(queue, encoder, &frame).unwrap();
        let camera = wind_field::Camera {
            view: camera.view,
            projection: camera.projection,
            viewport_height: self.target.colour.height(),
            light: Vec3::ONE,
            to_sun: Vec3::Y,
        };
        self.effect_view.prepare(queue, &camera).unwrap();
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &self.target.colour.create_view(&Default::default()),
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations {
                    load: wgpu::LoadOp::Load,
                    store: wgpu::StoreOp::Store,
                },
            })],
            ..Default::default()
        });
        self.effects.draw(&mut pass, &self.effect_view);
    }
}
