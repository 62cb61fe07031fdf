use std::time::Duration;

use frame_clock::{FrameClock, Pacing};

use crate::traces::*;

#[test]
fn a_snapshot_a_second_describes_the_pacing() {
    let mut clock = limited_to(120.0, Pacing::Vsync);
    let frames = play(&mut clock, refreshes(0.0, 165.0, 1700));
    assert_eq!(frames.iter().filter(|frame| frame.new_snapshot).count(), 10);
    let snapshot = clock.snapshot().unwrap();
    assert_eq!((snapshot.target_rate, snapshot.divisor), (Some(120.0), 2));
    assert_near(snapshot.refresh_rate.unwrap(), 165.0, 0.01);
    assert_near(snapshot.effective_rate.unwrap(), 82.5, 0.01);
    assert_near(snapshot.current_rate, 82.5, 0.01);
    assert_near(snapshot.interval_ms.mean, snapshot.budget_ms.unwrap(), 0.01);
    let last = frames.iter().rfind(|frame| frame.new_snapshot).unwrap();
    assert_eq!((snapshot.late_frames, snapshot.alpha), (0, last.alpha));
    assert_eq!((snapshot.cpu_ms, snapshot.gpu_ms), (None, None));
}

#[test]
fn hitches_are_reported_unclamped_and_unsmoothed() {
    let mut clock = FrameClock::default();
    clock.set_refresh_rate(Some(100.0));
    let intervals = [0.0, 0.0109, 0.0111, 0.3].into_iter().chain([0.01; 70]);
    let trace = intervals.scan(0.0, |now, interval| {
        *now += interval;
        Some(*now)
    });
    play(&mut clock, trace);
    let snapshot = clock.snapshot().unwrap();
    assert_eq!(snapshot.late_frames, 2);
    assert_near(snapshot.interval_ms.p50, 10.0, 1e-5);
    assert_near(snapshot.interval_ms.p99, 300.0, 1e-5);
    assert_near(snapshot.current_rate, 71.0, 0.3);
}

#[test]
fn measurements_go_to_the_snapshot_in_which_they_arrive() {
    let mut clock = FrameClock::default();
    clock.record_cpu(Duration::from_millis(2));
    for blades in (1..=100).map(f64::from).chain([f64::NAN]) {
        clock.record("blades", blades);
    }
    play(&mut clock, refreshes(0.0, 60.0, 61));
    clock.record_gpu(Duration::from_millis(5));
    clock.record("arrows", 3.0);
    let first = clock.snapshot().unwrap().clone();
    let blades = first.counter("blades").unwrap();
    assert_eq!((blades.count, blades.mean, blades.last), (100, 50.5, 100.0));
    assert_eq!([blades.p50, blades.p95, blades.p99], [50.0, 95.0, 99.0]);
    assert_eq!((first.cpu_ms.unwrap().mean, first.gpu_ms), (2.0, None));

    play(&mut clock, refreshes(61.0 / 60.0, 60.0, 60));
    let second = clock.snapshot().unwrap();
    assert_eq!((second.cpu_ms, second.gpu_ms.unwrap().mean), (None, 5.0));
    let counters = second.counters().map(|(name, summary)| (name, summary.max));
    assert_eq!(counters.collect::<Vec<_>>(), [("arrows", 3.0)]);
}

#[test]
fn percentiles_cover_the_whole_second_at_any_rate() {
    let mut clock = FrameClock::default();
    (0..100_000).for_each(|value| clock.record("ramp", value.into()));
    play(&mut clock, refreshes(0.0, 60.0, 61));
    let ramp = clock.snapshot().unwrap().counter("ramp").unwrap();
    assert_near(ramp.p50, 50_000.0, 200.0);
    assert_near(ramp.p95, 95_000.0, 200.0);
    assert_eq!(ramp.max, 99_999.0);
}

#[test]
fn ticking_and_recording_allocate_nothing() {
    let mut clock = limited_to(60.0, Pacing::Vsync);
    clock.record("blades", 0.0);
    let allocations = allocation_counter::measure(|| {
        for time in refreshes(0.0, 144.0, 2000) {
            clock.tick(seconds(time));
            (0..20).for_each(|_| clock.record("blades", time));
        }
    });
    assert_eq!(allocations.count_total, 0);
    assert!(clock.snapshot().unwrap().counter("blades").unwrap().count > 2000);
}
