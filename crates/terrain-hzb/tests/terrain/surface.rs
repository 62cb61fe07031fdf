use glam::{DVec2, DVec3, UVec2, Vec3, Vec3Swizzles};
use proptest::prelude::*;
use terrain_hzb::{GridRect, Heightfield, HeightfieldError, Placement};

use crate::landscapes::{any_landscape, cases, place, rect_in};
use crate::scenery::unit_square;

fn flat(side: u32) -> Heightfield {
    Heightfield::from_fn(UVec2::splat(side), Placement::default(), |_| 1.0).unwrap()
}

#[test]
fn the_diagonal_joins_the_second_and_third_corner() {
    let heights = vec![0.0, 4.0, 4.0, 0.0];
    let field = Heightfield::new(UVec2::splat(2), heights, Placement::default()).unwrap();
    assert_eq!(field.height(DVec2::splat(0.5)), Some(4.0));
    assert_eq!(field.height(DVec2::ONE), Some(0.0));
    assert_eq!(field.height(DVec2::new(1.001, 0.5)), None);
    assert_eq!(field.height(DVec2::NAN), None);
}

#[test]
fn a_nan_removes_four_cells_and_leaves_their_edge() {
    let mut field = flat(5);
    let middle = GridRect::new(UVec2::splat(2), UVec2::ONE);
    field.edit(middle, |_, _| f32::NAN).unwrap();
    assert_eq!(field.height(DVec2::splat(1.1)), None);
    assert_eq!(field.bounds(DVec2::splat(1.1), DVec2::splat(2.9)), None);
    assert_eq!(field.height(DVec2::ONE), Some(1.0));
    assert_eq!(field.normal(DVec2::new(1.0, 2.0)), Some(Vec3::Y));
    let mesh = field.mesh(field.vertices(), 1, DVec3::ZERO).unwrap();
    assert_eq!(mesh.indices.len(), (16 - 4) * 6);
    assert!(mesh.positions.iter().all(|position| position.y == 1.0));
}

#[test]
fn bad_input_is_named_and_changes_nothing() {
    use HeightfieldError as E;
    let (two, plain) = (UVec2::splat(2), Placement::default());
    let build =
        |size, heights: &[f32], at| Heightfield::new(size, heights.to_vec(), at).unwrap_err();
    assert!(matches!(
        build(UVec2::new(1, 4), &[0.0; 4], plain),
        E::Size(_)
    ));
    assert!(matches!(
        Heightfield::from_fn(UVec2::MAX, plain, |_| 0.0),
        Err(E::Size(_))
    ));
    assert!(matches!(
        build(two, &[0.0; 5], plain),
        E::Length { found: 5, .. }
    ));
    let squashed = Placement::centred(DVec3::ZERO, two, DVec2::X);
    assert!(matches!(build(two, &[0.0; 4], squashed), E::Placement(_)));
    let no_data = build(two, &[0.0, 0.0, f32::MIN, 0.0], plain).to_string();
    assert!(no_data.contains("column 0, row 1"), "{no_data}");

    let mut field = flat(4);
    let before = field.revision();
    let past_the_rim = GridRect::new(two, UVec2::MAX);
    assert!(matches!(
        field.edit(past_the_rim, |_, _| 0.0),
        Err(E::OffGrid { .. })
    ));
    let infinite_later = field.edit(field.vertices(), |at, _| 1.0 / (3 - at.y) as f32);
    assert!(matches!(infinite_later, Err(E::Height { .. })));
    assert!(matches!(
        field.mesh(field.vertices(), 0, DVec3::ZERO),
        Err(E::Stride)
    ));
    assert_eq!(
        (field.heights(), field.revision()),
        (&[1.0; 16][..], before)
    );
}

#[test]
fn a_coarse_mesh_errs_at_a_vertex_or_where_edges_cross() {
    let error = |size: UVec2, raised: UVec2| {
        let spike = |at| if at == raised { 6.0 } else { 0.0 };
        let field = Heightfield::from_fn(size, Placement::default(), spike).unwrap();
        field
            .mesh(field.vertices(), 4, DVec3::ZERO)
            .unwrap()
            .height_error
    };
    assert_eq!(error(UVec2::splat(9), UVec2::new(5, 2)), 6.0);
    // One quad of 4 x 1 cells, whose diagonal is three quarters up where the ground is flat again.
    assert_eq!(error(UVec2::new(5, 2), UVec2::new(4, 0)), 4.5);
}

