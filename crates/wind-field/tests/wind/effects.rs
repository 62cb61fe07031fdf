use glam::{Vec3Swizzles, Vec4, Vec4Swizzles};
use test_support::Gpu;
use wind_field::{EffectFrame, EffectSettings, Effects, WindError};

use crate::scene::*;
use crate::*;

fn hilly() -> Scene {
    Scene::plain(true, EffectSettings::default())
}

/// The distances between the same motes in two scenes, in the world, from the least.
fn mote_distances(a: &Scene, b: &Scene) -> Vec<f32> {
    let shift = (a.origin - b.origin).as_vec3();
    let pairs = a.motes().into_iter().zip(b.motes());
    let mut distances = Vec::from_iter(pairs.map(|(a, b)| b.position.distance(a.position + shift)));
    distances.sort_by(f32::total_cmp);
    distances
}

#[test]
fn nothing_is_ever_underground() {
    let (mut scene, mut lifted) = (hilly().guided_east(), 0);
    for _ in 0..180 {
        scene.player += DVec3::new(0.05, 0.01, 0.1);
        scene.step(2 * FRAME);
        for point in scene.streaks().as_flattened() {
            let height = point.y - hill_height(point.xz());
            assert!(height > 0.59, "{point}");
            lifted += u32::from(height < 0.61);
        }
        let above = |mote: &Mote| mote.position.y > hill_height(mote.position.xz());
        assert!(scene.motes().iter().all(above));
    }
    assert!(lifted > 100, "the ground never came near");
}

#[test]
fn a_gust_plays_the_same_at_30_and_144_frames_a_second() {
    let [mut slow, mut fast] = [(); 2].map(|()| hilly());
    for scene in [&mut slow, &mut fast] {
        scene.wind.guide(DVec3::ZERO, DVec3::splat(90.0)).unwrap();
    }
    for _ in 0..12 {
        slow.play(0.5, 30.0);
        fast.play(0.5, 144.0);
        let streaks = slow.streaks().into_iter().zip(fast.streaks());
        for (a, b) in streaks.flat_map(|(a, b)| a.into_iter().zip(b)) {
            assert!(a.xzw().abs_diff_eq(b.xzw(), 1e-3), "{a} and {b}");
            assert!(a.w == 0.0 || (a.y - b.y).abs() < 0.25, "{a} and {b}");
        }
        let distances = mote_distances(&slow, &fast);
        assert!(distances[2048] < 0.1, "{}", distances[2048]);
        assert!(
            slow.showing_within(12.0)
                .abs_diff(fast.showing_within(12.0))
                < 40
        );
    }
}

#[test]
fn streaks_run_downwind_at_their_own_speeds_and_restart_behind_the_player() {
    let mut scene = Scene::flat().guided_east();
    scene.play(1.0, 30.0);
    let (mut restarts, mut speeds) = (0, Vec::new());
    for _ in 0..80 {
        let before = scene.streaks();
        scene.player.x += 0.1;
        scene.step(2 * FRAME);
        speeds.clear();
        for (before, after) in before.iter().zip(scene.streaks()) {
            let advance = after[0].x - before[0].x;
            if advance < 0.0 {
                restarts += 1;
                assert!(after[0].x < scene.player.x as f32);
                assert!(before.iter().chain(&after).all(|point| point.w < 0.1));
            } else {
                speeds.push(advance * 30.0);
            }
            let span = |part: fn(&Vec4) -> f32| {
                let values = after.iter().map(part);
                values.clone().fold(f32::MIN, f32::max) - values.fold(f32::MAX, f32::min)
            };
            assert!(span(|point| point.z) > 0.05 && span(|point| point.y) < 0.55);
        }
    }
    speeds.sort_by(f32::total_cmp);
    assert!(restarts >= 8, "{restarts}");
    assert!(speeds[0] > 9.0 && speeds[speeds.len() - 1] > 1.2 * speeds[0]);
}

#[test]
fn a_second_call_never_makes_a_streak_jump_or_blink() {
    let mut scene = Scene::flat().guided_east();
    scene.play(2.0, 30.0);
    scene.wind.guide(DVec3::ZERO, DVec3::Z * 90.0).unwrap();
    for _ in 0..400 {
        let before = scene.streaks();
        scene.step(FRAME);
        for (a, b) in before
            .as_flattened()
            .iter()
            .zip(scene.streaks().as_flattened())
        {
            assert!((a.w - b.w).abs() < 0.15);
            assert!(a.w.max(b.w) < 0.03 || a.xyz().distance(b.xyz()) < 0.5);
        }
    }
}

#[test]
fn a_new_gust_owes_nothing_to_an_old_wind() {
    let mut reused = Scene::flat();
    reused.wind.guide(DVec3::ZERO, -EAST).unwrap();
    reused.step(seconds(2.0));
    reused.wind = Wind::default();
    reused.step(Duration::ZERO);
    let [reused, fresh] = [reused, Scene::flat()].map(|scene| {
        let mut scene = scene.guided_east();
        scene.step(seconds(2.0));
        scene.streaks()
    });
    assert_eq!(reused, fresh);
    assert!(fresh.as_flattened().iter().any(|point| point.w > 0.9));
}

