use frame_clock::{Frame, FrameClock, Pacing};

use crate::traces::*;

/// A native loop that oversleeps by up to 1 ms and then works for `work` seconds, without vsync.
fn sleep_and_render(clock: &mut FrameClock, until: f64, work: f64) -> Vec<Frame> {
    let mut random = fastrand::Rng::with_seed(7);
    let (mut now, mut frames) = (0.0, Vec::new());
    while now < until {
        let wait = clock.wait(seconds(now)).as_secs_f64();
        if wait > 0.0 {
            now += wait + 0.001 * random.f64();
        }
        frames.extend(clock.tick(seconds(now)));
        now += work;
    }
    frames
}

#[test]
fn the_divisor_keeps_the_rate_at_or_under_the_target() {
    let cases = [
        (60.05, 60.0, 1),
        (120.1, 120.0, 1),
        (360.0, 120.0, 3),
        (165.0, 120.0, 2),
        (144.0, 60.0, 3),
        (60.0, 240.0, 1),
    ];
    for (refresh, target, divisor) in cases {
        for reported in [None, Some(refresh)] {
            let mut clock = limited_to(target, Pacing::Vsync);
            clock.set_refresh_rate(reported);
            let trace = refreshes(1.0, refresh, 6000).map(jitter(0.0001, 3));
            let frames = play(&mut clock, trace);
            assert_eq!(clock.divisor(), divisor, "{target} on {refresh}");
            let budget = f64::from(divisor) / refresh;
            for frame in &frames[100..] {
                assert_near(frame.interval.as_secs_f64(), budget, 0.001);
                assert_near(frame.delta.as_secs_f64(), budget, budget * 0.005);
            }
        }
    }
}

#[test]
fn the_rate_is_read_through_a_coarse_timer() {
    for rate in [60.0, 120.0, 144.0, 240.0, 360.0] {
        let mut clock = FrameClock::default();
        let mut trace = refreshes(1.0004, rate, 1000).map(through_millisecond_timer);
        play(&mut clock, trace.by_ref().take(61));
        assert_near(clock.refresh_rate().unwrap(), rate, rate * 0.005);
        play(&mut clock, trace);
        assert_near(clock.refresh_rate().unwrap(), rate, rate * 0.0005);
    }
}

#[test]
fn dropped_frames_and_long_gaps_do_not_bias_the_estimate() {
    let before = refreshes(0.0, 144.0, 40).enumerate();
    let before = before.filter_map(|(index, time)| (index % 5 != 3).then_some(time));
    let mut clock = FrameClock::default();
    play(&mut clock, before.chain(refreshes(0.777, 144.0, 40)));
    assert_near(clock.refresh_rate().unwrap(), 144.0, 0.01);
}

#[test]
fn a_move_to_another_display_is_noticed() {
    for (first, second, divisor) in [(60.0, 144.0, 3), (144.0, 60.0, 1), (120.0, 60.0, 1)] {
        let mut clock = limited_to(60.0, Pacing::Vsync);
        play(&mut clock, refreshes(0.0, first, 500));
        play(&mut clock, refreshes(500.0 / first, second, 180));
        assert_near(clock.refresh_rate().unwrap(), second, 0.1);
        assert_eq!(clock.divisor(), divisor);
    }
}

#[test]
fn a_report_is_overruled_by_faster_ticks_but_not_by_a_slow_game() {
    for (ticks, believed) in [(144.0, 144.0), (30.0, 60.0), (45.0, 60.0)] {
        let mut clock = FrameClock::default();
        clock.set_refresh_rate(Some(60.0));
        play(&mut clock, refreshes(0.0, ticks, 300));
        assert_near(clock.refresh_rate().unwrap(), believed, 0.01);
    }
}

#[test]
fn the_limiter_works_whatever_the_platform_reports() {
    for pacing in [Pacing::Vsync, Pacing::Free] {
        for reported in [0.0, f64::NAN, -60.0, 1.0, 50.0, 100.0] {
            let mut clock = limited_to(50.0, pacing);
            clock.set_refresh_rate(Some(reported));
            let frames = sleep_and_render(&mut clock, 60.0, 0.002);
            assert_near(frames.len() as f64 / 60.0, 50.0, 0.6);
            assert_near(frames.last().unwrap().time.as_secs_f64(), 60.0, 0.05);
        }
    }
}

#[test]
fn a_target_slower_than_the_clamp_loses_no_time() {
    let frames = sleep_and_render(&mut limited_to(5.0, Pacing::Free), 10.0, 0.002);
    let last = frames.last().unwrap();
    assert_near(last.time.as_secs_f64(), last.index as f64 / 5.0, 0.002);
}

#[test]
fn a_display_that_paces_needs_no_wait() {
    let mut clock = limited_to(60.0, Pacing::Vsync);
    clock.set_refresh_rate(Some(60.0));
    for time in refreshes(0.0, 60.05, 6000) {
        assert!(clock.tick(seconds(time)).is_some());
        assert!(clock.wait(seconds(time + 0.002)).is_zero());
    }
}

#[test]
fn variable_refresh_does_not_flap_the_divisor() {
    let mut random = fastrand::Rng::with_seed(5);
    let mut erratic = |_: f64| 40.0 + 104.0 * random.f64();
    let mut sweeping = |time: f64| 92.0 + 52.0 * (time * 0.9).sin();
    let rates: [&mut dyn FnMut(f64) -> f64; 2] = [&mut erratic, &mut sweeping];
    for rate in rates {
        let mut clock = limited_to(60.0, Pacing::Vsync);
        let (mut now, mut changes, mut frames) = (0.0, 0, 0);
        while now < 300.0 {
            let divisor = clock.divisor();
            frames += u32::from(clock.tick(seconds(now)).is_some());
            changes += u32::from(now > 10.0 && clock.divisor() != divisor);
            now += 1.0 / rate(now);
        }
        assert_eq!(changes, 0);
        assert!((45 * 300..=60 * 300).contains(&frames), "{frames}");
    }
}

#[test]
fn running_free_takes_time_as_measured() {
    let mut clock = limited_to(1000.0, Pacing::Free);
    clock.set_refresh_rate(Some(144.0));
    let trace = refreshes(1.0, 90.0, 500).map(jitter(0.001, 4));
    let frames = play(&mut clock, trace);
    assert_eq!(frames.len(), 500);
    assert!(frames.iter().all(|frame| frame.delta == frame.interval));
}
