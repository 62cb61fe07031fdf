//! Costs other than a whole frame's GPU time.

use std::time::{Duration, Instant};

use benches::{Case, GpuTimer};
use glam::Vec3;
use glam::camera::rh::{proj::directx, view::look_to_mat4};
use grass::{Camera, Pass, Pipeline, Raster, View, ViewSettings};
use grass_stage::Target;

use crate::variant::Variant;
use crate::world::World;

const STAGES: [&str; 6] = ["tiles", "grow", "stats", "compact", "rasterise", "light"];

/// Each stage of one still frame, in a submission of its own.
pub fn stages(case: &mut Case, world: &mut World, raster: Raster) {
    let camera = world.camera();
    let target = Target::new(world.gpu(), &camera, world.scene.view.samples);
    let pipeline = world.stage.pipeline(&target);
    let mut view = View::new(
        &world.stage.field,
        ViewSettings {
            raster,
            light_in_compute: true,
            ..world.scene.view
        },
    )
    .expect("the scene is in range");
    world.stage.look(&mut view, &camera);
    let whole = view.stats();
    let in_use =
        |stage: &&str| raster != Raster::Hardware || !["rasterise", "light"].contains(stage);
    let timer = GpuTimer::new(world.gpu());
    for stage in STAGES.into_iter().filter(in_use) {
        let mut time_stage = || {
            let mut wanted = Duration::ZERO;
            world.gpu().run(|encoder| {
                let prepared = view.prepare_in_stages(
                    encoder,
                    &world.stage.field,
                    &camera,
                    |name, _, record| {
                        let time = timer.time(|encoder| {
                            record(&mut encoder.begin_compute_pass(&Default::default()))
                        });
                        if name.ends_with(stage) {
                            wanted = time;
                        }
                    },
                );
                prepared.expect("the camera is usable");
            });
            wanted
        };
        case.custom(stage, |frames| (0..frames).map(|_| time_stage()).sum());
    }
    assert_eq!(
        view.stats(),
        whole,
        "stages run one by one give the same frame"
    );

    case.custom("draw", |frames| {
        let time = |_| {
            world.clear(&target);
            timer.time(|encoder| {
                view.draw(&mut target.resume(encoder), &pipeline)
                    .expect("no motion is read")
            })
        };
        (0..frames).map(time).sum()
    });
}

/// `prepare`, `draw` and their share of the encoder's `finish`.
pub fn recording(case: &mut Case, world: &mut World) {
    let gpu = world.gpu();
    let target = Target::new(gpu, &world.camera(), 1);
    let mut variant = Variant::ours(world, Raster::default(), &target);
    let record = |work: &mut dyn FnMut(&mut wgpu::CommandEncoder)| {
        let start = Instant::now();
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        work(&mut encoder);
        let commands = encoder.finish();
        let elapsed = start.elapsed();
        gpu.queue.submit([commands]);
        gpu.wait();
        elapsed
    };
    // The host's own pass is not grass's cost.
    let mut empty: Vec<Duration> = (0..15)
        .map(|_| record(&mut |encoder| drop(target.resume(encoder))))
        .collect();
    empty.sort();
    // Criterion picks iterations by wall time, which here is nearly all the GPU's.
    let mut frames: Vec<Duration> = (0..if benches::software_adapter() { 7 } else { 101 })
        .map(|_| record(&mut |encoder| variant.record_frame(encoder, world, &target)))
        .collect();
    frames.sort();
    let time = frames[frames.len() / 2].saturating_sub(empty[empty.len() / 2]);
    case.measured("default", time)
        .figure("blades", variant.blades(world));
}

/// One cascade of 2048 x 2048 that covers 30 m in front of the camera.
pub fn shadow_cascade(case: &mut Case, world: &mut World) {
    let gpu = world.gpu();
    let main = world.camera();
    let sun = look_to_mat4(
        Vec3::new(0.0, 0.0, -15.0),
        -grass::Lighting::default().sun_direction.normalize(),
        Vec3::Y,
    );
    let cascade = Camera {
        detail: Some(&main),
        ..Camera::new(
            sun,
            directx::orthographic(-15.0, 15.0, -15.0, 15.0, -50.0, 50.0),
            [2048, 2048],
        )
    };
    // Blades start to give out at 60% of the range.
    let settings = ViewSettings {
        stats: true,
        ..ViewSettings::shadow(50.0)
    };
    let mut view = View::new(&world.stage.field, settings).expect("the caster is in range");
    let pass = Pass::depth_only(grass_stage::DEPTH, wgpu::CompareFunction::Less);
    let pipeline = Pipeline::new(&world.stage.grass, &pass).expect("the pass is supported");
    let map = gpu.target([2048, 2048], grass_stage::DEPTH, 1);
    let map_view = map.create_view(&Default::default());
    case.gpu_frames("hardware", |encoder| {
        view.prepare(encoder, &world.stage.field, &cascade)
            .expect("the camera is usable");
        let mut pass = grass_stage::depth_pass(encoder, &map_view);
        view.draw(&mut pass, &pipeline).expect("no motion is read");
    });
    let depths = gpu.read_texture::<f32>(&map);
    let coverage = depths.iter().filter(|&&depth| depth < 1.0).count() as f32 / depths.len() as f32;
    assert!(coverage > 0.2, "the caster covers {coverage} of its map");
    let stats = view.stats().expect("a frame has finished");
    case.row("hardware")
        .figure("blades", stats.total.blades)
        .figure("coverage", coverage)
        .figure("overflow", stats.overflow);
}

/// The share of the tiles in view that the hills hide.
pub fn share_hidden(world: &mut World, view: &mut View) -> f32 {
    let tiles = |view: &View| view.stats().expect("a frame has finished").total.tiles as f32;
    let shown = tiles(view);
    world.stage.look(view, &world.camera());
    1.0 - shown / tiles(view)
}
