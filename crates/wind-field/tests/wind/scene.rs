use glam::camera::rh::{proj::directx, view};
use glam::{Vec2, Vec3Swizzles, Vec4};
use test_support::Gpu;
use wgpu::{CompareFunction, TextureFormat};
use wind_field::{
    Camera, EffectFrame, EffectPipelines, EffectSettings, EffectTarget, EffectView, Effects,
    GpuWind, Ground, STREAK_POINTS,
};

use crate::*;

pub const EAST: DVec3 = DVec3::new(500.0, 0.0, 0.0);

/// Slopes of up to 60 degrees, and a cliff of 6 m across the way east.
pub fn hill_height(xz: Vec2) -> f32 {
    3.0 * (0.5 * xz.x).sin() * (0.3 * xz.y).cos() + if xz.x > 9.0 { 6.0 } else { 0.0 }
}

fn hills_wgsl(_group: u32) -> String {
    "fn ground_height(xz: vec2f) -> f32 {
        return 3.0 * sin(0.5 * xz.x) * cos(0.3 * xz.y) + select(0.0, 6.0, xz.x > 9.0);
    }"
    .into()
}

pub fn target(
    colour_format: TextureFormat,
    compare: CompareFunction,
    samples: u32,
) -> EffectTarget {
    EffectTarget {
        colour_format,
        depth_stencil: Some(wgpu::DepthStencilState {
            format: TextureFormat::Depth32Float,
            depth_write_enabled: Some(true),
            depth_compare: Some(compare),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        sample_count: samples,
    }
}

pub fn camera(eye: Vec3, at: Vec3) -> Camera {
    Camera {
        view: view::look_at_mat4(eye, at, Vec3::Y),
        projection: directx::perspective(1.0, 16.0 / 9.0, 0.1, 500.0),
        viewport_height: 180,
        light: Vec3::ONE,
        to_sun: Vec3::ZERO,
    }
}

pub struct Mote {
    pub position: Vec3,
    pub scale: f32,
}

pub struct Scene {
    pub wind: Wind,
    pub effects: Effects,
    pub player: DVec3,
    pub origin: DVec3,
    pub gpu_wind: GpuWind,
    pub pipelines: EffectPipelines,
    target: EffectTarget,
    ground: Option<wgpu::BindGroup>,
}

impl Scene {
    pub fn flat() -> Self {
        Self::plain(false, EffectSettings::default())
    }

    pub fn plain(hilly: bool, settings: EffectSettings) -> Self {
        let target = target(TextureFormat::Rgba8UnormSrgb, CompareFunction::Less, 1);
        Self::new(target, hilly, settings)
    }

    pub fn new(target: EffectTarget, hilly: bool, settings: EffectSettings) -> Self {
        let device = &Gpu::baseline().device;
        let layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
            label: None,
            entries: &[],
        });
        let bind_group = device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &layout,
            entries: &[],
        });
        let ground = hilly.then_some(Ground {
            wgsl: &hills_wgsl,
            layout: &layout,
        });
        let gpu_wind = GpuWind::new(device);
        let pipelines = EffectPipelines::new(device, &target, &gpu_wind, ground).unwrap();
        let mut scene = Self {
            wind: Wind::default(),
            effects: Effects::new(device, &pipelines, settings).unwrap(),
            player: DVec3::ZERO,
            origin: DVec3::ZERO,
            gpu_wind,
            pipelines,
            target,
            ground: hilly.then_some(bind_group),
        };
        scene.step(Duration::ZERO);
        scene
    }

    pub fn guided_east(mut self) -> Self {
        self.wind.guide(self.player, EAST).unwrap();
        self
    }

    pub fn step(&mut self, delta: Duration) {
        let gpu = Gpu::baseline();
        self.wind.advance(delta);
        let (wind, origin) = (&self.wind, self.origin);
        self.gpu_wind.prepare(&gpu.queue, wind, origin).unwrap();
        let frame = EffectFrame {
            wind,
            gpu_wind: &self.gpu_wind,
            ground: self.ground.as_ref(),
            player: self.player,
            origin,
        };
        let prepared = gpu.run(|encoder| self.effects.prepare(&gpu.queue, encoder, &frame));
        prepared.unwrap();
    }

    pub fn play(&mut self, duration: f64, rate: f64) {
        for _ in 0..(duration * rate).round() as u32 {
            self.step(seconds(1.0 / rate));
        }
    }

    pub fn motes(&self) -> Vec<Mote> {
        let motes = Gpu::baseline().read::<[Vec4; 2]>(self.effects.pollen_buffer());
        let motes = motes.into_iter().map(|[place, _]| Mote {
            position: place.truncate(),
            scale: place.w,
        });
        motes.collect()
    }

    /// How many motes are within `radius` of the player, seen from above, and show.
    pub fn showing_within(&self, radius: f32) -> usize {
        let player = (self.player - self.origin).as_vec3();
        let near = |mote: &&Mote| (mote.position - player).xz().length() < radius;
        let motes = self.motes();
        motes
            .iter()
            .filter(near)
            .filter(|it| it.scale > 0.0)
            .count()
    }

    pub fn streaks(&self) -> Vec<[Vec4; STREAK_POINTS as usize]> {
        Gpu::baseline().read(self.effects.streak_buffer())
    }

    /// Draws over black, with the depth buffer cleared to `depth`.
    pub fn render(&self, camera: &Camera, depth: f32) -> wgpu::Texture {
        let gpu = Gpu::baseline();
        let mut view = EffectView::new(&gpu.device, &self.pipelines);
        view.prepare(&gpu.queue, camera).unwrap();
        let size = [camera.viewport_height * 16 / 9, camera.viewport_height];
        let (format, samples) = (self.target.colour_format, self.target.sample_count);
        let attachment = |format| {
            gpu.target(size, format, samples)
                .create_view(&Default::default())
        };
        let picture = gpu.target(size, format, 1);
        let resolved = picture.create_view(&Default::default());
        let multisampled = (samples > 1).then(|| attachment(format));
        let descriptor = wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: multisampled.as_ref().unwrap_or(&resolved),
                depth_slice: None,
                resolve_target: multisampled.as_ref().and(Some(&resolved)),
                ops: Default::default(),
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &attachment(TextureFormat::Depth32Float),
                depth_ops: Some(wgpu::Operations {
                    load: wgpu::LoadOp::Clear(depth),
                    store: wgpu::StoreOp::Discard,
                }),
                stencil_ops: None,
            }),
            ..Default::default()
        };
        gpu.run(|encoder| {
            let mut pass = encoder.begin_render_pass(&descriptor);
            self.effects.draw(&mut pass, &view);
        });
        picture
    }
}
