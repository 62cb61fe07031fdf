use std::time::Duration;

use crate::error::{SettingError, check};

/// What decides when a frame is shown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Pacing {
    /// A display with a fixed refresh rate: render every Nth refresh and count time in whole
    /// refresh periods. Runs free for as long as no steady rate is known.
    #[default]
    Vsync,
    /// Variable refresh, or no vsync: render up to the target rate and take time as measured.
    Free,
}

/// How a [`FrameClock`](crate::FrameClock) steps and paces.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    /// Fixed steps a second, 1 to 10,000. Default 60.
    pub step_rate: u32,
    /// The most steps in one frame, 1 to 10,000. Time beyond them is dropped. Default 4.
    pub max_steps: u32,
    /// The most time that one tick adds, beyond a wait that the clock asked for: 1 ms to 60 s.
    /// Default 1/15 s.
    pub max_delta: Duration,
    /// The most frames a second, 1 to 10,000. Default `None`: every tick renders.
    pub target_rate: Option<f64>,
    /// Default [`Pacing::Vsync`].
    pub pacing: Pacing,
    /// Where [`Frame::shader_time`](crate::Frame::shader_time) wraps, 1 s to one day. The default,
    /// one hour, keeps an `f32` good to a quarter of a millisecond.
    pub shader_period: Duration,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            step_rate: 60,
            max_steps: 4,
            max_delta: Duration::from_nanos(66_666_667),
            target_rate: None,
            pacing: Pacing::Vsync,
            shader_period: Duration::from_hours(1),
        }
    }
}

impl Settings {
    pub(crate) fn validate(&self) -> Result<(), SettingError> {
        check("step_rate", self.step_rate, 1..=10_000)?;
        check("max_steps", self.max_steps, 1..=10_000)?;
        let deltas = Duration::from_millis(1)..=Duration::from_secs(60);
        check("max_delta", self.max_delta, deltas)?;
        if let Some(rate) = self.target_rate {
            check("target_rate", rate, 1.0..=10_000.0)?;
        }
        let periods = Duration::from_secs(1)..=Duration::from_hours(24);
        check("shader_period", self.shader_period, periods)
    }
}
