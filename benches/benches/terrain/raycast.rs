//! A thousand rays on one thread, against parry3d's heightfield.

use benches::{Case, Suite};
use fastrand::Rng;
use glam::{DVec2, DVec3};
use parry3d::query::RayCast;
use terrain_hzb::{Heightfield, Ray};

use crate::scenery::above;
use crate::somewhere;

const RAYS: usize = 1000;

pub fn run(suite: &mut Suite, field: &impl std::ops::Deref<Target = Heightfield>) {
    // From 2 to 30 m over the ground and within 3 degrees of level, until they hit or leave the map.
    suite.case("raycast", |case| {
        time(case, field, |xz, heading, rng| {
            let direction = DVec3::new(heading.x, (rng.f64() - 0.5) * 0.1, heading.y);
            Ray::new(
                above(field, xz, 2.0 + rng.f64() * 28.0),
                direction.normalize(),
            )
        });
    });
    // From eye height, level to steeply down, for 1 to 8 m.
    suite.case("raycast-short", |case| {
        time(case, field, |xz, heading, rng| Ray {
            origin: above(field, xz, 1.7),
            direction: DVec3::new(heading.x, -rng.f64(), heading.y).normalize(),
            max_distance: 1.0 + rng.f64() * 7.0,
        });
    });
    suite.case("raycast-vertical", |case| {
        time(case, field, |xz, _, _| {
            Ray::new(above(field, xz, 50.0), DVec3::NEG_Y)
        });
    });
    // Down from 300 m, as when picking from a strategy game's camera.
    suite.case("raycast-pick", |case| {
        time(case, field, |xz, heading, rng| {
            let direction = DVec3::new(heading.x, -0.5 - rng.f64() * 2.0, heading.y);
            Ray::new(above(field, xz, 300.0), direction.normalize())
        });
    });
}

fn time(case: &mut Case, field: &Heightfield, ray: impl Fn(DVec2, DVec2, &mut Rng) -> Ray) {
    let mut rng = Rng::with_seed(4);
    let any_ray = |_| {
        let heading = DVec2::from_angle(rng.f64() * std::f64::consts::TAU);
        ray(somewhere(field, 0.9, &mut rng), heading, &mut rng)
    };
    let rays: Vec<_> = (0..RAYS).map(any_ray).collect();
    let mut ours = Vec::new();
    case.cpu("pyramid", || {
        ours.clear();
        ours.extend(rays.iter().map(|ray| field.cast_ray(ray)));
    });

    let side = field.size().x as usize;
    let by_column =
        (0..side * side).map(|index| field.heights()[index % side * side + index / side]);
    let heights = parry3d::utils::Array2::new(side, side, by_column.collect());
    let width = (side - 1) as f32;
    let peer = parry3d::shape::HeightField::new(heights, [width, 1.0, width].into());
    let narrow = |vector: DVec3| vector.as_vec3().to_array().into();
    let convert = |ray: &Ray| {
        let limit = (ray.max_distance as f32).min(f32::MAX);
        (
            parry3d::query::Ray::new(narrow(ray.origin), narrow(ray.direction)),
            limit,
        )
    };
    let rays: Vec<_> = rays.iter().map(convert).collect();
    let mut theirs = Vec::new();
    case.cpu("parry", || {
        theirs.clear();
        theirs.extend(
            rays.iter()
                .map(|(ray, limit)| peer.cast_local_ray_and_get_normal(ray, *limit, true)),
        );
    });

    // parry works in f32, so a grazing ray may land elsewhere.
    let differing = ours.iter().zip(&theirs).filter(|pair| match pair {
        (Some(ours), Some(theirs)) => {
            (ours.distance - f64::from(theirs.time_of_impact)).abs() > 0.1
        }
        (ours, theirs) => ours.is_some() != theirs.is_some(),
    });
    let differing = differing.count();
    assert!(
        differing <= RAYS / 100,
        "{differing} rays differ from parry's"
    );
    case.row("pyramid")
        .figure("hits", ours.iter().flatten().count())
        .figure("differing", differing);
}
