#![doc = include_str!("../README.md")]

mod clock;
mod error;
mod fixed_step;
mod monitor;
mod pacer;
mod refresh;
mod series;
mod settings;
mod smoother;
mod tuner;

pub use clock::{Frame, FrameClock};
pub use error::SettingError;
pub use monitor::Snapshot;
pub use series::Summary;
pub use settings::{Pacing, Settings};
pub use tuner::{Tuner, TunerSettings};

use std::time::Duration;

/// Every time inside the crate is a whole number of nanoseconds.
type Nanos = i64;

const MILLISECOND: Nanos = 1_000_000;
const SECOND: Nanos = 1_000 * MILLISECOND;

/// Saturates after 292 years.
fn nanos(duration: Duration) -> Nanos {
    Nanos::try_from(duration.as_nanos()).unwrap_or(Nanos::MAX)
}

/// Negative times become zero.
fn duration(nanos: Nanos) -> Duration {
    Duration::from_nanos(nanos.max(0) as u64)
}

fn hertz(period: Nanos) -> f64 {
    SECOND as f64 / period as f64
}

fn period_of(hertz: f64) -> Nanos {
    (SECOND as f64 / hertz).round() as Nanos
}

/// The nearest whole number of `unit`s in a `length` that is not negative.
fn whole(length: Nanos, unit: Nanos) -> i64 {
    (length + unit / 2) / unit
}
