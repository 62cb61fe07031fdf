use glam::camera::rh::proj::directx;
use glam::{Mat4, Vec4, Vec4Swizzles};
use test_support::{Gpu, Picture};
use wgpu::CompareFunction::{Greater, Less};
use wgpu::TextureFormat;
use wind_field::{
    Camera, EffectPipelines, EffectSettings, EffectTarget, EffectView, GpuWind, Ground, WindError,
};

use crate::scene::*;
use crate::shader::map_on_gpu;
use crate::*;

fn from_the_side() -> Camera {
    camera(Vec3::new(4.0, 2.5, 12.0), Vec3::new(4.0, 2.0, 0.0))
}

fn mid_gust(scene: Scene) -> Scene {
    let mut scene = scene.guided_east();
    scene.play(2.0, 10.0);
    scene
}

fn lit_pixels(texture: &wgpu::Texture) -> usize {
    let picture = Picture::from_texture(Gpu::baseline(), texture);
    picture.pixels.iter().filter(|pixel| pixel[1] > 20).count()
}

#[test]
fn every_kind_of_pass_shows_the_same_picture_and_hides_it_behind_depth() {
    let picture = |texture| Picture::from_texture(Gpu::baseline(), &texture);
    let reference = picture(mid_gust(Scene::flat()).render(&from_the_side(), 1.0));
    let reversed = directx::perspective_infinite_reverse(1.0, 16.0 / 9.0, 0.1);
    let standard = from_the_side().projection;
    for (compare, projection, far, samples) in [
        (Greater, reversed, 0.0, 1),
        (Greater, reversed, 0.0, 4),
        (Less, standard, 1.0, 4),
    ] {
        let target = target(TextureFormat::Rgba8UnormSrgb, compare, samples);
        let scene = mid_gust(Scene::new(target, false, EffectSettings::default()));
        let camera = Camera {
            projection,
            ..from_the_side()
        };
        let drawn = scene.render(&camera, far);
        assert!(lit_pixels(&drawn) > 1000);
        assert!(picture(drawn).flip(&reference) < 0.005);
        assert_eq!(lit_pixels(&scene.render(&camera, 1.0 - far)), 0);
    }
}

#[test]
fn each_effect_shows_alone_in_any_projection_and_is_dark_at_night() {
    let overhead = directx::orthographic(-8.0, 8.0, -4.5, 4.5, 0.1, 100.0);
    for (pollen, streaks) in [(4096, 0), (0, 12), (0, 0)] {
        let mut settings = EffectSettings::default();
        (settings.pollen.count, settings.streaks.count) = (pollen, streaks);
        let (scene, mut camera) = (mid_gust(Scene::plain(false, settings)), from_the_side());
        for projection in [camera.projection, overhead] {
            camera.projection = projection;
            let lit = lit_pixels(&scene.render(&camera, 1.0));
            assert_eq!(lit > 300, pollen + streaks > 0, "{lit}");
        }
        camera.light = Vec3::ZERO;
        assert_eq!(lit_pixels(&scene.render(&camera, 1.0)), 0);
    }
}

#[test]
fn streaks_seen_end_on_or_from_inside_stay_small_and_finite() {
    // Half floats that are not negative sort as their bits do, with infinity and NaN above these.
    const HALF: u16 = 0x3800;
    const FOUR: u16 = 0x4400;
    let mut settings = EffectSettings::default();
    settings.pollen.count = 0;
    for sway in [0.0, 0.6] {
        settings.streaks.sway = sway;
        let target = target(TextureFormat::Rgba16Float, Less, 4);
        let scene = mid_gust(Scene::new(target, false, settings));
        for streak in scene.streaks() {
            let (point, next) = (streak[12].xyz(), streak[11].xyz());
            for back in [0.0, 15.0] {
                let drawn = scene.render(&camera(point - back * (next - point), next), 1.0);
                let pixels = Gpu::baseline().read_texture::<[u16; 4]>(&drawn);
                assert!(pixels.as_flattened().iter().all(|&bits| bits < FOUR));
                assert!(pixels.iter().filter(|pixel| pixel[3] > HALF).count() < 600);
            }
        }
    }
}

