//! What a host waits for when it starts, switches or edits, by the wall clock.
//!
//! A switch or an edit is timed together with the frame after it, to the end of the GPU's work, since
//! much of its cost is put off until then. `latency/switch` has that frame alone, as `nothing`.

use std::time::Duration;

use benches::{Case, Suite, software_adapter, timed};
use glam::{DVec2, UVec2, Vec3};
use grass::{
    Camera, Compaction, Field, Frame, Grass, Maps, Mesh, Pipeline, Preset, Raster, Texel, Tier,
    View, ViewSettings,
};
use grass_stage::{Image, Target};
use test_support::Gpu;

const TEXEL_SIZE: f64 = 0.25;
const MOST_STREAMING_FRAMES: u32 = 34;

struct Host {
    field: Field,
    view: View,
    pipeline: Pipeline,
    camera: Camera<'static>,
    target: Target,
}

impl Host {
    /// With the times of `Grass::new`, `Pipeline::new`, the field and view, and the first frame.
    fn start(settings: ViewSettings) -> (Self, [Duration; 4]) {
        let gpu = Gpu::full();
        let size = UVec2::new(1920, 1080) / if software_adapter() { 20 } else { 1 };
        let camera = grass_stage::camera(Vec3::Y * 1.7, 0.0, -15.0, 60.0, size);
        let target = Target::new(gpu, &camera, 1);
        let (grass, compute) =
            timed(|| Grass::new(&gpu.device, &gpu.queue, Default::default()).unwrap());
        let (pipeline, render) = timed(|| Pipeline::new(&grass, &target.forward()).unwrap());
        let ((view, field), allocation) = timed(|| {
            let field = Field::new(&grass, Default::default()).unwrap();
            (View::new(&field, settings).unwrap(), field)
        });
        let mut host = Self {
            field,
            view,
            pipeline,
            camera,
            target,
        };
        let frame = host.after(|_| {});
        host.assert_grown();
        (host, [compute, render, allocation, frame])
    }

    /// The time of `change` and the next frame.
    fn after(&mut self, change: impl FnOnce(&mut Self)) -> Duration {
        let work = || {
            change(self);
            Gpu::full().run(|encoder| {
                self.field.prepare(encoder, &Frame::default()).unwrap();
                let prepared = self.view.prepare(encoder, &self.field, &self.camera);
                prepared.unwrap();
                let mut pass = self.target.begin(encoder);
                self.view.draw(&mut pass, &self.pipeline).unwrap();
            });
        };
        timed(work).1
    }

    fn coverage(&self) -> f32 {
        Image::read(Gpu::full(), &self.target.colour).coverage()
    }

    fn assert_grown(&self) {
        assert!(self.coverage() > 0.1, "the grass has gone");
    }
}

/// Runs before any other case, so that `first_us` is without the driver's cache on a new machine.
fn start(case: &mut Case) {
    let mut starts = Vec::new();
    case.latency("to-first-frame", |_| {
        let (_, parts) = Host::start(ViewSettings::default());
        starts.push(parts);
        parts.iter().sum()
    });
    let names = ["Grass::new", "Pipeline::new", "field-and-view", "frame"];
    for (part, name) in names.into_iter().enumerate() {
        case.latency(name, |turn| starts[turn][part]);
    }
}

