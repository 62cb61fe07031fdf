//! The cost of a tick, and how evenly it steps, over 36,000 frames of made-up timestamps.

use std::hint::black_box;
use std::time::{Duration, Instant};

use benches::{Case, Row, Suite};
use frame_clock::{FrameClock, Pacing, Settings, Tuner};

const FRAMES: u32 = 36_000;

fn main() {
    let mut suite = Suite::new("clock", &[]);
    let millisecond_timer = |time: f64| (time * 1000.0).floor() / 1000.0;
    let traces = [
        ("60-hz-jitter", trace(60.0, jitter(0.0001)), 10),
        ("60-hz-1-ms-timer", trace(60.0, millisecond_timer), 10),
        ("59.94-hz-jitter", trace(59.94, jitter(0.0005)), 50),
    ];
    for (name, trace, most_uneven) in traces {
        suite.case(&format!("steps/{name}"), |case| {
            let clock = || stepper(Settings::default());
            let uneven = uneven_frames(&trace, clock());
            assert!(uneven <= most_uneven, "{uneven} uneven frames");
            time_ticks(case, "frame-clock", &trace, clock).figure("uneven_frames", uneven);
            let uneven = uneven_frames(&trace, plain_accumulator());
            time_ticks(case, "accumulator", &trace, plain_accumulator)
                .figure("uneven_frames", uneven);
        });
    }

    let limits = [
        ("120-on-165-hz", Pacing::Vsync, 165.0, 82.5),
        ("120-free", Pacing::Free, 1000.0, 120.0),
    ];
    for (name, pacing, tick_rate, expected_rate) in limits {
        suite.case(&format!("pace/{name}"), |case| {
            let trace = trace(tick_rate, jitter(0.0001));
            let settings = Settings {
                target_rate: Some(120.0),
                pacing,
                ..Settings::default()
            };
            let frames = trace.iter().copied().filter_map(stepper(settings)).count();
            let rate = frames as f64 * tick_rate / f64::from(FRAMES);
            assert!((rate - expected_rate).abs() < 0.2, "{rate} frames a second");
            time_ticks(case, "frame-clock", &trace, || stepper(settings));
        });
    }

    let counts = |counts: [usize; 3]| counts.map(|count| (count, count));
    suite.sweep("tuner", counts([2, 4, 40]), tune);
    suite.sweep("monitored-frame", counts([1, 10, 100]), monitor);
}

/// One frame of tuning among `choices`, of which the last is the fastest.
fn tune(case: &mut Case, choices: usize) {
    let times = (1..=choices as u64).rev().map(Duration::from_millis);
    let mut tuner = Tuner::new(times, Default::default()).expect("valid settings");
    let mut frame = 0;
    let mut tune = || {
        frame += 1;
        let time = tuner.choose(frame);
        tuner.report(frame, time);
    };
    (0..1000).for_each(|_| tune());
    case.cpu("frame-clock", tune);
    assert_eq!(tuner.best(), Duration::from_millis(1));
}

/// All that a host calls in a frame: settings, wait, tick, both times and `counters` counters.
fn monitor(case: &mut Case, counters: usize) {
    let names: Vec<_> = (0..counters)
        .map(|index| format!("counter {index}"))
        .collect();
    let (mut clock, mut now) = (FrameClock::default(), Duration::ZERO);
    let mut random = fastrand::Rng::with_seed(1);
    let mut frame = || {
        now += Duration::from_secs(1) / 60;
        clock
            .set_settings(black_box(Settings::default()))
            .expect("valid settings");
        now += clock.wait(now);
        black_box(clock.tick(now));
        clock.record_cpu(Duration::from_micros(random.u64(..9000)));
        clock.record_gpu(Duration::from_micros(random.u64(..9000)));
        names
            .iter()
            .for_each(|name| clock.record(name, random.f64()));
    };
    (0..100).for_each(|_| frame());
    case.cpu("frame-clock", frame);
    assert_eq!(
        clock
            .snapshot()
            .expect("a second has passed")
            .counters()
            .count(),
        counters
    );
}

/// Starts on a refresh, which leaves an accumulator on the edge of a step: its worst phase.
fn trace(rate: f64, mut timer: impl FnMut(f64) -> f64) -> Vec<Duration> {
    let rest = (1..=FRAMES).map(|frame| timer(1.0 + f64::from(frame) / rate));
    let times = [1.0].into_iter().chain(rest);
    times.map(Duration::from_secs_f64).collect()
}

/// Twelve uniform numbers, less six, are as good as Gaussian.
fn jitter(deviation: f64) -> impl FnMut(f64) -> f64 {
    let mut random = fastrand::Rng::with_seed(1);
    move |time| time + deviation * (0..12).map(|_| random.f64() - 0.5).sum::<f64>()
}

fn stepper(settings: Settings) -> impl FnMut(Duration) -> Option<u32> {
    let mut clock = FrameClock::new(settings).expect("valid settings");
    move |now| black_box(clock.tick(now)).map(|frame| frame.steps)
}

fn plain_accumulator() -> impl FnMut(Duration) -> Option<u32> {
    let (mut last, mut owed) = (None, 0.0);
    move |now| {
        owed += (now - last.replace(now).unwrap_or(now)).as_secs_f64() * 60.0;
        let steps = owed as u32;
        owed -= f64::from(steps);
        Some(steps)
    }
}

/// Frames without exactly one step, after checking that the steps kept up with real time.
fn uneven_frames(trace: &[Duration], tick: impl FnMut(Duration) -> Option<u32>) -> usize {
    let steps: Vec<u32> = trace.iter().copied().filter_map(tick).collect();
    let due = (trace[trace.len() - 1] - trace[0]).as_secs_f64() * 60.0;
    assert!((f64::from(steps.iter().sum::<u32>()) - due).abs() <= 2.0);
    steps[1..].iter().filter(|&&steps| steps != 1).count()
}

/// Plays whole traces, so that estimates and snapshots are paid for, and gives the time of a tick.
fn time_ticks<'a, T: FnMut(Duration) -> Option<u32>>(
    case: &'a mut Case,
    variant: &str,
    trace: &[Duration],
    new_clock: impl Fn() -> T,
) -> &'a mut Row {
    let row = case.custom(variant, |plays| {
        let start = Instant::now();
        for _ in 0..plays {
            let frames = black_box(trace).iter().copied().filter_map(new_clock());
            black_box(frames.sum::<u32>());
        }
        start.elapsed()
    });
    row.median_us /= trace.len() as f64;
    row
}
