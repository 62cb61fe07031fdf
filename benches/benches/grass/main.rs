//! Whole frames of grass, against the `wrapped-field` rival. `nightshade` has a package of its own.
//!
//! `hardware` uses no compute rasteriser, `default` is the library's untuned split, and `auto` is
//! the split that frame-clock's tuner settles on. The ground is never timed.

mod cases;
mod costs;
mod pictures;
mod variant;
mod world;
mod wrapped_field;

use benches::{Case, GpuTimer, Suite};
use cases::Scene;
use grass::Raster;
use grass_stage::{Image, Target};
use pictures::Reference;
use test_support::Gpu;
use variant::Variant;
use world::World;
use wrapped_field::WrappedField;

/// Times the named variants, and checks the last timed frame of each.
fn race(case: &mut Case, gpu: &'static Gpu, scene: &Scene, names: &[&str], with_pictures: bool) {
    let mut world = World::new(gpu, scene);
    let target = Target::new(gpu, &world.camera(), scene.view.samples);
    let timer = GpuTimer::new(gpu);
    let reference = with_pictures.then(|| Reference::new(&mut world));
    let mut first_coverage = None;
    for &name in names {
        let mut variant = match (name, scene.rival_side) {
            ("hardware", _) => Variant::ours(&mut world, Raster::Hardware, &target),
            ("default", _) => Variant::ours(&mut world, Raster::default(), &target),
            ("auto", _) => Variant::tuned(&mut world, &target),
            (_, Some(side)) => Variant::Rival(WrappedField::new(&world, side, &target)),
            (_, None) => continue,
        };
        let row = case.custom(name, |frames| {
            (0..frames)
                .map(|_| variant.time_frame(&mut world, &target, &timer))
                .sum()
        });
        row.adapter = Some(benches::adapter_name());

        // Every variant ends on the same frame, so that their pictures can be compared.
        world.rewind();
        variant.time_frame(&mut world, &target, &timer);
        let coverage = Image::read(gpu, &target.colour).coverage();
        assert!(
            coverage > 0.25,
            "{name} covers only {coverage} of the frame"
        );
        row.figure("blades", variant.blades(&world))
            .figure("coverage", coverage);
        if let Variant::Ours(view, _) = &variant {
            let first = *first_coverage.get_or_insert(coverage);
            assert!(
                (coverage - first).abs() < 0.002,
                "{name} covers {coverage}, not {first}"
            );
            let stats = view.stats().expect("a frame has finished");
            row.figure("tiles", stats.total.tiles)
                .figure("overflow", stats.overflow);
            row.figure("megabytes", stats.gpu_bytes as f64 / 1e6);
            row.figure("raster", format!("{:?}", view.settings().raster));
            row.figure("light_in_compute", view.settings().light_in_compute);
        }
        if scene.name.starts_with("peer-") {
            let [ground, both] = variant.time_with_ground(&mut world, &target, &timer);
            row.figure("ground_us", ground.as_secs_f64() * 1e6)
                .figure("with_ground_us", both.as_secs_f64() * 1e6);
        }
        if let Some(reference) = &reference {
            reference.judge(&mut world, &mut variant, &target, row);
        }
    }
}

/// A device with timestamps, but otherwise only what a browser has.
fn portable_gpu() -> &'static Gpu {
    let features = Gpu::full().device.features() - grass::Grass::FAST_FEATURES;
    Box::leak(Box::new(Gpu::new(features, wgpu::Limits::default())))
}

fn main() {
    let gpu = Gpu::full();
    let mut suite = Suite::new("grass", &["wrapped-field", "nightshade"]);
    let (is_quick, with_pictures) = (suite.quick(), suite.pictures());
    if is_quick && benches::software_adapter() {
        let names = ["hardware", "default", "wrapped-field"];
        suite.case("eye", |case| {
            race(case, gpu, &cases::contests()[0], &names, with_pictures)
        });
        return;
    }

    for scene in cases::contests() {
        let names = ["hardware", "default", "auto", "wrapped-field"];
        suite.case(&scene.name, |case| {
            race(case, gpu, &scene, &names, with_pictures)
        });
    }
    let rasters = ["hardware", "default", "auto"];
    for scene in cases::survey() {
        suite.case(&scene.name, |case| race(case, gpu, &scene, &rasters, false));
    }
    let meadow = &cases::survey()[0];
    suite.case("survey/no-features", |case| {
        race(case, portable_gpu(), meadow, &rasters, false)
    });
    suite.case("cost/shadow-cascade", |case| {
        costs::shadow_cascade(case, &mut World::new(gpu, meadow))
    });
    suite.case("cost/recording", |case| {
        costs::recording(case, &mut World::new(gpu, meadow))
    });
    for (name, raster) in [("hardware", Raster::Hardware), ("compute", Raster::Compute)] {
        let stages =
            |case: &mut Case| costs::stages(case, &mut World::new(gpu, &Scene::eye()), raster);
        suite.case(&format!("stages/{name}"), stages);
    }
}
