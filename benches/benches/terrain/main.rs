//! Culling against ray marches, the depth pyramid, ray casts against parry3d, and loading.

mod cull;
mod depth;
mod import;
mod latency;
mod march;
#[path = "../../../crates/terrain-hzb/tests/terrain/oracle.rs"]
mod oracle;
#[path = "../../../crates/terrain-hzb/tests/terrain/painter.rs"]
mod painter;
mod raycast;
#[path = "../../../crates/terrain-hzb/tests/terrain/scenery.rs"]
mod scenery;
#[path = "../../../crates/terrain-hzb/tests/terrain/import/tiff_writer.rs"]
mod tiff_writer;

use std::cell::LazyCell;

use benches::{Suite, raise_clocks, software_adapter};
use glam::{DVec2, DVec3, UVec2};
use terrain_hzb::{Heightfield, Placement};
use test_support::Gpu;

/// Fractal hills on 1 m cells, centred on the world's origin, a quarter of the map across.
fn hills(side: u32) -> Heightfield {
    let size = UVec2::splat(side);
    let placement = Placement::centred(DVec3::ZERO, size, DVec2::ONE);
    scenery::rough(size, placement, (side / 4) as f32, 0.15, 1)
}

/// A random world position within `share` of the map's width round its middle.
fn somewhere(field: &Heightfield, share: f64, rng: &mut fastrand::Rng) -> DVec2 {
    (scenery::unit_square(rng) * 2.0 - 1.0) * field.extent().1 * share
}

/// A GPU that has idled through the CPU's variants runs slowly until it has worked for a while.
fn wake_gpu(mut record: impl FnMut(&mut wgpu::CommandEncoder)) {
    if !software_adapter() {
        raise_clocks(|| Gpu::full().run(|encoder| (0..16).for_each(|_| record(encoder))));
    }
}

fn main() {
    let mut suite = Suite::new("terrain", &["march", "parry"]);
    latency::run(&mut suite);
    let large = LazyCell::new(|| hills(4097));
    let counts: &[_] = if suite.quick() {
        &[("100k", 100_000)]
    } else {
        &[("1k", 1000), ("100k", 100_000), ("1M", 1_000_000)]
    };
    suite.sweep("cull", counts.iter().copied(), |case, count| {
        cull::Scene::props(&large, count).time_all(case);
    });
    suite.case("cull-one-thread/100k", |case| {
        cull::Scene::props(&large, 100_000).time_on_one_thread(case);
    });
    if !suite.quick() {
        suite.case("cull-small-map/100k", |case| {
            cull::Scene::props(&hills(513), 100_000).time_all(case);
        });
        suite.case("cull-tiles", |case| {
            cull::Scene::tiles(&hills(1025)).time_all(case)
        });
    }
    depth::run(&mut suite);
    raycast::run(&mut suite, &large);
    import::run(&mut suite);
}
