use std::sync::LazyLock;

use fastrand::Rng;
use glam::{DVec2, DVec3, UVec2, Vec2, Vec3, Vec3Swizzles, Vec4, Vec4Swizzles};
use proptest::prelude::*;
use terrain_hzb::{GpuError, GpuHeightfield, GridRect, Heightfield, Placement};
use test_support::Gpu;

use crate::landscapes::{any_landscape, cases, rect_in};
use crate::probe::Probe;
use crate::scenery::{rough, unit_square};

const ASK: &str = "
    let question = data[2u * index];
    data[2u * index] = vec4f(ground_normal(question.xy), ground_height(question.xy));
    data[2u * index + 1u] = vec4f(ground_bounds(question.xy, question.zw), ground_presence(question.xy), 0.0);
";

struct Answer {
    normal: Vec3,
    height: f32,
    bounds: Vec2,
    presence: f32,
}

fn flat(side: u32) -> Heightfield {
    Heightfield::from_fn(UVec2::splat(side), Placement::default(), |_| 0.0).unwrap()
}

/// Asks about each rectangle, and the point at its low corner.
fn ask(ground: &GpuHeightfield, rects: &[Vec4]) -> Vec<Answer> {
    static PROBE: LazyLock<Probe> = LazyLock::new(|| {
        let ground = GpuHeightfield::new(&Gpu::baseline().device, &flat(2));
        Probe::new(&ground.wgsl(1), ground.layout(), ASK)
    });
    let questions: Vec<_> = rects.iter().map(|&rect| [rect, Vec4::ZERO]).collect();
    let answers = PROBE.run(ground.bind_group(), &questions).into_iter();
    let unpack = |[first, second]: [Vec4; 2]| Answer {
        normal: first.xyz(),
        height: first.w,
        bounds: second.xy(),
        presence: second.z,
    };
    answers.map(unpack).collect()
}

fn assert_agrees(ground: &GpuHeightfield, field: &Heightfield, origin: DVec3, rng: &mut Rng) {
    let (window, placement) = (ground.window(), field.placement());
    let corner = placement.to_world(window.min.as_dvec2()) - origin.xz();
    let extent = (window.size() - 1).as_dvec2() * placement.cell_size;
    let rect = |_| {
        let low = unit_square(rng) * 0.999 + 0.0005;
        let high = low + (0.9995 - low) * unit_square(rng).powf(3.0);
        Vec4::from((
            (corner + low * extent).as_vec2(),
            (corner + high * extent).as_vec2(),
        ))
    };
    let rects: Vec<_> = (0..300).map(rect).collect();
    // In f32 a position is good to about 2e-5 of a cell here, and an edit can make one cell a cliff.
    let relief = field
        .height_range()
        .map_or(0.0, |(lowest, highest)| highest - lowest);
    let tolerance = 1e-4 + relief * 2e-5;
    let mut other_bounds = 0;
    for (rect, answer) in rects.iter().zip(ask(ground, &rects)) {
        let [low, high] = [rect.xy(), rect.zw()].map(|xz| origin.xz() + xz.as_dvec2());
        let close = |gpu: f32, cpu: f64| (f64::from(gpu) + origin.y - cpu).abs() < tolerance;
        assert!(answer.height.is_finite() && answer.normal.is_normalized());
        match field.height(low) {
            Some(height) => {
                assert!(close(answer.height, height));
                assert!(answer.normal.distance(field.normal(low).unwrap()) < 2e-3);
                assert!(
                    answer.bounds.x <= answer.height + 1e-4
                        && answer.height - 1e-4 <= answer.bounds.y
                );
            }
            None => assert!(answer.presence < 1e-4),
        }
        other_bounds += u32::from(match field.bounds(low, high) {
            Some((lowest, highest)) => {
                !close(answer.bounds.x, lowest) || !close(answer.bounds.y, highest)
            }
            None => answer.bounds.x <= answer.bounds.y,
        });
    }
    // A rectangle that ends within rounding of a grid line may take in one more node.
    assert!(other_bounds <= 1, "{other_bounds} bounds differ");
}

proptest! {
    #![proptest_config(cases(40))]

    #[test]
    fn a_moving_window_agrees_with_the_cpu_through_edits(
        (mut field, mut rng) in any_landscape(70),
        max_side in 16..90u32,
    ) {
        let gpu = Gpu::baseline();
        let mut ground = GpuHeightfield::with_window(&gpu.device, &field, max_side);
        for _ in 0..4 {
            let xz = crate::landscapes::place(&field, 0.2, &mut rng);
            let origin = DVec3::new(xz.x, field.placement().corner.y + 3.0, xz.y);
            ground.prepare(&gpu.queue, &field, origin, Vec3::ZERO).unwrap();
            assert_agrees(&ground, &field, origin, &mut rng);
            let height = if rng.bool() { rng.f32() } else { f32::NAN };
            field.edit(rect_in(field.size(), 5, &mut rng), |_, _| height).unwrap();
        }
    }
}

