//! The depth pyramid's build, and culling by it, behind small hills and large rocks.

use benches::{Case, Suite, software_adapter};
use fastrand::Rng;
use glam::{DVec2, DVec3, UVec2, Vec3};
use terrain_hzb::{CullPipelines, GpuCuller, GpuVisibility, Occluders};
use test_support::Gpu;

use crate::painter::{Painter, box_corners};
use crate::scenery::{above, camera, standing_box};
use crate::{hills, somewhere, wake_gpu};

const ORIGIN: DVec3 = DVec3::ZERO;
const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;
const PROPS: usize = 100_000;
/// The first props are large, and drawn as occluders.
const ROCKS: usize = 300;

pub fn run(suite: &mut Suite) {
    suite.case("depth/1080p", |case| time(case, UVec2::new(1920, 1080), 1));
    if !(suite.quick() && software_adapter()) {
        suite.case("depth/1080p-msaa4", |case| {
            time(case, UVec2::new(1920, 1080), 4)
        });
        suite.case("depth/2160p", |case| time(case, UVec2::new(3840, 2160), 1));
    }
}

fn time(case: &mut Case, size: UVec2, samples: u32) {
    let (gpu, field, mut rng) = (Gpu::full(), hills(257), Rng::with_seed(3));
    let prop = |index| {
        let width = if index < ROCKS { 3.0 } else { 0.3 };
        standing_box(
            &field,
            ORIGIN,
            somewhere(&field, 0.98, &mut rng),
            width,
            width,
        )
    };
    let props: Vec<_> = (0..PROPS).map(prop).collect();
    let view = camera(
        above(&field, DVec2::new(-100.0, 0.0), 8.0).as_vec3(),
        Vec3::new(1.0, -0.2, 0.0),
    );
    let mesh = field.mesh(field.vertices(), 1, ORIGIN).unwrap();
    let scene = |props_drawn: usize| {
        let terrain = mesh
            .indices
            .iter()
            .map(|&index| mesh.positions[index as usize].extend(0.0));
        let numbered = props[..props_drawn].iter().zip(1..);
        Vec::from_iter(terrain.chain(numbered.flat_map(|(prop, number)| box_corners(prop, number))))
    };
    let depth = gpu.target(size.into(), FORMAT, samples);
    Painter::new(gpu, &view, FORMAT, samples, false).paint(&scene(ROCKS), &depth, None);

    let pipelines = CullPipelines::new(&gpu.device);
    let mut culler = GpuCuller::new(&pipelines, Default::default()).unwrap();
    let mut visibility = GpuVisibility::new(&pipelines, &gpu.storage(&props)).unwrap();
    let occluders = Occluders {
        terrain: None,
        depth: Some((&depth).into()),
    };
    let mut build = |encoder: &mut _| {
        culler
            .prepare(&gpu.queue, encoder, ORIGIN, &view, occluders)
            .unwrap()
    };
    wake_gpu(&mut build);
    case.gpu("build", build);
    let row = case.gpu("test-100k", |encoder| {
        visibility
            .cull(&gpu.queue, encoder, &[&culler], PROPS as u32, ORIGIN)
            .unwrap();
    });

    let bits: Vec<u32> = gpu.read(visibility.bits());
    let kept: u32 = bits.iter().map(|word| word.count_ones()).sum();
    let picture = Painter::new(gpu, &view, FORMAT, 1, true).picture(&scene(PROPS), size);
    let shown = picture.iter().filter_map(|number| number.checked_sub(1));
    let lost = shown
        .filter(|index| bits[*index as usize / 32] >> (index % 32) & 1 == 0)
        .count();
    assert_eq!(lost, 0, "pixels show what was culled");
    row.figure(
        "culled_percent",
        (PROPS as u32 - kept) as f64 * 100.0 / PROPS as f64,
    )
    .figure("false_culls", lost);
}
