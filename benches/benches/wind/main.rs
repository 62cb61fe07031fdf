//! Wind samples on the CPU and the GPU, and the effects' update and drawing.

mod cpu;
mod effects;
mod shader;

use std::time::Duration;

use glam::DVec3;
use wind_field::{Source, Wind, WindSettings};

const FRAME: Duration = Duration::from_nanos(16_666_667);

fn main() {
    let mut suite = benches::Suite::new("wind", &["scrolling-noise"]);
    cpu::run(&mut suite);
    shader::run(&mut suite);
    effects::run(&mut suite);
}

/// Random places in a field 200 m across.
fn places(count: usize) -> Vec<DVec3> {
    let mut random = fastrand::Rng::with_seed(1);
    let mut across = || 200.0 * random.f64() - 100.0;
    let places = (0..count).map(|_| DVec3::new(across(), 1.0, across()));
    places.collect()
}

/// Three seconds into a guiding gust that holds for an hour, with `rotors` overhead.
fn gusting(rotors: usize) -> Wind {
    let mut settings = WindSettings::default();
    settings.gust.hold = 3600.0;
    let mut wind = Wind::new(settings).expect("valid settings");
    let guided = wind.guide(DVec3::ZERO, DVec3::new(50.0, 0.0, -100.0));
    guided.expect("a distant target");
    for place in places(rotors) {
        let added = wind.add_source(Source::downwash(place, 15.0, 10.0));
        added.expect("room for the source");
    }
    wind.advance(Duration::from_secs(3));
    wind
}