#[test]
fn presence_eases_to_nothing_at_holes_and_the_rim() {
    let gpu = Gpu::baseline();
    let mut field = flat(9);
    field
        .edit(GridRect::new(UVec2::splat(4), UVec2::ONE), |_, _| f32::NAN)
        .unwrap();
    let mut ground = GpuHeightfield::new(&gpu.device, &field);
    ground
        .prepare(&gpu.queue, &field, DVec3::ZERO, Vec3::ZERO)
        .unwrap();
    let expected = [
        ([2.0, 4.2], 1.0),
        ([2.75, 4.2], 0.5),
        ([3.0, 4.2], 0.0),
        ([4.2, 4.2], 0.0),
        ([4.2, 5.25], 0.5),
        ([5.15, 5.2], 0.5),
        ([7.75, 1.0], 0.5),
        ([-0.1, 1.0], 0.0),
        ([1e9, -1e9], 0.0),
    ];
    let rects = expected.map(|([x, z], _)| Vec4::new(x, z, x, z));
    for (answer, (at, presence)) in ask(&ground, &rects).iter().zip(expected) {
        assert!(
            (answer.presence - presence).abs() < 1e-4,
            "{at:?}: {}",
            answer.presence
        );
        assert_eq!(answer.height, 0.0);
    }
}

#[test]
fn only_what_changed_is_uploaded() {
    let gpu = Gpu::baseline();
    let mut field = flat(257);
    let mut ground = GpuHeightfield::with_window(&gpu.device, &field, 128);
    let mut bytes = |field: &Heightfield, camera_x| {
        ground.prepare(
            &gpu.queue,
            field,
            DVec3::ZERO,
            Vec3::new(camera_x, 0.0, 128.0),
        )?;
        Ok(ground.uploaded_bytes())
    };
    assert!(bytes(&field, 128.0).unwrap() > 128 * 128 * 8);
    assert_eq!(bytes(&field, 128.0), Ok(0));
    field
        .edit(GridRect::new(UVec2::splat(100), UVec2::splat(4)), |_, _| {
            1.0
        })
        .unwrap();
    assert!((36 * 8..600).contains(&bytes(&field, 128.0).unwrap()));
    assert!((4 * 128 * 8..10_000).contains(&bytes(&field, 132.0).unwrap()));
    for _ in 0..5 {
        field
            .edit(field.vertices(), |_, height| height + 1.0)
            .unwrap();
    }
    assert!(bytes(&field, 132.0).unwrap() < 2 * 128 * 128 * 8);
    assert!(matches!(
        bytes(&flat(3), 0.0),
        Err(GpuError::FieldSize { .. })
    ));
    assert_eq!(bytes(&field, f32::NAN), Err(GpuError::Origin));
}

#[test]
fn every_row_of_a_window_sent_in_bands_arrives() {
    let (gpu, mut rng) = (Gpu::baseline(), Rng::with_seed(1));
    let size = UVec2::splat(1400);
    let field = Heightfield::from_fn(size, Placement::default(), |at| {
        (at.x * 7 + at.y * at.y) as f32 % 13.0
    })
    .unwrap();
    let mut ground = GpuHeightfield::with_window(&gpu.device, &field, 1300);
    ground
        .prepare(&gpu.queue, &field, DVec3::ZERO, Vec3::splat(700.0))
        .unwrap();
    let GridRect { min, end } = ground.window();
    let point = |row| UVec2::new(rng.u32(min.x..end.x), row).as_vec2();
    let points: Vec<_> = (min.y..end.y).map(point).collect();
    let rects = Vec::from_iter(points.iter().map(|&at| Vec4::from((at, at))));
    for (at, answer) in points.iter().zip(ask(&ground, &rects)) {
        let at = at.as_dvec2();
        assert_eq!(Some(f64::from(answer.height)), field.height(at));
        assert!(answer.normal.distance(field.normal(at).unwrap()) < 1e-3);
    }
}

#[test]
fn a_map_past_the_texture_limit_keeps_its_far_end_exact() {
    let gpu = Gpu::baseline();
    let field = rough(UVec2::new(16_385, 9), Placement::default(), 50.0, 0.5, 1);
    let mut ground = GpuHeightfield::new(&gpu.device, &field);
    let origin = DVec3::new(16_380.0, 0.0, 0.0);
    ground
        .prepare(&gpu.queue, &field, origin, Vec3::ZERO)
        .unwrap();
    assert_eq!(
        ground.window(),
        GridRect::new(UVec2::new(8193, 0), UVec2::new(8192, 9))
    );
    let answer = &ask(&ground, &[Vec4::new(1.2345, 3.3, 2.0, 4.0)])[0];
    let height = field.height(DVec2::new(16_381.234_5, 3.3)).unwrap();
    assert!((f64::from(answer.height) - height).abs() < 1e-5);
}
