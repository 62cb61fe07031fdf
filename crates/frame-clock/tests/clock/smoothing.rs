use frame_clock::FrameClock;

use crate::traces::*;

const FRAMES: u32 = 36_000;

/// Frames without exactly one step, after checking that the steps kept up with real time.
fn uneven_frames(trace: impl Iterator<Item = f64>) -> usize {
    let trace: Vec<f64> = trace.collect();
    let frames = play(&mut FrameClock::default(), trace.iter().copied());
    assert_eq!(frames.len(), trace.len());
    let steps: u32 = frames.iter().map(|frame| frame.steps).sum();
    let real_time = trace[trace.len() - 1] - trace[0];
    assert_near(steps.into(), real_time * 60.0, 2.0);
    frames[1..].iter().filter(|frame| frame.steps != 1).count()
}

/// The first tick sets the accumulator's phase, so moving it alone tries every phase.
fn worst_over_phases<N: FnMut(f64) -> f64>(rate: f64, noise: impl Fn(u64) -> N) -> usize {
    let phases = (0..20).map(|seed| {
        let offset = [0.0, 1.0 / 16.0, -1.0 / 16.0, 0.5][seed as usize % 4] / 60.0;
        let start = 1.0 + seed as f64 * 0.000_137;
        let rest = refreshes(start, rate, FRAMES + 1).skip(1);
        uneven_frames([start + offset].into_iter().chain(rest).map(noise(seed)))
    });
    phases.max().unwrap()
}

#[test]
fn slight_jitter_leaves_one_step_a_frame() {
    let uneven = worst_over_phases(60.0, |seed| jitter(0.0001, seed));
    assert!(uneven <= 10, "{uneven}");
}

#[test]
fn a_coarse_timer_leaves_one_step_a_frame() {
    let uneven = worst_over_phases(60.0, |_| through_millisecond_timer);
    assert!(uneven <= 10, "{uneven}");
}

#[test]
fn a_slightly_slow_display_takes_few_more_double_steps_than_it_must() {
    let uneven = worst_over_phases(59.94, |seed| jitter(0.0005, seed));
    assert!((35..=50).contains(&uneven), "{uneven}");
}

#[test]
fn a_late_tick_and_an_early_one_make_two_even_frames() {
    for late in [0.030, 0.0033] {
        let mut trace: Vec<f64> = refreshes(1.0, 60.0, 200).collect();
        trace[150] = trace[149] + late;
        for frame in &play(&mut limited_to(60.0, Default::default()), trace)[148..154] {
            assert_near(frame.delta.as_secs_f64(), 1.0 / 60.0, 0.00005);
            assert_eq!(frame.steps, 1);
        }
    }
}

#[test]
fn a_dropped_frame_counts_as_two_periods_at_once() {
    let mut trace: Vec<f64> = refreshes(1.0, 60.0, 200).map(jitter(0.0003, 1)).collect();
    trace.remove(150);
    let frames = play(&mut FrameClock::default(), trace);
    assert_near(frames[150].delta.as_secs_f64(), 2.0 / 60.0, 0.0001);
    assert_near(frames[151].delta.as_secs_f64(), 1.0 / 60.0, 0.0001);
}

#[test]
fn a_rounded_report_still_gives_even_deltas() {
    let mut clock = FrameClock::default();
    clock.set_refresh_rate(Some(59.0));
    let trace = refreshes(1.0, 59.94, 3000).map(jitter(0.0005, 2));
    for frame in &play(&mut clock, trace)[200..] {
        assert_near(frame.delta.as_secs_f64(), 1.0 / 59.94, 0.0001);
    }
}