fn switch(case: &mut Case) {
    // From the fewest pipelines, so that anything compiled late shows.
    let home = ViewSettings {
        raster: Raster::Hardware,
        stats: false,
        ..ViewSettings::default()
    };
    let (mut host, _) = Host::start(home);
    let switches: [(_, fn(&mut ViewSettings)); 9] = [
        ("nothing", |_| {}),
        ("stats", |view| view.stats = true),
        ("motion-vectors", |view| view.motion_vectors = true),
        ("rasteriser", |view| view.raster = Raster::default()),
        ("light-in-compute", |view| {
            (view.raster, view.light_in_compute) = (Raster::default(), true);
        }),
        ("tier-low", |view| view.quality = Tier::Low.quality()),
        ("tier-ultra", |view| view.quality = Tier::Ultra.quality()),
        ("atomic", |view| view.compaction = Compaction::Atomic),
        ("blelloch", |view| view.compaction = Compaction::Blelloch),
    ];
    for (name, switch) in switches {
        let mut away = home;
        switch(&mut away);
        case.latency(name, |_| {
            host.after(|host| host.view.set_settings(home).unwrap());
            host.after(|host| host.view.set_settings(away).unwrap())
        });
        host.assert_grown();
    }
    host.after(|host| host.view.set_settings(home).unwrap());
    case.latency("preset", |turn| {
        let settings = Preset::ALL[(turn + 1) % Preset::ALL.len()].settings();
        host.after(|host| host.field.set_settings(&settings).unwrap())
    });
    host.assert_grown();
}

fn maps(case: &mut Case, host: &mut Host, side: u32) {
    let reach = DVec2::splat(f64::from(side) * TEXEL_SIZE / 2.0);
    let [grown, maps] = [Texel::GROWN, Texel::BARE]
        .map(|everywhere| Maps::new(-reach, TEXEL_SIZE, UVec2::splat(side), everywhere).unwrap());
    case.latency("slowest-frame-streaming", |_| {
        host.after(|host| drop(host.field.set_maps(Some(grown.clone()))));
        let (maps, mut replaced) = (maps.clone(), None);
        let first = host.after(|host| replaced = host.field.stream_maps(maps));
        let rest = (1..MOST_STREAMING_FRAMES).map(|_| host.after(|_| {}));
        rest.fold(first, Duration::max)
    });
    assert_eq!(host.coverage(), 0.0);
    case.latency("set_maps", |_| {
        let maps = Some(maps.clone());
        let mut replaced = None;
        host.after(|host| replaced = host.field.set_maps(maps))
    });
    assert_eq!(host.coverage(), 0.0);
    for brush in [8, 64, 200] {
        let reach = DVec2::splat(f64::from(brush) * TEXEL_SIZE / 2.0);
        let sow = |_, texel: &mut Texel| texel.density = 1.0;
        case.latency(&format!("paint-{brush}x{brush}"), |_| {
            host.after(|host| host.field.paint(-reach, reach, sow).unwrap())
        });
    }
    host.assert_grown();
    host.field.set_maps(None);
}

/// A level square of 1 m cells round the camera.
fn mesh(case: &mut Case, host: &mut Host, triangles: usize) {
    let cells = (triangles as u32 / 2).isqrt();
    let side = cells + 1;
    let position = |vertex: u32| {
        let at = UVec2::new(vertex % side, vertex / side).as_vec2() - cells as f32 / 2.0;
        Vec3::new(at.x, 0.0, at.y)
    };
    let halves = |cell: u32| {
        let first = cell / cells * side + cell % cells;
        let (right, below) = (first + 1, first + side);
        [[first, below, right], [right, below, below + 1]]
    };
    let mesh = Mesh {
        positions: &(0..side * side).map(position).collect::<Vec<_>>(),
        triangles: &(0..cells * cells).flat_map(halves).collect::<Vec<_>>(),
        ..Mesh::default()
    };
    case.latency("set_mesh", |_| {
        host.after(|host| host.field.set_mesh(Some(&mesh)).unwrap())
    });
    host.assert_grown();
}

pub fn run(suite: &mut Suite) {
    suite.case("latency/start", start);
    suite.case("latency/switch", switch);
    let mut host = std::cell::LazyCell::new(|| Host::start(ViewSettings::default()).0);
    let sides = [256, 1024, 4096].map(|side| (side, side));
    suite.sweep("latency/maps", sides, |case, side| {
        maps(case, &mut host, side as u32);
    });
    let counts = [("200", 200), ("20k", 20_000), ("200k", 200_000)];
    suite.sweep("latency/mesh", counts, |case, triangles| {
        mesh(case, &mut host, triangles);
    });
}