#[test]
fn the_longest_side_works() {
    let size = UVec2::new(Heightfield::MAX_SIDE, 2);
    let field = Heightfield::from_fn(size, Placement::default(), |at| at.x as f32).unwrap();
    assert_eq!(field.height(DVec2::new(32_767.5, 0.25)), Some(32_767.5));
    assert_eq!(field.height_range(), Some((0.0, 32_768.0)));
}

#[test]
fn edits_are_listed_for_each_clone() {
    let mut field = flat(8);
    let start = field.revision();
    let mut twin = field.clone();
    let [a, b] = [1, 5].map(|at| GridRect::new(UVec2::splat(at), UVec2::ONE));
    field.edit(a, |_, _| 2.0).unwrap();
    twin.edit(b, |_, _| 2.0).unwrap();
    assert_eq!(field.edits_since(start), [a]);
    assert_eq!(field.edits_since(field.revision()), []);
    assert_eq!(field.edits_since(twin.revision()), [field.vertices()]);
}

proptest! {
    #![proptest_config(cases(64))]

    #[test]
    fn queries_lie_on_the_mesh_within_its_error((field, mut rng) in any_landscape(24), stride in 1..6u32) {
        let origin = field.placement().corner;
        let mesh = field.mesh(field.vertices(), stride, origin).unwrap();
        let tolerance = f64::from(mesh.height_error) + 1e-3;
        prop_assert!(stride > 1 || mesh.height_error == 0.0);
        for corners in mesh.indices.as_chunks::<3>().0 {
            let [u, v] = (unit_square(&mut rng) * 0.49 + 0.005).as_vec2().to_array();
            let of = |values: &[Vec3]| corners.map(|corner| values[corner as usize]);
            let blend = |[a, b, c]: [Vec3; 3]| a + (b - a) * u + (c - a) * v;
            let [a, b, c] = of(&mesh.positions);
            let facing = (b - a).cross(c - a).normalize();
            prop_assert!(facing.y > 0.0);
            let point = origin + blend([a, b, c]).as_dvec3();
            if let Some(height) = field.height(point.xz()) {
                prop_assert!((height - point.y).abs() < tolerance);
            }
            if stride == 1 {
                let shading = blend(of(&mesh.normals)).normalize();
                prop_assert!(field.normal(point.xz()).unwrap().distance(shading) < 1e-3);
                prop_assert!(field.face_normal(point.xz()).unwrap().distance(facing) < 1e-3);
            }
        }
    }

    #[test]
    fn bounds_enclose_the_ground_and_survive_edits((mut field, mut rng) in any_landscape(70)) {
        let rect = rect_in(field.size(), 20, &mut rng);
        field.edit(rect, |_, _| rng.f32() * 50.0 - 25.0).unwrap();
        let rebuilt = Heightfield::new(field.size(), field.heights().to_vec(), field.placement()).unwrap();
        for _ in 0..100 {
            let low = place(&field, 0.1, &mut rng);
            let reach = unit_square(&mut rng) * field.placement().cell_size * 100f64.powf(rng.f64()) / 2.0;
            let bounds = field.bounds(low, low + reach);
            prop_assert_eq!(bounds, rebuilt.bounds(low, low + reach));
            for height in (0..40).filter_map(|_| field.height(low + reach * unit_square(&mut rng))) {
                let (lowest, highest) = bounds.unwrap();
                prop_assert!(lowest - 1e-9 <= height && height <= highest + 1e-9);
            }
        }
    }
}

#[test]
fn bounds_inside_a_large_cell_are_exact() {
    let placement = Placement::centred(DVec3::ZERO, UVec2::splat(2), DVec2::splat(100.0));
    let ridge = Heightfield::new(UVec2::splat(2), vec![0.0, 50.0, 50.0, 0.0], placement).unwrap();
    let (lowest, highest) = ridge
        .bounds(DVec2::new(-2.0, -1.0), DVec2::splat(1.0))
        .unwrap();
    assert!((lowest - 48.5).abs() < 1e-9 && (highest - 50.0).abs() < 1e-9);
}
