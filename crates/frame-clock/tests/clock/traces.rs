use std::time::Duration;

use frame_clock::{Frame, FrameClock, Pacing, Settings};

pub fn seconds(seconds: f64) -> Duration {
    Duration::from_secs_f64(seconds)
}

/// `count` exact refreshes at `rate`, the first at `start` seconds.
pub fn refreshes(start: f64, rate: f64, count: u32) -> impl Iterator<Item = f64> + Clone {
    (0..count).map(move |index| start + f64::from(index) / rate)
}

pub fn through_millisecond_timer(time: f64) -> f64 {
    (time * 1000.0).floor() / 1000.0
}

/// Adds Gaussian noise with this standard deviation.
pub fn jitter(deviation: f64, seed: u64) -> impl FnMut(f64) -> f64 {
    let mut random = fastrand::Rng::with_seed(seed);
    move |time| {
        let radius = (-2.0 * (1.0 - random.f64()).ln()).sqrt();
        time + deviation * radius * (std::f64::consts::TAU * random.f64()).cos()
    }
}

pub fn limited_to(target_rate: f64, pacing: Pacing) -> FrameClock {
    let settings = Settings {
        target_rate: Some(target_rate),
        pacing,
        ..Settings::default()
    };
    FrameClock::new(settings).unwrap()
}

pub fn play(clock: &mut FrameClock, trace: impl IntoIterator<Item = f64>) -> Vec<Frame> {
    let ticks = trace.into_iter();
    ticks.filter_map(|time| clock.tick(seconds(time))).collect()
}

#[track_caller]
pub fn assert_near(actual: f64, expected: f64, tolerance: f64) {
    let error = (actual - expected).abs();
    assert!(error <= tolerance, "{actual} is not {expected}");
}
