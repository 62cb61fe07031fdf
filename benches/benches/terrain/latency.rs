//! What a host waits for when it loads or edits terrain, by the wall clock, uploads included.

use benches::{Case, Suite, timed};
use glam::{DVec3, UVec2, Vec3};
use terrain_hzb::{CullPipelines, GpuCuller, GpuHeightfield, GridRect, Heightfield};
use test_support::Gpu;

/// Quads along a side of a mesh.
const CHUNK: u32 = 256;

fn upload(ground: &mut GpuHeightfield, field: &Heightfield, camera: Vec3) {
    let gpu = Gpu::full();
    gpu.run(|_| ground.prepare(&gpu.queue, field, DVec3::ZERO, camera))
        .unwrap();
    assert!(ground.uploaded_bytes() > 0);
}

fn load_and_edit(case: &mut Case, side: u32) {
    let device = &Gpu::full().device;
    let mut field = crate::hills(side);
    case.latency("build", |_| {
        let heights = field.heights().to_vec();
        let (built, time) = timed(|| Heightfield::new(field.size(), heights, field.placement()));
        assert_eq!(built.unwrap().height_range(), field.height_range());
        time
    });
    case.latency("upload", |_| {
        timed(|| upload(&mut GpuHeightfield::new(device, &field), &field, Vec3::ZERO)).1
    });
    let mut window = GpuHeightfield::with_window(device, &field, side / 2);
    upload(&mut window, &field, Vec3::ZERO);
    case.latency("move-window", |turn| {
        // The least that a window moves by is a 128th of its side.
        let camera = Vec3::X * ((side / 256 + 2) * (turn as u32 + 1)) as f32;
        timed(|| upload(&mut window, &field, camera)).1
    });
    for (variant, stride) in [
        ("mesh-chunk", 1),
        ("mesh-whole", (side - 1).div_ceil(CHUNK)),
    ] {
        let rect = GridRect::new(UVec2::ZERO, UVec2::splat(side.min(CHUNK * stride + 1)));
        case.latency(variant, |_| {
            let (mesh, time) = timed(|| field.mesh(rect, stride, DVec3::ZERO).unwrap());
            let quads = (rect.size().x - 1).div_ceil(stride) as usize;
            assert_eq!(mesh.indices.len(), quads * quads * 6);
            time
        });
    }
    let mut ground = GpuHeightfield::new(device, &field);
    upload(&mut ground, &field, Vec3::ZERO);
    for brush in [8, 64, 200] {
        let crater = GridRect::new(UVec2::splat(side / 8), UVec2::splat(brush));
        let depth = -1000.0 * brush as f32;
        case.latency(&format!("edit-{brush}x{brush}"), |_| {
            let dig = || {
                field.edit(crater, |_, _| depth).unwrap();
                upload(&mut ground, &field, Vec3::ZERO);
            };
            timed(dig).1
        });
        assert_eq!(field.height_range().unwrap().0, f64::from(depth));
    }
}

/// Runs before any other case, so that `first_us` is without the driver's cache on a new machine.
pub fn run(suite: &mut Suite) {
    suite.case("latency/start", |case| {
        let device = &Gpu::full().device;
        let start = || GpuCuller::new(&CullPipelines::new(device), Default::default()).unwrap();
        case.latency("pipelines-and-culler", |_| timed(start).1);
    });
    let sides: &[_] = if suite.quick() {
        &[257, 2049]
    } else {
        &[257, 2049, 4097, 6481]
    };
    let sides = sides.iter().map(|&side| (side, side));
    suite.sweep("latency/heightfield", sides, |case, side| {
        load_and_edit(case, side as u32);
    });
}
