use glam::{DVec3, Vec3, Vec3Swizzles};
use grass::{Frame, Mesh, Settings, Species, Trampler, Trampling};
use grass_stage::Stage;

use crate::strips::{self, Strip};
use crate::support::*;

const RECOVERY: f64 = 4.0;

/// Upright blades, on the ground and on a mesh in its place.
fn stages() -> [Stage; 2] {
    let settings = Settings {
        species: vec![Species {
            lean: 0.05,
            curl: 0.1,
            ..blades().species[0]
        }],
        trampling: Trampling {
            recovery: RECOVERY as f32,
            range: 20.0,
        },
        ..blades()
    };
    let mut stages = [(); 2].map(|()| stage(calm(), settings.clone()));
    let floor = Mesh {
        positions: &[
            [-9.0, 0.0, -9.0],
            [-9.0, 0.0, 9.0],
            [9.0, 0.0, 9.0],
            [9.0, 0.0, -9.0],
        ]
        .map(Vec3::from),
        triangles: &[[0, 1, 2], [0, 2, 3]],
        ..Mesh::default()
    };
    stages[1].field.set_mesh(Some(&floor)).unwrap();
    stages[1].advance(&Frame::default());
    stages
}

fn press(stage: &mut Stage, time: f64, tramplers: &[Trampler]) {
    stage.advance(&Frame {
        time,
        tramplers,
        ..Frame::default()
    });
}

fn around(stage: &Stage) -> Vec<Strip> {
    strips::seen(stage, &from_above(Vec3::ZERO, 5.0))
}

fn on_path(x: f32) -> impl Fn(Vec3) -> bool {
    move |root| (root.x - x).abs() < 0.25 && root.z.abs() < 0.2
}

fn along_x(x: f64) -> DVec3 {
    DVec3::new(x, 0.4, 0.0)
}

#[test]
fn a_walk_and_a_stop_leave_the_same_trail_at_any_frame_rate() {
    let walker = |time: f64| along_x(6.0 * time.min(0.5) - 1.5);
    let trails = [30, 60, 144].map(|rate| {
        stages().map(|mut stage| {
            for frame in 1..=rate * 2 / 3 {
                let [before, now] =
                    [frame - 1, frame].map(|frame| f64::from(frame) / f64::from(rate));
                press(
                    &mut stage,
                    now,
                    &[Trampler::sphere(walker(before), walker(now), 0.5)],
                );
            }
            press(&mut stage, 2.0, &[]);
            around(&stage)
        })
    });
    for ground in 0..2 {
        assert!(strips::mean(&trails[0][ground], on_path(0.0), Strip::uprightness) < 0.75);
        for other in &trails[1..] {
            let mut pairs = strips::pairs(&trails[0][ground], &other[ground]);
            pairs.retain(|(strip, _)| strip.root().x.abs() < 2.0 && strip.root().z.abs() < 0.7);
            let gaps = pairs.iter().map(|(a, b)| a.tip().distance(b.tip()));
            let mean_gap = gaps.sum::<f32>() / pairs.len() as f32;
            assert!(
                mean_gap < 0.02,
                "tips are {mean_gap} m apart on ground {ground}"
            );
        }
    }
}

#[test]
fn a_fast_mover_lays_an_unbroken_trail_forwards_and_parts_its_sides() {
    for mut stage in stages() {
        press(
            &mut stage,
            1.0 / 30.0,
            &[Trampler::sphere(along_x(-4.0), along_x(4.0), 0.5)],
        );
        let strips = around(&stage);
        for x in (-7..=7).map(|half_metres| half_metres as f32 / 2.0) {
            assert!(strips::mean(&strips, on_path(x), Strip::uprightness) < 0.35);
            assert!(
                strips::mean(&strips, on_path(x), |strip| (strip.tip().x
                    - strip.root().x)
                    / strip.length)
                    > 0.7
            );
        }
        let beside = |root: Vec3| root.x.abs() < 3.0 && (0.35..0.55).contains(&root.z.abs());
        assert!(
            strips::mean(&strips, beside, |strip| strip.tip().z.abs()
                - strip.root().z.abs())
                > 0.15
        );
        assert!(strips::mean(&strips, |root| root.z.abs() > 1.0, Strip::uprightness) > 0.97);
    }
}

#[test]
fn grass_recovers_by_the_time_elapsed_while_nobody_looks() {
    for mut stage in stages() {
        let untouched = around(&stage);
        press(
            &mut stage,
            0.1,
            &[Trampler::sphere(along_x(-1.0), along_x(1.0), 0.5)],
        );
        press(&mut stage, 0.1 + 0.6 * RECOVERY, &[]);
        let rising = strips::mean(&around(&stage), on_path(0.0), Strip::uprightness);
        assert!((0.45..0.9).contains(&rising), "{rising}");
        // Swapping the maps must not stop the clock.
        stage.field.set_maps(None);
        press(&mut stage, 0.11 + RECOVERY, &[]);
        assert!(around(&stage) == untouched);
    }
}

#[test]
fn a_trail_goes_round_a_sharp_corner() {
    let path = [along_x(-2.0), along_x(0.0), along_x(0.0) + DVec3::Z * 2.0];
    for mut stage in stages() {
        for (time, leg) in [0.03, 0.06].into_iter().zip(path.windows(2)) {
            press(&mut stage, time, &[Trampler::sphere(leg[0], leg[1], 0.4)]);
        }
        let strips = around(&stage);
        let standing_at = |x, z| {
            strips::mean(
                &strips,
                |root| root.distance(Vec3::new(x, 0.0, z)) < 0.2,
                Strip::uprightness,
            )
        };
        assert!(standing_at(-0.3, 0.0) < 0.5 && standing_at(-1.0, 1.0) > 0.95);
    }
}

#[test]
fn a_trail_stays_put_while_the_focus_and_the_origin_move() {
    let [mut stage, _] = stages();
    press(
        &mut stage,
        0.1,
        &[Trampler::sphere(along_x(-1.0), along_x(1.0), 0.5)],
    );
    let origin = DVec3::new(2.3, 0.0, 1.1);
    stage.advance(&Frame {
        time: 0.2,
        origin,
        focus: Some(DVec3::new(9.0, 0.0, -7.0)),
        ..Frame::default()
    });
    let in_world = |root: Vec3| on_path(0.0)(root + origin.as_vec3());
    assert!(strips::mean(&around(&stage), in_world, Strip::uprightness) < 0.35);
}

#[test]
fn hundreds_of_spheres_and_capsules_press_at_once_but_not_from_the_air() {
    let trampler = |index: usize| Trampler {
        position: DVec3::new(
            (index % 16) as f64 - 7.5,
            if index.is_multiple_of(5) { 3.0 } else { 0.2 },
            (index / 16) as f64 - 7.5,
        ),
        axis: Vec3::Y * (index % 2) as f32,
        radius: 0.3,
        motion: Vec3::ZERO,
    };
    let tramplers: Vec<_> = (0..256).map(trampler).collect();
    for mut stage in stages() {
        stage.advance(&Frame {
            time: 0.1,
            tramplers: &tramplers,
            focus: Some(DVec3::ZERO),
            ..Frame::default()
        });
        let strips = strips::seen(&stage, &from_above(Vec3::ZERO, 8.5));
        for trampler in &tramplers {
            let under = |root: Vec3| root.xz().distance(trampler.position.as_vec3().xz()) < 0.25;
            let standing = strips::mean(&strips, under, Strip::uprightness);
            assert_eq!(
                standing < 0.6,
                trampler.position.y < 1.0,
                "{standing} under {trampler:?}"
            );
        }
    }
}
