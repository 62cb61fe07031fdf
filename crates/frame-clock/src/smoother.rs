//! Turns measured intervals into the intervals that the display shows.
//!
//! Under vsync a frame is on screen for a whole number of refresh periods, whatever the timer says.
//! So hand out whole periods and carry the remainder. Rounding to the nearest would read a late
//! tick followed by an early one as 2 and 0, so the usual count holds until nearly a whole period
//! has built up. The period is never known exactly: a slow leak returns the carry to zero.

use crate::{Nanos, whole};

/// This many short intervals in a row mean that the period is wrong, not that the timer jitters.
const DOUBT_AFTER: u8 = 3;

#[derive(Clone, Debug, Default)]
pub(crate) struct Smoother {
    /// Time measured but not yet handed out; negative if handed out early.
    carry: Nanos,
    short_intervals: u8,
}

impl Smoother {
    pub fn smooth(&mut self, measured: Nanos, period: Option<Nanos>, divisor: u32) -> Nanos {
        let delta = period
            .and_then(|period| self.whole_periods(measured, period, divisor))
            .unwrap_or_else(|| (measured + self.carry / 8).max(0));
        self.carry += measured - delta;
        delta
    }

    fn whole_periods(&mut self, measured: Nanos, period: Nanos, divisor: u32) -> Option<Nanos> {
        let usual = period * i64::from(divisor);
        self.short_intervals = if measured < usual - usual / 8 {
            DOUBT_AFTER.min(self.short_intervals + 1)
        } else {
            0
        };
        let available = self.carry + measured;
        if self.short_intervals == DOUBT_AFTER || available <= period / 8 {
            return None;
        }
        let delta = if (available - usual).abs() < period - period / 8 {
            usual
        } else {
            whole(available, period) * period
        };
        let most_leaked = delta / 400;
        Some(delta + ((available - delta) / 32).clamp(-most_leaked, most_leaked))
    }
}
