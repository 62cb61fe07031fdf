use glam::{DVec2, DVec3, UVec2, Vec3Swizzles};
use proptest::prelude::*;
use terrain_hzb::{GridRect, Heightfield, Placement, Ray};

use crate::landscapes::{any_landscape, cases, place};
use crate::oracle::triangles;
use crate::scenery::{above, rough, unit_square};

/// Every triangle in turn, by Cramer's rule.
fn brute_force(field: &Heightfield, ray: &Ray) -> Option<f64> {
    let cells = GridRect::new(UVec2::ZERO, field.size() - 1).points();
    let distances = cells
        .filter_map(|cell| triangles(field, cell))
        .flatten()
        .filter_map(|[a, b, c]| {
            let (ab, ac, to_origin, back) = (b - a, c - a, ray.origin - a, -ray.direction);
            let volume = |x: DVec3, y: DVec3, z: DVec3| x.dot(y.cross(z)) / ab.dot(ac.cross(back));
            let (u, v) = (volume(to_origin, ac, back), volume(ab, to_origin, back));
            let distance = volume(ab, ac, to_origin);
            let inside = u.min(v).min(1.0 - u - v) >= -1e-9;
            (inside && (0.0..=ray.max_distance).contains(&distance)).then_some(distance)
        });
    distances.min_by(f64::total_cmp)
}

fn assert_agrees(field: &Heightfield, ray: &Ray) {
    match (field.cast_ray(ray), brute_force(field, ray)) {
        (None, None) => {}
        (Some(hit), Some(distance)) if (hit.distance - distance).abs() < 1e-6 => {
            let within = field.placement().to_grid(hit.position.xz()) - hit.cell.as_dvec2();
            assert!((within - 0.5).abs().max_element() < 0.500_001 && hit.normal.y > 0.0);
        }
        (hit, expected) => panic!("{ray:?} gave {hit:?}, not {expected:?}"),
    }
}

proptest! {
    #![proptest_config(cases(100))]

    #[test]
    fn rays_from_anywhere_agree_with_brute_force((field, mut rng) in any_landscape(40)) {
        let scale = field.placement().cell_size.x;
        let mut point = || above(&field, place(&field, 0.3, &mut rng), (rng.f64() * 8.0 - 2.0) * scale);
        let pairs: Vec<_> = (0..60).map(|_| (point(), point())).collect();
        let segment = |&(from, to): &(DVec3, DVec3)| Ray { max_distance: 1.0, ..Ray::new(from, to - from) };
        let rays: Vec<_> = pairs.iter().map(segment).collect();
        for ((ray, hit), clear) in rays.iter().zip(field.cast_rays(&rays)).zip(field.lines_of_sight(&pairs)) {
            prop_assert_eq!(hit, field.cast_ray(ray));
            let raised = Ray { origin: ray.origin + DVec3::Y * 1e-3, ..*ray };
            prop_assert_eq!(clear, brute_force(&field, &raised).is_none());
            assert_agrees(&field, ray);
            assert_agrees(&field, &Ray::new(ray.origin, ray.direction));
        }
    }

    #[test]
    fn rays_along_grid_lines_and_diagonals_agree_with_brute_force((field, mut rng) in any_landscape(24)) {
        let placement = Placement { cell_size: DVec2::new(2.0, 0.5), ..Placement::default() };
        let field = Heightfield::new(field.size(), field.heights().to_vec(), placement).unwrap();
        for _ in 0..100 {
            let vertex = (unit_square(&mut rng) * field.size().as_dvec2()).floor();
            let step = DVec2::new(rng.i8(-1..=1).into(), rng.i8(-1..=1).into()) * placement.cell_size;
            let origin = above(&field, placement.to_world(vertex), rng.f64() + 0.01);
            assert_agrees(&field, &Ray::new(origin, DVec3::new(step.x, -rng.f64() - 0.01, step.y)));
        }
    }
}

#[test]
fn rays_at_vertices_and_the_rim_hit() {
    let placement = Placement::centred(DVec3::ZERO, UVec2::new(9, 6), DVec2::new(0.5, 2.0));
    let field = rough(UVec2::new(9, 6), placement, 8.0, 0.05, 3);
    for vertex in field.vertices().points() {
        let target = above(&field, placement.to_world(vertex.as_dvec2()), 0.0);
        for offset in GridRect::new(UVec2::ZERO, UVec2::splat(3)).points() {
            let back = DVec3::new(
                (f64::from(offset.x) - 1.0) * 0.7,
                3.0,
                (f64::from(offset.y) - 1.0) * 1.3,
            );
            let hit = field.cast_ray(&Ray::new(target + back, -back));
            assert!(
                hit.is_some_and(|hit| hit.position.distance(target) < 1e-6),
                "{vertex} from {back}"
            );
        }
    }
}

#[test]
fn points_on_flat_ground_see_what_is_above_it() {
    let field = Heightfield::from_fn(UVec2::splat(9), Placement::default(), |_| 2.0).unwrap();
    let on_ground = DVec3::new(1.3, 2.0, 4.1);
    assert!(field.line_of_sight(on_ground, DVec3::new(7.0, 3.0, 7.0)));
    assert!(field.line_of_sight(DVec3::new(7.0, 3.0, 7.0), on_ground));
    assert!(field.line_of_sight(on_ground, on_ground));
    assert!(field.line_of_sight(on_ground, on_ground + DVec3::X * 5.0));
    assert!(!field.line_of_sight(on_ground + DVec3::Y, on_ground - DVec3::Y));
    for direction in [DVec3::ZERO, DVec3::NAN, DVec3::INFINITY, DVec3::Y] {
        assert_eq!(
            field.cast_ray(&Ray::new(on_ground + DVec3::Y, direction)),
            None
        );
    }
}

#[test]
fn parry_draws_the_same_triangles() {
    use parry3d::query::RayCast;
    let size = UVec2::splat(5);
    let field = rough(
        size,
        Placement::centred(DVec3::ZERO, size, DVec2::ONE),
        4.0,
        1.0,
        5,
    );
    let by_column = (0..25).map(|index| field.heights()[index % 5 * 5 + index / 5]);
    let heights = parry3d::utils::Array2::new(5, 5, by_column.collect());
    let peer = parry3d::shape::HeightField::new(heights, [4.0, 1.0, 4.0].into());
    for xz in [DVec2::new(0.4, 0.5), DVec2::new(-1.3, 1.6)] {
        let origin = above(&field, xz, 5.0).as_vec3().to_array();
        let ray = parry3d::query::Ray::new(origin.into(), [0.0, -1.0, 0.0].into());
        assert!((peer.cast_local_ray(&ray, 100.0, true).unwrap() - 5.0).abs() < 1e-5);
    }
}
