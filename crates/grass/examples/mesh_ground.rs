//! Grass on a triangle mesh: a small planet, with a ball that rolls round it and leaves a trail.
//! Writes `mesh_ground.png`.

#[allow(unused, reason = "each example uses a part")]
mod host;

use std::f32::consts::{PI, TAU};

use glam::{Quat, UVec2, Vec3, Vec4};
use grass::{
    Answers, Camera, Field, Frame, Grass, Lighting, Mesh, Pipeline, Settings, Trampler, View,
    ViewSettings,
};
use host::{Host, Picture, Result, SCENE_WGSL, Scene, Target};

const PLANET_RADIUS: f32 = 4.0;
const BALL_RADIUS: f32 = 0.6;
const FRAME_TIME: f32 = 1.0 / 30.0;
const FRAMES: u32 = 60;

fn main() -> Result {
    render(&Host::new()?, host::SIZE, true)?.save("mesh_ground.png")
}

fn camera(size: UVec2) -> Camera<'static> {
    host::look(Vec3::Z * 12.5, Vec3::ZERO, size)
}

/// Points on the unit sphere, and triangles that run anticlockwise seen from outside.
fn sphere() -> (Vec<Vec3>, Vec<[u32; 3]>) {
    const STEPS: u32 = 48;
    const ROW: u32 = STEPS + 1;
    let point = |index: u32| {
        let turn = UVec2::new(index % ROW, index / ROW).as_vec2() / STEPS as f32;
        Quat::from_rotation_y(TAU * turn.x) * Quat::from_rotation_x(PI * turn.y) * Vec3::Y
    };
    let corners = (0..ROW * STEPS).filter(|index| index % ROW < STEPS);
    let quads = corners.flat_map(|at| [[at, at + ROW, at + 1], [at + 1, at + ROW, at + ROW + 1]]);
    ((0..ROW * ROW).map(point).collect(), quads.collect())
}

/// The ball's centre, on a winding way up the side that faces the camera.
fn ball(frame: u32) -> Vec3 {
    let along = frame as f32 / FRAMES as f32;
    let latitude = 1.15 * along - 0.55 + 0.14 * (8.0 * along).sin();
    let turn = Quat::from_rotation_y(1.75 * along - 1.15) * Quat::from_rotation_x(-latitude);
    turn * Vec3::Z * (PLANET_RADIUS + BALL_RADIUS)
}

/// Only a heavy ball tramples.
fn render(host: &Host, size: UVec2, is_heavy: bool) -> Result<Picture> {
    let (normals, triangles) = sphere();
    let positions: Vec<_> = normals.iter().map(|point| point * PLANET_RADIUS).collect();
    let grass = Grass::new(&host.device, &host.queue, Answers::default())?;
    let mut field = Field::new(&grass, Settings::default())?;
    field.set_mesh(Some(&Mesh {
        positions: &positions,
        normals: &normals,
        triangles: &triangles,
        // Without one, grass grows upwards, as on a floating island.
        centre_of_gravity: Some(Vec3::ZERO),
        ..Mesh::default()
    }))?;
    let view_settings = ViewSettings {
        samples: host::SAMPLES,
        ..ViewSettings::default()
    };
    let mut view = View::new(&field, view_settings)?;
    let blades = Pipeline::new(&grass, &Target::pass())?;

    // The trail belongs to the field, so it is left whether or not a view looks.
    let lighting = Lighting {
        sun_direction: Vec3::new(-0.6, 0.6, 0.55),
        ..Lighting::default()
    };
    for frame in 0..=FRAMES {
        let [before, now] = [frame.saturating_sub(1), frame].map(|frame| ball(frame).as_dvec3());
        let ball = is_heavy.then(|| Trampler::sphere(before, now, BALL_RADIUS));
        let frame = Frame {
            time: (frame as f32 * FRAME_TIME).into(),
            lighting,
            tramplers: ball.as_slice(),
            ..Frame::default()
        };
        let mut encoder = host.encoder();
        field.prepare(&mut encoder, &frame)?;
        host.queue.submit([encoder.finish()]);
    }

    // `Spheres` in the shader: the planet, the ball, then the corners of every triangle.
    let corners = triangles.as_flattened().iter();
    let mut spheres = vec![Vec4::W * PLANET_RADIUS, ball(FRAMES).extend(BALL_RADIUS)];
    spheres.extend(corners.map(|&index| normals[index as usize].extend(0.0)));
    let read_only = wgpu::BufferBindingType::Storage { read_only: true };
    let spheres = host.bind_buffer(read_only, bytemuck::cast_slice(&spheres));
    let camera = camera(size);
    let scene = Scene::bind(host, &camera, &lighting);
    let wgsl = grass::wgsl::turf(0) + SCENE_WGSL + include_str!("shaders/mesh_ground.wgsl");
    let groups = [grass.turf_layout(), &scene.layout, &spheres.layout];

    let (target, mut encoder) = (Target::new(host, size), host.encoder());
    view.prepare(&mut encoder, &field, &camera)?;
    let mut pass = target.begin(&mut encoder);
    view.draw(&mut pass, &blades)?;
    pass.set_bind_group(0, view.turf_bind_group(), &[]);
    pass.set_bind_group(1, &scene.group, &[]);
    pass.set_bind_group(2, &spheres.group, &[]);
    let corners = 3 * triangles.len() as u32;
    for (entries, vertices, instances) in [
        (["sphere_vertex", "planet_fragment"], corners, 0..1),
        (["sphere_vertex", "ball_fragment"], corners, 1..2),
        (["screen_vertex", "space_fragment"], 3, 0..1),
    ] {
        pass.set_pipeline(&host.pipeline(&wgsl, &entries, &groups, &Target::pass()));
        pass.draw(0..vertices, instances);
    }
    drop(pass);
    target.finish(host, encoder)
}

#[test]
fn grass_grows_all_round_and_lies_down_behind_the_ball() -> Result {
    let host = Host::new()?;
    let camera = camera(host::TEST_SIZE);
    let standing = render(&host, camera.size, false)?;
    for outwards in [Vec3::X, Vec3::Y, Vec3::NEG_X, Vec3::NEG_Y] {
        // Beyond the bare planet's outline.
        let rim = standing.patch(&camera, outwards * (PLANET_RADIUS + 0.35));
        assert!(rim.is_green(), "{outwards}: {rim:?}");
    }
    let trampled = render(&host, camera.size, true)?;
    let change = |direction: Vec3| {
        let position = direction.normalize() * (PLANET_RADIUS + 0.3);
        let colour = |picture: &Picture| picture.patch(&camera, position).colour;
        colour(&standing).distance(colour(&trampled))
    };
    let (on_trail, off_trail) = (change(ball(40)), change(Vec3::new(0.4, -0.5, 1.0)));
    assert!(on_trail > 2.0 && off_trail < 0.1, "{on_trail}, {off_trail}");
    Ok(())
}