#[test]
fn a_strip_widens_at_a_bend_to_keep_its_width() {
    let source = include_str!("../../shaders/ribbon.wgsl").to_owned()
        + "@compute @workgroup_size(1) fn main(@builtin(workgroup_id) id: vec3u) {
            let edge = ribbon_edge(vec3f(1, 0, 0), items[id.x].xyz, vec3f(0, 0, -1));
            items[id.x] = vec4f(edge.offset, edge.opacity);
        }";
    let bends = [0.0_f32, 30.0, -90.0, 119.0].map(|degrees| degrees.to_radians().sin_cos());
    let bends = bends.map(|(sine, cosine)| Vec4::new(cosine, sine, 0.0, 0.0));
    for (after, edge) in bends.iter().zip(map_on_gpu(&source, &bends, None)) {
        let widths = [Vec3::X, after.xyz()].map(|segment| segment.cross(edge.xyz()).length());
        assert_near(Vec3::new(widths[0], widths[1], edge.w), Vec3::ONE, 1e-4);
    }
    let doubled_back_end_on_and_empty = [Vec4::NEG_X, Vec4::NEG_Z, Vec4::ZERO];
    for edge in map_on_gpu(&source, &doubled_back_end_on_and_empty, None) {
        assert!(edge.xyz().length() <= 2.001 && edge.w == 0.0, "{edge}");
    }
}

fn refusal(gpu: &Gpu, target: &EffectTarget, ground: Option<Ground>) -> String {
    let result = EffectPipelines::new(&gpu.device, target, &GpuWind::new(&gpu.device), ground);
    match result.unwrap_err() {
        WindError::Pipeline(message) => message,
        other => panic!("{other}"),
    }
}

#[test]
fn an_unusable_pass_is_named_whatever_the_devices_features() {
    let features = wgpu::Features::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES;
    let adapter_specific = Gpu::new(features, Default::default());
    let mut wrong_depth = target(TextureFormat::Bgra8Unorm, Less, 1);
    wrong_depth.depth_stencil.as_mut().unwrap().format = TextureFormat::R32Float;
    for (target, cause) in [
        (target(TextureFormat::Rgba8Uint, Less, 1), "not blendable"),
        (target(TextureFormat::Bgra8Unorm, Less, 3), "count 3"),
        (wrong_depth, "R32Float"),
    ] {
        for gpu in [Gpu::baseline(), &adapter_specific] {
            let message = refusal(gpu, &target, None);
            assert!(message.contains(cause), "{message}");
        }
    }
}

#[test]
fn a_mistake_in_the_ground_is_reported_at_its_own_line() {
    let gpu = Gpu::baseline();
    let ground = Ground {
        wgsl: &|_| "fn ground_height(xz: vec2f) -> f32 {\n    return hieght;\n}".into(),
        layout: &gpu.storage_layout(wgpu::ShaderStages::COMPUTE, 1),
    };
    let message = refusal(
        gpu,
        &target(TextureFormat::Bgra8Unorm, Less, 1),
        Some(ground),
    );
    assert!(
        message.contains("hieght") && message.contains(":2:"),
        "{message}"
    );
}

#[test]
fn an_unusable_camera_is_named() {
    let gpu = Gpu::baseline();
    let mut view = EffectView::new(&gpu.device, &Scene::flat().pipelines);
    for projection in [Mat4::NAN, Mat4::ZERO] {
        let camera = Camera {
            projection,
            ..from_the_side()
        };
        let error = view.prepare(&gpu.queue, &camera).unwrap_err();
        assert!(error.to_string().starts_with("`projection"));
    }
}
