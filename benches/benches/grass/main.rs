//! Whole frames of grass, against the `wrapped-field` rival. `nightshade` has a package of its own.
//!
//! `hardware` uses no compute rasteriser, `default` is the library's untuned split, and `auto` is
//! the split that frame-clock's tuner settles on. No time includes the ground, but the `peer-`
//! cases also report whole frames as `with_ground_us`.

mod cases;
mod costs;
mod latency;
mod pictures;
mod variant;
mod world;
mod wrapped_field;

use benches::{Case, GpuTimer, Suite};
use cases::Scene;
use grass::Raster;
use grass_stage::{Image, Target};
use pictures::Reference;
use rayon::prelude::*;
use test_support::Gpu;
use variant::Variant;
use world::World;
use wrapped_field::WrappedField;

const RIVAL: &str = "wrapped-field";
/// The others' pictures are judged against the rival's.
const CONTEST: [&str; 4] = [RIVAL, "hardware", "default", "auto"];
/// What each trick is worth by itself. Their pictures are not judged.
const ASIDES: [&str; 3] = ["wrapped-gouraud", "hardware-hook", "default-hook"];

fn make(name: &str, world: &mut World, target: &Target) -> Option<Variant> {
    Some(match name {
        "hardware" => Variant::ours(world, Raster::Hardware, target),
        "default" => Variant::ours(world, Raster::default(), target),
        "hardware-hook" => Variant::hooked(world, Raster::Hardware, target),
        "default-hook" => Variant::hooked(world, Raster::default(), target),
        "auto" => Variant::tuned(world, target),
        _ => Variant::Rival(WrappedField::new(
            world,
            world.scene.rival_side?,
            target,
            name != RIVAL,
        )),
    })
}

/// Times the named variants, and checks a frame of each.
fn race(case: &mut Case, gpu: &'static Gpu, scene: &Scene, names: &[&str], with_pictures: bool) {
    let mut world = World::new(gpu, scene);
    let target = Target::new(gpu, &world.camera(), scene.view.samples);
    let timer = GpuTimer::new(gpu);
    let reference = with_pictures.then(|| Reference::new(&mut world));
    let (mut first_coverage, mut walks) = (None, Vec::new());
    for &name in names {
        let Some(mut variant) = make(name, &mut world, &target) else {
            continue;
        };
        if first_coverage.is_none() || with_pictures {
            benches::raise_clocks(|| _ = variant.time_frame(&mut world, &target, &timer));
        }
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
        assert!(coverage > 0.1, "{name} covers only {coverage} of the frame");
        row.figure("blades", variant.blades(&world))
            .figure("coverage", coverage);
        if let Variant::Ours(view, _) = &mut variant {
            let first = *first_coverage.get_or_insert(coverage);
            assert!(
                (coverage - first).abs() < 0.005,
                "{name} covers {coverage}, not {first}"
            );
            let (stats, settings) = (view.stats().expect("a frame has finished"), view.settings());
            row.figure("overflow", stats.overflow)
                .figure("megabytes", stats.gpu_bytes as f64 / 1e6);
            let lighting = if settings.light_in_compute {
                ", lit"
            } else {
                ""
            };
            row.figure("raster", format!("{:?}{lighting}", settings.raster));
            if scene.has_hills {
                let hidden = costs::share_hidden(&mut world, view);
                assert!(hidden >= 0.5, "the hills hide only {hidden} of the tiles");
                row.figure("tiles_hidden", hidden);
            }
        }
        if scene.name.starts_with("peer-") {
            let [ground, both] = variant.time_with_ground(&mut world, &target, &timer);
            row.figure("ground_us", ground.as_secs_f64() * 1e6)
                .figure("with_ground_us", both.as_secs_f64() * 1e6);
        }
        if let Some(reference) = reference.as_ref().filter(|_| CONTEST.contains(&name)) {
            walks.push((
                name,
                reference.photograph(&mut world, &mut variant, &target),
            ));
        }
    }
    if let Some(reference) = reference {
        judge(case, &reference, &walks);
    }
}

fn judge(case: &mut Case, reference: &Reference, walks: &[(&str, Vec<Image>)]) {
    let verdicts: Vec<_> = walks
        .par_iter()
        .map(|(name, frames)| (*name, reference.judge(frames)))
        .collect();
    let rival = verdicts
        .iter()
        .find(|(name, _)| *name == RIVAL)
        .map(|(_, verdict)| verdict);
    for (name, verdict) in &verdicts {
        verdict.report(case.row(name), rival);
    }
}

/// A device with timestamps, but otherwise only what a browser has.
fn portable_gpu() -> &'static Gpu {
    let features = Gpu::full().device.features() - grass::Grass::FAST_FEATURES;
    Box::leak(Box::new(Gpu::new(features, wgpu::Limits::default())))
}

fn main() {
    let gpu = Gpu::full();
    let mut suite = Suite::new("grass", &[RIVAL, "nightshade"]);
    latency::run(&mut suite);
    let (is_quick, with_pictures) = (suite.quick(), suite.pictures());
    if is_quick && benches::software_adapter() {
        let names = [RIVAL, "hardware", "default"];
        suite.case("eye", |case| {
            race(case, gpu, &cases::contests()[0], &names, with_pictures)
        });
        return;
    }

    let names = [&CONTEST[..], &ASIDES].concat();
    for scene in cases::contests() {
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
