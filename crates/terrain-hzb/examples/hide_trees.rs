//! Plants trees on rolling hills, culls them at each tier, and picks the ground ahead with a ray.

use glam::camera::rh::{proj::directx, view};
use glam::{DVec2, DVec3, UVec2, Vec3};
use terrain_hzb::{
    Culler, GridRect, Heightfield, Instance, Placement, Ray, Tier, View, Visibility,
};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // The map is 1,000 km out. The render origin is beside it, so `f32` positions stay small.
    let origin = DVec3::new(1e6, 0.0, 0.0);
    let size = UVec2::splat(1025);
    let placement = Placement::centred(origin, size, DVec2::splat(2.0));
    let hills = Heightfield::from_fn(size, placement, |at| {
        25.0 * (at.x as f32 / 40.0).sin() * (at.y as f32 / 55.0).cos()
    })?;
    let on_ground = |grid: DVec2| {
        let xz = placement.to_world(grid);
        Some((DVec3::new(xz.x, hills.height(xz)?, xz.y) - origin).as_vec3())
    };

    let trees: Vec<_> = GridRect::new(UVec2::ZERO, size / 4)
        .points()
        .filter_map(|at| on_ground(at.as_dvec2() * 4.0))
        .map(|foot| {
            Instance::from_box(
                foot - Vec3::new(2.0, 0.0, 2.0),
                foot + Vec3::new(2.0, 9.0, 2.0),
            )
        })
        .collect();

    let eye = on_ground(DVec2::splat(512.0)).ok_or("the eye is off the map")? + Vec3::Y * 1.7;
    let camera = View {
        range: 900.0,
        ..View::new(
            view::look_to_mat4(eye, Vec3::X, Vec3::Y),
            directx::perspective_infinite_reverse(1.0, 16.0 / 9.0, 0.1),
        )
    };
    let (mut culler, mut visibility) = (Culler::default(), Visibility::default());
    for tier in [Tier::Distance, Tier::Frustum, Tier::Horizon] {
        culler.prepare(origin, &View { tier, ..camera }, Some(&hills))?;
        visibility.cull(&[&culler], &trees, origin);
        println!("{tier:?}: {} of {} trees", visibility.count(), trees.len());
    }

    if let Some(hit) = hills.cast_ray(&Ray::new(origin + eye.as_dvec3(), DVec3::X)) {
        println!("The hill ahead is {:.1} m away.", hit.distance);
    }
    Ok(())
}
