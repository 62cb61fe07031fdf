use std::time::Duration;

use frame_clock::{FrameClock, Pacing, Settings};
use proptest::prelude::*;

use crate::traces::*;

/// Stretches of nearly steady ticks, in nanoseconds, from far faster than a display to far slower.
fn intervals() -> impl Strategy<Value = Vec<u64>> {
    let stretch = (0..90_000_000_u64, 0..3_000_000_u64, 1..200_usize)
        .prop_flat_map(|(base, spread, count)| prop::collection::vec(base..=base + spread, count));
    prop::collection::vec(stretch, 1..6).prop_map(|stretches| stretches.concat())
}

proptest! {
    #[test]
    fn no_time_is_lost_or_invented_short_of_the_clamp(
        intervals in intervals(),
        target_rate in prop::option::of(10.0..300.0),
        reported in prop::option::of(24.0..360.0),
        pacing in prop::sample::select(&[Pacing::Vsync, Pacing::Free]),
        step_rate in 1..500_u32,
    ) {
        let settings = Settings { target_rate, pacing, step_rate, ..Settings::default() };
        let mut clock = FrameClock::new(settings).unwrap();
        clock.set_refresh_rate(reported);
        let [mut now, mut clamped, mut handed_out, mut dropped] = [Duration::ZERO; 4];
        let mut steps = 0;
        clock.tick(now);
        for interval in intervals.into_iter().map(Duration::from_nanos) {
            now += interval;
            clamped += interval.min(settings.max_delta);
            let Some(frame) = clock.tick(now) else { continue };
            handed_out += frame.delta;
            dropped += frame.dropped;
            steps += frame.steps;
            prop_assert_eq!(frame.time, handed_out);
            // Smoothing carries less than one period, of at most 50 ms, and running free none.
            let carry = if pacing == Pacing::Free { 0.0 } else { 0.05 };
            prop_assert!(handed_out.abs_diff(clamped) <= seconds(carry));
            prop_assert!(frame.steps <= 4 && (0.0..1.0).contains(&frame.alpha));
            let due = (handed_out.as_secs_f64() - dropped.as_secs_f64()) * f64::from(step_rate);
            let owed = due - f64::from(steps);
            prop_assert!((-0.063..1.001).contains(&owed), "{}", owed);
            prop_assert!((owed.max(0.0) - f64::from(frame.alpha)).abs() < 0.001);
        }
    }

    #[test]
    fn any_timestamps_give_bounded_frames(timestamps in prop::collection::vec(any::<u64>(), 200)) {
        let mut clock = limited_to(60.0, Pacing::Vsync);
        clock.set_speed(100.0).unwrap();
        for now in timestamps.into_iter().map(Duration::from_nanos).chain([Duration::MAX]) {
            prop_assert!(clock.wait(now) < seconds(0.1));
            let frame = clock.tick(now);
            prop_assert!(frame.is_none_or(|frame| frame.real_delta < seconds(0.15)));
        }
    }
}

#[test]
fn time_from_skipped_ticks_is_handed_over_whole() {
    let frames = play(
        &mut limited_to(5.0, Pacing::Vsync),
        refreshes(0.0, 60.0, 600),
    );
    assert_near(frames.last().unwrap().delta.as_secs_f64(), 0.2, 1e-4);
}

#[test]
fn a_glitch_backwards_adds_no_time() {
    let frames = play(&mut FrameClock::default(), [1.0, 1.02, 1.01, 1.04]);
    assert_eq!(frames[2].delta, Duration::ZERO);
    assert_near(frames[3].time.as_secs_f64(), 0.04, 1e-8);
}

#[test]
fn neither_a_reset_timer_nor_a_long_gap_freezes_the_clock() {
    for restart in [0.0, 8.0 * 3600.0] {
        let mut clock = limited_to(60.0, Pacing::Vsync);
        let before = play(&mut clock, refreshes(100.0, 60.0, 100));
        let after = play(&mut clock, refreshes(restart, 60.0, 100));
        assert!(after.len() >= 99 && after[0].delta <= seconds(0.067));
        assert!(after[2..].iter().all(|frame| frame.steps == 1));
        let elapsed = after.last().unwrap().time - before[99].time;
        assert_near(elapsed.as_secs_f64(), 101.0 / 60.0, 0.04);
    }
}

#[test]
fn steps_that_cost_more_than_they_last_leave_no_debt() {
    let mut clock = FrameClock::new(Settings {
        max_delta: seconds(1.0),
        ..Settings::default()
    })
    .unwrap();
    let (mut now, mut dropped) = (0.0, Duration::ZERO);
    for _ in 0..500 {
        let frame = clock.tick(seconds(now)).unwrap();
        assert!(frame.steps <= 4);
        dropped += frame.dropped;
        now += 0.005 + 0.025 * f64::from(frame.steps);
    }
    assert!(dropped > seconds(10.0));
    let recovered = play(&mut clock, refreshes(now, 60.0, 10));
    assert!(recovered[1..].iter().all(|frame| frame.steps == 1));
}

#[test]
fn pause_and_slow_motion_change_game_time_alone() {
    let mut clock = FrameClock::default();
    clock.set_speed(0.25).unwrap();
    let slow = play(&mut clock, refreshes(0.0, 50.0, 406));
    assert_eq!(slow[400].time, Duration::from_secs(2));
    assert_eq!(slow.iter().map(|frame| frame.steps).sum::<u32>(), 121);
    clock.set_paused(true);
    for frame in play(&mut clock, refreshes(406.0 / 50.0, 50.0, 50)) {
        assert_eq!((frame.steps, frame.delta), (0, Duration::ZERO));
        assert_eq!((frame.time, frame.alpha), (slow[405].time, slow[405].alpha));
        assert_near(frame.real_delta.as_secs_f64(), 0.02, 1e-6);
    }
}

#[test]
fn seven_days_are_exact() {
    let mut clock = FrameClock::default();
    let (mut steps, ticks) = (0_u64, 7 * 24 * 3600 * 20);
    for tick in 0..=ticks {
        let now = Duration::from_millis(50 * tick);
        let frame = clock.tick(now).unwrap();
        steps += u64::from(frame.steps);
        assert_eq!(frame.time, now);
        assert_near(
            frame.shader_time.into(),
            (tick % 72_000) as f64 / 20.0,
            0.00025,
        );
    }
    assert_eq!(steps, 3 * ticks);
}

#[test]
fn a_bad_setting_is_named_and_changes_nothing() {
    type Edit = fn(&mut Settings);
    let edits: [(&str, Edit); 5] = [
        ("step_rate", |settings| settings.step_rate = 0),
        ("max_steps", |settings| settings.max_steps = 0),
        ("max_delta", |settings| settings.max_delta = Duration::ZERO),
        ("target_rate", |settings| {
            settings.target_rate = Some(f64::NAN)
        }),
        ("shader_period", |settings| {
            settings.shader_period = Duration::MAX
        }),
    ];
    let mut clock = FrameClock::default();
    for (field, edit) in edits {
        let mut settings = Settings::default();
        edit(&mut settings);
        assert_eq!(clock.set_settings(settings).unwrap_err().field, field);
    }
    let message = clock.set_speed(-1.0).unwrap_err().to_string();
    assert_eq!(message, "`speed` is -1.0, but must be within 0.0..=100.0");
    assert_eq!(
        (clock.settings(), clock.speed()),
        (Settings::default(), 1.0)
    );
}
