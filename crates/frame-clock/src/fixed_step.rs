//! The accumulator of Fiedler's "Fix Your Timestep!", in integers and with hysteresis.
//!
//! It counts nanoseconds times steps a second, so a step is exactly 10^9 at any rate and 60 Hz
//! never drifts. When frames last about as long as steps, a plain accumulator can sit on the edge
//! of a step, where the least wobble gives frames of 0 and 2 steps. So such a frame may run its
//! step slightly early. Running it late would work too, but would owe more than one step.

use crate::{Nanos, SECOND, whole};

const STEP: i64 = SECOND;
const MOST_BORROWED: i64 = STEP / 16;
const BELOW_ONE: f32 = 1.0_f32.next_down();

#[derive(Clone, Debug, Default)]
pub(crate) struct FixedStep {
    /// In `-MOST_BORROWED..STEP`.
    owed: i64,
}

impl FixedStep {
    /// The steps to run, and the time dropped because it did not fit in `max_steps`.
    pub fn advance(&mut self, delta: Nanos, rate: u32, max_steps: u32) -> (u32, Nanos) {
        let gained = delta.saturating_mul(rate.into()).min(i64::MAX / 2);
        self.owed += gained;
        let usual = whole(gained, STEP);
        let in_step_with_frames = (gained - usual * STEP).abs() < STEP / 4;
        let mut steps = self.owed.max(0) / STEP;
        if in_step_with_frames && self.owed + MOST_BORROWED >= usual * STEP {
            steps = steps.max(usual);
        }
        self.owed -= steps * STEP;
        match steps - i64::from(max_steps) {
            ..=0 => (steps as u32, 0),
            excess => (max_steps, excess * STEP / i64::from(rate)),
        }
    }

    pub fn alpha(&self) -> f32 {
        (self.owed as f32 / STEP as f32).clamp(0.0, BELOW_ONE)
    }
}

#[test]
fn alpha_stays_below_one_a_nanosecond_before_a_step() {
    let mut fixed = FixedStep::default();
    for delta in [SECOND / 3; 3] {
        assert_eq!(fixed.advance(delta, 1, 4), (0, 0));
    }
    assert_eq!(fixed.owed, STEP - 1);
    assert!(fixed.alpha() < 1.0);
}
