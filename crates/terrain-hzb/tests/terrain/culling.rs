//! Distance, frustum and horizon. Every test runs on the CPU and, with the feature, on the GPU.

use fastrand::Rng;
use glam::camera::rh::proj::directx;
use glam::{DVec2, DVec3, Mat4, UVec2, Vec3};
use proptest::prelude::*;
use terrain_hzb::{
    Culler, GridRect, Heightfield, Instance, Placement, Tier, View, ViewError, Visibility,
};

use crate::landscapes::{any_landscape, cases, place};
use crate::oracle::Oracle;
use crate::scenery::{above, camera, rough, standing_box};

/// Who culled, and whether each instance was kept. Instances count from the origin.
fn verdicts(
    field: &Heightfield,
    origin: DVec3,
    views: &[View],
    instances: &[Instance],
) -> Vec<(&'static str, Vec<bool>)> {
    let mut cullers = vec![Culler::default(); views.len()];
    for (culler, view) in cullers.iter_mut().zip(views) {
        culler.prepare(origin, view, Some(field)).unwrap();
    }
    let mut visibility = Visibility::default();
    visibility.cull(&Vec::from_iter(&cullers), instances, origin);
    let kept = (0..instances.len()).map(|index| visibility.is_visible(index));
    vec![
        ("CPU", kept.collect()),
        #[cfg(feature = "gpu")]
        (
            "GPU",
            crate::rig::cull_with_terrain(field, origin, views, instances),
        ),
    ]
}

#[track_caller]
fn assert_kept(field: &Heightfield, views: &[View], instances: &[Instance], expected: &[bool]) {
    for (who, kept) in verdicts(field, DVec3::ZERO, views, instances) {
        assert_eq!(kept, expected, "on the {who}");
    }
}

/// Flat, 65 m square, with a wall 10 m high along x = 20.
pub fn walled() -> Heightfield {
    let height = |at: UVec2| if at.x == 20 { 10.0 } else { 0.0 };
    Heightfield::from_fn(UVec2::splat(65), Placement::default(), height).unwrap()
}

pub fn facing_the_wall() -> View {
    camera(Vec3::new(5.5, 2.0, 32.0), Vec3::X)
}

pub fn ball(x: f32, y: f32, z: f32) -> Instance {
    Instance::from_sphere(Vec3::new(x, y, z), 0.2)
}

fn any_view(field: &Heightfield, origin: DVec3, rng: &mut Rng) -> View {
    let scale = field.placement().cell_size.x;
    let mut xz = place(field, 0.05, rng);
    if rng.u8(..4) == 0 {
        xz = field
            .placement()
            .to_world(field.placement().to_grid(xz).round());
    }
    let eye = above(field, xz, (rng.f64().powi(2) * 6.0 - 0.1) * scale);
    let direction = Vec3::new(
        rng.f32() - 0.5,
        (rng.f32() - 0.6).powi(3) * 4.0,
        rng.f32() - 0.5,
    );
    let mut view = camera((eye - origin).as_vec3(), direction);
    let (near, far) = (scale as f32 * 0.3 * (rng.f32() + 0.01), scale as f32 * 50.0);
    let (near, far) = if rng.bool() { (near, far) } else { (far, near) };
    view.projection = directx::perspective(0.5 + rng.f32() * 2.0, 1.7, near, far);
    view.view = Mat4::from_rotation_z(rng.f32() - 0.5) * view.view;
    view
}

fn any_boxes(field: &Heightfield, origin: DVec3, rng: &mut Rng) -> Vec<Instance> {
    let scale = field.placement().cell_size.x;
    let any_box = |_| {
        let centre = above(
            field,
            place(field, 0.1, rng),
            (rng.f64() * 5.0 - 3.0) * scale,
        ) - origin;
        let half = [0; 3].map(|_| (rng.f32().powi(4) * 5.0 + 0.01) * scale as f32);
        Instance::from_box(
            centre.as_vec3() - Vec3::from(half),
            centre.as_vec3() + Vec3::from(half),
        )
    };
    (0..301).map(any_box).collect()
}

/// Culls with `field`, and judges by the terrain that is `drawn`.
fn assert_no_false_cull(
    field: &Heightfield,
    drawn: &Heightfield,
    origin: DVec3,
    view: View,
    instances: &[Instance],
) {
    let oracle = Oracle::new(drawn, origin, &view);
    let verdicts = verdicts(field, origin, &[view], instances);
    for (index, instance) in instances.iter().enumerate() {
        if let Some((who, _)) = verdicts.iter().find(|(_, kept)| !kept[index]) {
            assert!(
                !oracle.sees(instance, origin),
                "the {who} culled {instance:?} from {view:?}"
            );
        }
    }
}

proptest! {
    #![proptest_config(cases(150))]

    #[test]
    fn nothing_visible_is_culled((field, mut rng) in any_landscape(100)) {
        let origin = field.placement().corner + f64::from(rng.u8(..2)) * 300.0;
        let view = any_view(&field, origin, &mut rng);
        assert_no_false_cull(&field, &field, origin, view, &any_boxes(&field, origin, &mut rng));
    }
}

