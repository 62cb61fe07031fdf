//! The `nightshade` variant of the grass suite's `peer-` cases: one moving frame of its `GrassPass`,
//! less the time that it takes to draw its ground alone. The figures are of the walk's first frame.

mod gpu;
#[allow(dead_code, unused_imports, reason = "other suites use the rest")]
#[path = "../../../src/harness/mod.rs"]
mod harness;
mod meadow;
mod twin;

use std::time::Duration;

use gpu::Gpu;
use harness::{Case, Suite};
use meadow::{COLOUR, Meadow, Walker};
use nightshade_renderer::wgpu::passes::GrassPass;

const GROUND_FRAMES: usize = 7;

fn main() {
    let mut suite = Suite::new("grass", &["nightshade"]);
    for (name, height, pitch_degrees) in [("peer-eye", 1.7, -5.0), ("peer-flyover", 18.0, -25.0)] {
        let walker = Walker {
            height,
            pitch_degrees,
        };
        suite.case(name, |case| measure(case, &Gpu::new(), walker));
    }
}

fn measure(case: &mut Case, gpu: &Gpu, walker: Walker) {
    let [mut whole, mut ground] = [meadow::blades_and_ground(), meadow::ground_alone()]
        .map(|settings| Meadow::new(gpu, GrassPass::new(&gpu.device, COLOUR), settings, walker));
    let coverage = coverage(gpu, &mut whole, &mut ground);
    let (blades, triangles) = count(gpu, walker);
    assert!(coverage > 0.5 && blades > 400_000, "the meadow is not full");

    harness::raise_clocks(|| _ = gpu.time(whole.step(gpu)));
    let mut ground_times = [(); GROUND_FRAMES].map(|()| gpu.time(ground.step(gpu)));
    ground_times.sort();
    let ground_time = ground_times[GROUND_FRAMES / 2];
    let row = case.custom("nightshade", |frames| {
        let frame = |_| gpu.time(whole.step(gpu)).saturating_sub(ground_time);
        (0..frames).map(frame).sum::<Duration>()
    });
    row.adapter = Some(gpu.name());
    row.figure("blades", blades)
        .figure("triangles", triangles)
        .figure("coverage", coverage)
        .figure("ground_us", ground_time.as_secs_f64() * 1e6);
}

/// The share of pixels where something is nearer than the ground alone.
fn coverage(gpu: &Gpu, whole: &mut Meadow, ground: &mut Meadow) -> f64 {
    let [whole, ground] = [whole, ground].map(|meadow| {
        gpu.queue.submit(meadow.step(gpu));
        let [_, depth] = &meadow.targets;
        gpu.read_texture::<f32>(depth)
    });
    let covered = whole.iter().zip(&ground).filter(|(all, bare)| all > bare);
    covered.count() as f64 / whole.len() as f64
}

/// Blades and their triangles.
fn count(gpu: &Gpu, walker: Walker) -> (u32, u32) {
    let pass = twin::GrassPass::new(&gpu.device, COLOUR);
    let arguments = pass.draw_arguments();
    let mut meadow = Meadow::new(gpu, pass, meadow::blades_and_ground(), walker);
    gpu.queue.submit(meadow.step(gpu));
    let words = gpu.read::<u32>(&arguments);
    let draws = words.chunks(5).take(2);
    draws.fold((0, 0), |(blades, triangles), draw| {
        let (indices, instances) = (draw[0], draw[1]);
        (blades + instances, triangles + instances * indices / 3)
    })
}
