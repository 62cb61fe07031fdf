//! Two views of one field in one pass: a player at the edge of a crop circle, and an orthographic
//! map of it. Each has its own `View` and viewport. Writes `split_screen.png`.

#[allow(unused, reason = "each example uses a part")]
mod host;

use glam::camera::rh::{proj::directx, view::look_at_mat4};
use glam::{DVec2, DVec3, UVec2, Vec3};
use grass::{
    Answers, Camera, Field, Frame, Grass, Lighting, Pipeline, Preset, Trampler, View, ViewSettings,
};
use host::{Host, Picture, Result, SCENE_WGSL, Scene, Sky, Target};

const LAND: &str = "
@fragment
fn land_fragment(point: Point) -> @location(0) vec4f {
    let turf = grass_turf(point.position, UP, grass_breeze(point.position, 0.0));
    let colour = mix(matte(SOIL, UP, 1.0), grass_light(turf.surface, 1.0), turf.amount);
    return vec4f(haze(colour, point.position), 1.0);
}";

fn main() -> Result {
    let cameras = cameras(host::SIZE / UVec2::new(2, 1));
    render(&Host::new()?, &cameras)?.save("split_screen.png")
}

fn cameras(size: UVec2) -> [Camera<'static>; 2] {
    let player = host::look(Vec3::new(0.0, 4.2, 10.0), Vec3::new(0.0, 1.0, 0.0), size);
    let half = size.as_vec2() / size.x as f32 * 7.0;
    let map = Camera::new(
        look_at_mat4(Vec3::Y * 30.0, Vec3::ZERO, Vec3::NEG_Z),
        directx::orthographic(-half.x, half.x, -half.y, half.y, 60.0, 0.0),
        size,
    );
    [player, map]
}

/// A spiral, trodden all at once.
fn crop_circle() -> Vec<Trampler> {
    let point = |step: u32| {
        let angle = f64::from(step) * 0.15;
        let xz = DVec2::from_angle(angle) * angle * 0.38;
        DVec3::new(xz.x, 0.2, xz.y)
    };
    let stride = |step| Trampler::sphere(point(step), point(step + 1), 0.55);
    (0..96).map(stride).collect()
}

/// The cameras' pictures, side by side.
fn render(host: &Host, cameras: &[Camera]) -> Result<Picture> {
    let grass = Grass::new(&host.device, &host.queue, Answers::default())?;
    let mut field = Field::new(&grass, Preset::Wheat.settings())?;
    let blades = Pipeline::new(&grass, &Target::pass())?;
    let view_settings = ViewSettings {
        samples: host::SAMPLES,
        ..ViewSettings::default()
    };

    // The field moves on once, however many views it has.
    let mut encoder = host.encoder();
    let frame = Frame {
        tramplers: &crop_circle(),
        lighting: Lighting {
            sun_direction: Vec3::new(-0.8, 0.5, -0.1),
            sun_colour: Vec3::new(1.9, 1.55, 1.05),
            ..Lighting::default()
        },
        ..Frame::default()
    };
    field.prepare(&mut encoder, &frame)?;
    let mut views = Vec::new();
    for camera in cameras {
        let mut view = View::new(&field, view_settings)?;
        view.prepare(&mut encoder, &field, camera)?;
        views.push((view, Scene::bind(host, camera, &frame.lighting)));
    }

    let (_, scene) = &views[0];
    let wgsl = grass::wgsl::turf(0) + SCENE_WGSL + LAND;
    let groups = [grass.turf_layout(), &scene.layout];
    let entries = ["plain_vertex", "land_fragment"];
    let land = host.pipeline(&wgsl, &entries, &groups, &Target::pass());
    let sky = Sky::new(host, scene);

    let size = cameras[0].size;
    let target = Target::new(host, size * UVec2::new(cameras.len() as u32, 1));
    let mut pass = target.begin(&mut encoder);
    for (index, (view, scene)) in views.iter().enumerate() {
        let [width, height] = size.as_vec2().to_array();
        pass.set_viewport(index as f32 * width, 0.0, width, height, 0.0, 1.0);
        view.draw(&mut pass, &blades)?;
        pass.set_pipeline(&land);
        pass.set_bind_group(0, view.turf_bind_group(), &[]);
        pass.set_bind_group(1, &scene.group, &[]);
        pass.draw(0..6, 0..1);
        sky.draw(&mut pass, scene);
    }
    drop(pass);
    target.finish(host, encoder)
}

#[test]
fn each_half_is_what_its_camera_sees_alone() -> Result {
    let host = Host::new()?;
    let size = UVec2::splat(256);
    let cameras = cameras(size);
    let both = render(&host, &cameras)?;
    for (left, camera) in [0, size.x].into_iter().zip(cameras) {
        let alone = render(&host, &[camera])?;
        let wheat = alone.patch(&camera, Vec3::new(0.0, 0.8, 4.8));
        assert!(wheat.has_blades(), "{wheat:?}");
        let difference = |pixel| alone.colour(pixel) - both.colour(pixel + UVec2::X * left);
        let total: f32 = alone.pixels().map(|pixel| difference(pixel).length()).sum();
        let mean = total / alone.texels.len() as f32;
        assert!(mean < 0.5, "the half at {left} differs by {mean}");
    }
    Ok(())
}