#[test]
fn nothing_visible_is_culled_where_sectors_are_several_cells_wide() {
    let mut rng = Rng::with_seed(3);
    for size in [UVec2::new(1500, 40), UVec2::new(40, 1500)] {
        let field = rough(size, Placement::default(), 16.0, 0.3, 5);
        let (middle, axis) = (field.extent().1 / 2.0, size.max_position());
        for end in [-0.99, 0.99] {
            let along = middle * DVec2::AXES[axis] * end;
            let eye = above(&field, middle + along, 12.0).as_vec3();
            let view = camera(eye, Vec3::new(-along.x as f32, 0.0, -along.y as f32));
            let boxes = any_boxes(&field, DVec3::ZERO, &mut rng);
            assert_no_false_cull(&field, &field, DVec3::ZERO, view, &boxes);
        }
    }
}

#[test]
fn nothing_visible_past_a_coarser_mesh_is_culled() {
    let mut rng = Rng::with_seed(2);
    let field = rough(UVec2::splat(129), Placement::default(), 40.0, 0.5, 1);
    let mesh = field.mesh(field.vertices(), 4, DVec3::ZERO).unwrap();
    let placement = Placement {
        cell_size: DVec2::splat(4.0),
        ..Placement::default()
    };
    let heights = mesh.positions.iter().map(|position| position.y).collect();
    let drawn = Heightfield::new(UVec2::splat(33), heights, placement).unwrap();
    for _ in 0..20 {
        let view = View {
            height_error: mesh.height_error,
            ..any_view(&drawn, DVec3::ZERO, &mut rng)
        };
        assert_no_false_cull(
            &field,
            &drawn,
            DVec3::ZERO,
            view,
            &any_boxes(&field, DVec3::ZERO, &mut rng),
        );
    }
}

#[test]
fn nearly_all_hidden_tiles_are_culled_on_rough_terrain() {
    let mut rng = Rng::with_seed(7);
    let field = rough(UVec2::splat(513), Placement::default(), 128.0, 0.3, 11);
    let tiles = GridRect::new(UVec2::ZERO, UVec2::splat(32)).points();
    let tile =
        |at: UVec2| standing_box(&field, DVec3::ZERO, at.as_dvec2() * 16.0 + 8.0, 15.99, 1.0);
    let tiles: Vec<_> = tiles.map(tile).collect();
    let (mut hidden, mut culled) = (0, [0; 2]);
    for _ in 0..8 {
        let eye = above(&field, place(&field, -0.1, &mut rng), 1.7).as_vec3();
        let view = camera(eye, Vec3::new(256.0 - eye.x, 0.0, 256.0 - eye.z));
        let oracle = Oracle::new(&field, DVec3::ZERO, &view);
        let verdicts = verdicts(&field, DVec3::ZERO, &[view], &tiles);
        for (index, tile) in tiles
            .iter()
            .enumerate()
            .filter(|(_, tile)| oracle.frames(tile, DVec3::ZERO))
        {
            let visible = oracle.sees(tile, DVec3::ZERO);
            hidden += u32::from(!visible);
            for (culled, (who, kept)) in culled.iter_mut().zip(&verdicts) {
                assert!(kept[index] || !visible, "the {who} culled {tile:?}");
                *culled += u32::from(!kept[index]);
            }
        }
    }
    println!("{culled:?} of {hidden} hidden tiles were culled");
    assert!(hidden > 2000);
    for culled in &culled[..1 + usize::from(cfg!(feature = "gpu"))] {
        assert!(culled * 100 >= hidden * 95);
    }
}

#[test]
fn each_tier_adds_its_test() {
    let (seen, behind_wall) = (ball(15.0, 1.0, 32.0), ball(30.0, 1.0, 32.0));
    let (behind_eye, far) = (ball(1.0, 1.0, 32.0), ball(55.0, 40.0, 60.0));
    let instances = [
        seen,
        behind_wall.never_occluded(),
        behind_wall,
        behind_eye.never_occluded(),
        far,
    ];
    for (tier, kept) in Tier::ALL.into_iter().zip([4, 3, 2, 2]) {
        let view = View {
            tier,
            range: 50.0,
            ..facing_the_wall()
        };
        assert_kept(
            &walled(),
            &[view],
            &instances,
            &[0, 1, 2, 3, 4].map(|index| index < kept),
        );
    }
}

