//! The GPU time that a field adds to a frame of Bevy's, beside the same field in plain wgpu.
//!
//! `cargo bench --bench frame -- [LINES] [FRAMES]`

#[allow(dead_code, reason = "it takes no pictures")]
#[path = "../../examples/headless/mod.rs"]
mod headless;
mod plain;
mod timer;

use bevy::camera::Hdr;
use bevy::core_pipeline::schedule::camera_driver;
use bevy::prelude::*;
use bevy::render::RenderApp;
use bevy::render::renderer::{RenderAdapterInfo, RenderContext, RenderGraph, RenderGraphSystems};
use grass_bevy::{GrassField, GrassPlugin};
use headless::Headless;
use plain::Plain;
use timer::Timer;

fn median(frames: u32, mut time: impl FnMut() -> f32) -> f32 {
    // A GPU slows down while it waits for shaders to compile.
    let start = std::time::Instant::now();
    while start.elapsed().as_millis() < 500 {
        time();
    }
    let mut times: Vec<f32> = (0..frames).map(|_| time()).collect();
    times.sort_by(f32::total_cmp);
    times[times.len() / 2]
}

fn main() {
    let mut numbers = std::env::args().filter_map(|word| word.parse::<u32>().ok());
    let (lines, frames) = (numbers.next().unwrap_or(1080), numbers.next().unwrap_or(31));
    let mut game = Headless::new(UVec2::new(lines * 16 / 9, lines), GrassPlugin);
    let timer = Timer::new(game.world());
    let stamp = |index| {
        move |timer: Res<Timer>, mut context: RenderContext| {
            timer.stamp(context.command_encoder(), index)
        }
    };
    let stamps = (
        stamp(0).in_set(RenderGraphSystems::Begin),
        stamp(1)
            .in_set(RenderGraphSystems::Render)
            .after(camera_driver),
    );
    game.app
        .sub_app_mut(RenderApp)
        .insert_resource(timer.clone())
        .add_systems(RenderGraph, stamps);

    let ground = game.mesh(
        Plane3d::new(Vec3::Y, Vec2::splat(plain::GROUND)),
        Color::BLACK,
    );
    let ground = game.world().spawn(ground).id();
    let camera = game
        .camera(Vec3::Y * 1.7, Vec3::new(0.0, 0.0, -10.0))
        .insert(Hdr)
        .id();
    let sun = game
        .world()
        .spawn(Transform::default().looking_to(-plain::TO_SUN, Vec3::Y))
        .id();

    println!(
        "{}, {lines} lines",
        game.world().resource::<RenderAdapterInfo>().name
    );
    println!(
        "| Samples | Shadows | Bevy's frame, no grass | Grass in Bevy | Grass in plain wgpu | Ratio |"
    );
    for (msaa, shadow_maps_enabled) in [Msaa::Off, Msaa::Sample4]
        .into_iter()
        .flat_map(|msaa| [(msaa, false), (msaa, true)])
    {
        game.world().entity_mut(camera).insert(msaa);
        game.world().entity_mut(sun).insert(DirectionalLight {
            shadow_maps_enabled,
            ..default()
        });
        let time_bevy = |game: &mut Headless| {
            game.settle();
            median(frames, || {
                game.step();
                timer.microseconds()
            })
        };
        game.world().entity_mut(ground).remove::<GrassField>();
        let empty = time_bevy(&mut game);
        game.world()
            .entity_mut(ground)
            .insert(GrassField::default());
        let inside = time_bevy(&mut game) - empty;

        let mut plain = Plain::new(game.world(), &timer, camera, sun).expect("the scene is valid");
        let [without, with] = [false, true].map(|grass| {
            median(frames, || {
                plain.time(&timer, grass).expect("the scene is valid")
            })
        });
        let (samples, outside) = (msaa.samples(), with - without);
        let ratio = inside / outside;
        println!(
            "| {samples} | {shadow_maps_enabled} | {empty:.0} | {inside:.0} | {outside:.0} | {ratio:.2} |"
        );
    }
}
