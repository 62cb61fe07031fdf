use benches::{Case, Suite, timed};
use glam::camera::rh::{proj::directx, view};
use glam::{DVec2, DVec3, UVec2, Vec3, Vec4, Vec4Swizzles};
use terrain_hzb::{GpuHeightfield, Heightfield, Placement};
use test_support::Gpu;
use wind_field::{
    Camera, EffectFrame, EffectPipelines, EffectSettings, EffectTarget, EffectView, Effects,
    GpuWind, Ground, Wind,
};

use crate::{FRAME, gusting};

const TARGET: EffectTarget = EffectTarget {
    colour_format: wgpu::TextureFormat::Rgba16Float,
    depth_stencil: None,
    sample_count: 1,
};

pub fn run(suite: &mut Suite) {
    suite.case("effects-start", start);
    let sizes = [
        ("few", 64, 4),
        ("default", 4096, 12),
        ("64-times", 64 * 4096, 64 * 12),
    ];
    for (name, motes, streaks) in sizes {
        let mut settings = EffectSettings::default();
        (settings.pollen.count, settings.streaks.count) = (motes, streaks);
        suite.case(&format!("effects-update/{name}"), |case| {
            update(case, settings)
        });
        suite.case(&format!("effects-draw-1080p/{name}"), |case| {
            draw(case, settings)
        });
    }
}

/// Runs before the others, so that `first_us` is without the driver's cache on a new machine.
fn start(case: &mut Case) {
    let device = &Gpu::full().device;
    case.latency("GpuWind::new", |_| timed(|| GpuWind::new(device)).1);
    let wind = GpuWind::new(device);
    let compile = || EffectPipelines::new(device, &TARGET, &wind, None).expect("a usable target");
    case.latency("EffectPipelines::new", |_| timed(compile).1);
}

fn update(case: &mut Case, settings: EffectSettings) {
    let (gpu, mut scene) = (Gpu::full(), Scene::new(settings));
    case.latency("Effects::new-and-frame", |_| {
        let restart = || {
            let effects = Effects::new(&gpu.device, &scene.pipelines, settings);
            scene.effects = effects.expect("valid settings");
            gpu.run(|encoder| scene.update(encoder));
        };
        timed(restart).1
    });
    case.latency("recording", |_| {
        gpu.run(|encoder| timed(|| scene.update(encoder)).1)
    });
    case.gpu_frames("wind-field", |encoder| scene.update(encoder));
    scene.assert_above_ground();
}

fn draw(case: &mut Case, settings: EffectSettings) {
    let (gpu, mut scene) = (Gpu::full(), Scene::new(settings));
    gpu.run(|encoder| scene.update(encoder));
    let camera = Camera {
        view: view::look_at_mat4(Vec3::new(0.0, 3.0, 5.0), Vec3::Y * 2.0, Vec3::Y),
        projection: directx::perspective_infinite_reverse(1.05, 16.0 / 9.0, 0.1),
        viewport_height: 1080,
        light: Vec3::ONE,
        to_sun: Vec3::NEG_Z,
    };
    let mut view = EffectView::new(&gpu.device, &scene.pipelines);
    view.prepare(&gpu.queue, &camera).expect("a valid camera");
    let picture = gpu.target([1920, 1080], TARGET.colour_format, 1);
    let descriptor = wgpu::RenderPassDescriptor {
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view: &picture.create_view(&Default::default()),
            depth_slice: None,
            resolve_target: None,
            ops: wgpu::Operations {
                load: wgpu::LoadOp::Load,
                store: wgpu::StoreOp::Store,
            },
        })],
        ..Default::default()
    };
    let row = case.gpu_frames("wind-field", |encoder| {
        let mut pass = encoder.begin_render_pass(&descriptor);
        scene.effects.draw(&mut pass, &view);
    });
    let pixels = gpu.read_texture::<u64>(&picture);
    let covered = pixels.iter().filter(|&&pixel| pixel != 0).count();
    assert!(
        covered > 3 * settings.pollen.count as usize,
        "{covered} pixels"
    );
    row.figure("pixels", covered);
}

/// A gust over rolling hills.
struct Scene {
    hills: Heightfield,
    ground: GpuHeightfield,
    wind: Wind,
    gpu_wind: GpuWind,
    pipelines: EffectPipelines,
    effects: Effects,
}

impl Scene {
    fn new(settings: EffectSettings) -> Self {
        let Gpu { device, queue } = Gpu::full();
        let size = UVec2::splat(257);
        let placement = Placement::centred(DVec3::ZERO, size, DVec2::ONE);
        let hills = Heightfield::from_fn(size, placement, |vertex| {
            let from_centre = vertex.as_vec2() - 128.0;
            4.0 * (0.15 * from_centre.x).sin() * (0.11 * from_centre.y).sin()
        });
        let hills = hills.expect("a valid grid");
        let mut ground = GpuHeightfield::new(device, &hills);
        let uploaded = ground.prepare(queue, &hills, DVec3::ZERO, Vec3::ZERO);
        uploaded.expect("the same hills");
        let gpu_wind = GpuWind::new(device);
        let answer = Ground {
            wgsl: &|group| ground.wgsl(group),
            layout: ground.layout(),
        };
        let pipelines = EffectPipelines::new(device, &TARGET, &gpu_wind, Some(answer));
        let pipelines = pipelines.expect("a usable target");
        Self {
            effects: Effects::new(device, &pipelines, settings).expect("valid settings"),
            wind: gusting(0),
            hills,
            ground,
            gpu_wind,
            pipelines,
        }
    }

    fn update(&mut self, encoder: &mut wgpu::CommandEncoder) {
        let queue = &Gpu::full().queue;
        self.wind.advance(FRAME);
        let uploaded = self.gpu_wind.prepare(queue, &self.wind, DVec3::ZERO);
        let frame = EffectFrame {
            wind: &self.wind,
            gpu_wind: &self.gpu_wind,
            ground: Some(self.ground.bind_group()),
            player: DVec3::ZERO,
            origin: DVec3::ZERO,
        };
        let recorded = uploaded.and_then(|()| self.effects.prepare(queue, encoder, &frame));
        recorded.expect("a valid frame");
    }

    fn assert_above_ground(&self) {
        assert_eq!(self.wind.gust_strength(), 1.0, "the gust has ended");
        let motes = Gpu::full().read::<Vec4>(self.effects.pollen_buffer());
        let points = Gpu::full().read::<Vec4>(self.effects.streak_buffer());
        for point in motes.iter().step_by(2).chain(&points) {
            let ground = self.hills.height(point.xz().as_dvec2());
            assert!(f64::from(point.y) > ground.expect("on the map"), "{point}");
        }
    }
}