#[test]
fn what_shows_through_a_slit_or_a_hole_is_kept() {
    let mut field = walled();
    let view = [facing_the_wall()];
    let instances = [
        ball(60.0, 1.0, 32.0),
        ball(60.0, 1.0, 50.0),
        ball(25.0, -3.0, 22.0),
    ];
    assert_kept(&field, &view, &instances, &[false; 3]);
    field
        .edit(GridRect::new(UVec2::new(20, 32), UVec2::ONE), |_, _| 0.0)
        .unwrap();
    assert_kept(&field, &view, &instances, &[true, false, false]);
    field
        .edit(GridRect::new(UVec2::new(13, 28), UVec2::ONE), |_, _| {
            f32::NAN
        })
        .unwrap();
    assert!(Oracle::new(&field, DVec3::ZERO, &view[0]).sees(
        &Instance::from_box(Vec3::new(24.9, -3.1, 21.9), Vec3::new(25.1, -2.9, 22.1)),
        DVec3::ZERO
    ));
    assert_kept(&field, &view, &instances, &[true, false, true]);
}

#[test]
fn two_eyes_cull_only_what_both_miss() {
    let eyes = [2.0, 30.0].map(|y| camera(Vec3::new(5.5, y, 32.0), Vec3::new(50.0, -y, 0.0)));
    let instances = [
        ball(55.0, 1.0, 32.0),
        ball(23.0, 1.0, 32.0),
        ball(9.0, 1.0, 32.0),
    ];
    assert_kept(&walled(), &eyes[..1], &instances, &[false, false, true]);
    assert_kept(&walled(), &eyes[1..], &instances, &[true, false, false]);
    assert_kept(&walled(), &eyes, &instances, &[true, false, true]);
}

#[test]
fn doubt_gives_no_horizon() {
    let plain = facing_the_wall();
    let doubtful = [
        camera(Vec3::new(5.5, -1.0, 32.0), Vec3::X),
        camera(Vec3::new(-0.5, 2.0, 32.0), Vec3::X),
        camera(Vec3::new(5.5, 0.03, 32.0), Vec3::X),
        View {
            projection: directx::orthographic(-9.0, 9.0, -9.0, 9.0, 0.0, 99.0),
            ..plain
        },
        View {
            height_error: 2.5,
            ..plain
        },
    ];
    for view in doubtful {
        assert_kept(&walled(), &[view], &[ball(30.0, 1.0, 32.0)], &[true]);
    }
    let unknown = [
        Instance::from_sphere(Vec3::X * 30.0, f32::INFINITY),
        ball(30.0, f32::NAN, 32.0),
    ];
    assert_kept(&walled(), &[plain], &unknown, &[true; 2]);
    assert!(Culler::default().may_see(&ball(1e6, 0.0, 0.0), DVec3::ZERO));
}

#[test]
fn height_error_lowers_the_horizon() {
    // The wall's top is 14.5 m away, and the line over it passes twice as far away at 18 m.
    let instances = [ball(34.5, 17.0, 32.0), ball(34.5, 10.0, 32.0)];
    let plain = facing_the_wall();
    assert_kept(&walled(), &[plain], &instances, &[false, false]);
    for view in [
        View {
            height_error: 1.0,
            ..plain
        },
        View {
            height_error_per_metre: 0.05,
            ..plain
        },
    ] {
        assert_kept(&walled(), &[view], &instances, &[true, false]);
    }
}

#[test]
fn a_hold_lasts_its_frames() {
    let instances = [
        ball(9.0, 1.0, 32.0).with_hold(2),
        ball(9.0, 1.0, 32.0),
        ball(9.0, 99.0, 32.0).with_hold(255),
    ];
    let (mut culler, mut visibility) = (Culler::default(), Visibility::default());
    #[cfg(feature = "gpu")]
    let mut rig = crate::rig::Rig::new(&instances, 1, Default::default());
    for (direction, expected) in [(1.0, &[0, 1][..]), (-1.0, &[0]), (-1.0, &[0]), (-1.0, &[])] {
        let view = camera(Vec3::new(5.5, 2.0, 32.0), Vec3::X * direction);
        culler.prepare(DVec3::ZERO, &view, None).unwrap();
        visibility.cull(&[&culler], &instances, DVec3::ZERO);
        assert_eq!(Vec::from_iter(visibility.visible()), expected);
        assert_eq!(visibility.count(), expected.len());
        #[cfg(feature = "gpu")]
        assert_eq!(
            rig.cull(DVec3::ZERO, &[view], Default::default()),
            [0, 1, 2].map(|index| expected.contains(&index))
        );
    }
}

#[test]
fn a_bad_view_is_named() {
    let plain = facing_the_wall();
    let refusal = |origin, view| Culler::default().prepare(origin, &view, None).unwrap_err();
    assert_eq!(refusal(DVec3::NAN, plain), ViewError::Origin);
    assert_eq!(
        refusal(
            DVec3::ZERO,
            View {
                view: Mat4::ZERO,
                ..plain
            }
        ),
        ViewError::Matrix("view")
    );
    assert_eq!(
        refusal(
            DVec3::ZERO,
            View {
                projection: Mat4::NAN,
                ..plain
            }
        ),
        ViewError::Matrix("projection")
    );
    let negative = refusal(
        DVec3::ZERO,
        View {
            range: -1.0,
            ..plain
        },
    );
    assert_eq!(negative.to_string(), "`range` must be 0 or more, not -1");
}