#[test]
fn the_air_fills_gradually_and_empties_again() {
    let mut scene = Scene::flat().guided_east();
    let calm = scene.showing_within(12.0);
    let mut counts = vec![calm];
    for _ in 0..24 {
        scene.step(2 * FRAME);
        counts.push(scene.showing_within(12.0));
    }
    assert!(calm > 300 && counts[24] > calm * 5 / 2, "{counts:?}");
    assert!(
        counts
            .windows(2)
            .all(|pair| pair[1].abs_diff(pair[0]) < 200)
    );
    scene.play(6.0, 30.0);
    assert!(scene.showing_within(12.0) < calm * 3 / 2);
}

#[test]
fn motes_respawn_upwind_and_unseen() {
    let (mut scene, mut respawned) = (Scene::flat().guided_east(), 0);
    scene.play(1.0, 30.0);
    for _ in 0..30 {
        let before = scene.motes();
        scene.step(FRAME);
        for (before, after) in before.iter().zip(scene.motes()) {
            if before.position.distance(after.position) > 1.0 {
                assert!(before.scale.max(after.scale) < 0.03);
                respawned += u32::from(before.position.x > 10.0 && after.position.x < -10.0);
            }
        }
    }
    assert!(respawned > 200, "{respawned}");
}

#[test]
fn pollen_does_not_jam_in_the_lulls() {
    let mut scene = Scene::flat();
    let even = scene.showing_within(8.0);
    for _ in 0..40 {
        scene.play(1.0, 10.0);
        let count = scene.showing_within(8.0);
        assert!((even / 2..even * 3 / 2).contains(&count), "{count}, {even}");
    }
}

#[test]
fn pollen_stays_round_a_player_who_runs_or_teleports() {
    let mut scene = Scene::flat();
    for stride in [DVec3::new(-0.7, 0.0, 0.4), DVec3::Z * 300.0, DVec3::X * 1e9] {
        for _ in 0..40 {
            scene.player += stride;
            scene.origin = scene.player;
            scene.step(2 * FRAME);
        }
        let count = scene.showing_within(12.0);
        assert!((400..800).contains(&count), "{count}");
    }
}

#[test]
fn first_frames_at_different_times_show_pollen_further_on() {
    let [early, late] = [0.0, 0.1].map(|time| {
        let mut scene = Scene::flat();
        let device = &Gpu::baseline().device;
        scene.effects = Effects::new(device, &scene.pipelines, Default::default()).unwrap();
        scene.step(seconds(time));
        scene
    });
    assert!((0.2..0.4).contains(&mote_distances(&early, &late)[2048]));
}

#[test]
fn moving_the_origin_moves_nothing() {
    let [mut fixed, mut moved] = [(); 2].map(|()| Scene::flat().guided_east());
    for origin in [DVec3::ZERO, DVec3::new(1e5, 70.0, -1e5), DVec3::splat(20.0)] {
        moved.origin = origin;
        fixed.play(0.5, 30.0);
        moved.play(0.5, 30.0);
        assert!(mote_distances(&fixed, &moved)[4000] < 0.05);
        for (a, b) in fixed.streaks().iter().zip(moved.streaks()) {
            assert_near(a[9].xyz(), b[9].xyz() + origin.as_vec3(), 0.02);
        }
    }
}

#[test]
fn bad_frames_and_settings_are_refused_and_change_nothing() {
    let (gpu, mut scene) = (Gpu::baseline(), Scene::flat());
    let frame = EffectFrame {
        wind: &scene.wind,
        gpu_wind: &scene.gpu_wind,
        ground: None,
        player: DVec3::ZERO,
        origin: DVec3::ZERO,
    };
    let mut refusal = |frame: EffectFrame| {
        let prepared = gpu.run(|encoder| scene.effects.prepare(&gpu.queue, encoder, &frame));
        prepared.unwrap_err()
    };
    let (player, ground) = (DVec3::NAN, Some(frame.gpu_wind.bind_group()));
    let error = refusal(EffectFrame { player, ..frame });
    assert!(error.to_string().starts_with("`player` is NaN"));
    assert_eq!(
        refusal(EffectFrame { ground, ..frame }),
        WindError::GroundMismatch
    );
    let mut settings = EffectSettings::default();
    settings.pollen.count = u32::MAX;
    let error = scene
        .effects
        .set_settings(&gpu.device, settings)
        .unwrap_err();
    assert!(error.to_string().starts_with("`pollen.count`"));

    scene.step(FRAME);
    assert!(scene.motes().iter().all(|mote| mote.position.is_finite()));
    settings.pollen.count = 65;
    scene.effects.set_settings(&gpu.device, settings).unwrap();
    scene.step(FRAME);
    assert_eq!(scene.motes().len(), 65);
    assert!(scene.motes()[64].position.y > 0.0);
}
