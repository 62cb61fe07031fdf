use std::mem::{replace, take};
use std::time::Duration;

use crate::error::{SettingError, check};
use crate::fixed_step::FixedStep;
use crate::monitor::{Monitor, Snapshot, milliseconds};
use crate::pacer::Pacer;
use crate::smoother::Smoother;
use crate::{Nanos, SECOND, Settings, duration, hertz, nanos, period_of, whole};

/// Speed is kept in millionths, so that slow motion adds up exactly.
const FULL_SPEED: i64 = 1_000_000;
/// Longer gaps are monitored as this long, which keeps every sum far from overflow.
const LONGEST_GAP: Nanos = 24 * 3600 * SECOND;

/// What to simulate and draw for one rendered frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frame {
    /// Counts rendered frames from 0.
    pub index: u64,
    /// How many fixed steps to run.
    pub steps: u32,
    /// The length of a step, to the nearest nanosecond.
    pub step: Duration,
    /// How far to blend from the state before the last step to the state after it: in `[0, 1)`.
    pub alpha: f32,
    /// Game time since the last frame: clamped, smoothed, scaled by speed, zero when paused.
    pub delta: Duration,
    /// The sum of every `delta`.
    pub time: Duration,
    /// `time` in seconds, wrapped to [`Settings::shader_period`].
    pub shader_time: f32,
    /// `delta` as it would be at full speed and unpaused, for cameras and menus.
    pub real_delta: Duration,
    /// The time since the last frame as measured, for plots.
    pub interval: Duration,
    /// The part of `delta` that the steps will never see, because of [`Settings::max_steps`].
    pub dropped: Duration,
    /// Whether this frame completed a new [`FrameClock::snapshot`].
    pub new_snapshot: bool,
}

/// Turns timestamps into frames. It never reads a timer or sleeps.
#[derive(Debug)]
pub struct FrameClock {
    settings: Settings,
    pacer: Pacer,
    smoother: Smoother,
    fixed_step: FixedStep,
    monitor: Monitor,
    timestamp: Option<Nanos>,
    /// Time since the first tick, which never goes backwards.
    wall: Nanos,
    wall_at_last_frame: Nanos,
    /// The longest wait handed out since the last tick.
    waited: Nanos,
    /// Clamped time since the last frame.
    pending: Nanos,
    speed: i64,
    speed_remainder: i64,
    paused: bool,
    time: Nanos,
    frames: u64,
}

impl Default for FrameClock {
    fn default() -> Self {
        Self::new(Settings::default()).expect("the default settings are valid")
    }
}

impl FrameClock {
    /// A clock at time zero.
    pub fn new(settings: Settings) -> Result<Self, SettingError> {
        settings.validate()?;
        Ok(Self {
            settings,
            pacer: Pacer::new(&settings, None),
            smoother: Smoother::default(),
            fixed_step: FixedStep::default(),
            monitor: Monitor::default(),
            timestamp: None,
            wall: 0,
            wall_at_last_frame: 0,
            waited: 0,
            pending: 0,
            speed: FULL_SPEED,
            speed_remainder: 0,
            paused: false,
            time: 0,
            frames: 0,
        })
    }

    /// Call at every chance to render, with the time since any fixed moment.
    ///
    /// `None` means that it is too early: render nothing. The next frame gets the time.
    pub fn tick(&mut self, now: Duration) -> Option<Frame> {
        let slept = self.waited > 0;
        self.advance_to(nanos(now));
        self.pacer.admit(self.wall, slept).then(|| self.frame())
    }

    /// How long to sleep before the next tick; zero when the display does the pacing.
    ///
    /// Call it only if you will sleep, because the clock then learns nothing about the display
    /// from the next tick. A browser's animation callback has no use for it.
    pub fn wait(&mut self, now: Duration) -> Duration {
        let since_tick = self.timestamp.map_or(0, |tick| nanos(now) - tick);
        let since_tick = since_tick.clamp(0, LONGEST_GAP);
        let wait = self.pacer.wait(self.wall + since_tick);
        if wait > 0 {
            self.waited = self.pacer.wait(self.wall);
        }
        duration(wait)
    }

    fn advance_to(&mut self, now: Nanos) {
        let max_delta = nanos(self.settings.max_delta);
        let waited = take(&mut self.waited);
        let Some(last) = self.timestamp.replace(now) else {
            return;
        };
        // A small step back is a glitch, whose return must not count. A large one is a new timer.
        if (-max_delta..0).contains(&(now - last)) {
            self.timestamp = Some(last);
        }
        let elapsed = (now - last).clamp(0, LONGEST_GAP);
        self.wall = self.wall.saturating_add(elapsed);
        self.pending += elapsed.min(max_delta + waited);
        if waited == 0 {
            self.pacer.observe(elapsed);
        }
    }

    fn frame(&mut self) -> Frame {
        let Settings {
            step_rate,
            max_steps,
            ..
        } = self.settings;
        let (period, divisor) = (self.pacer.period(), self.pacer.divisor());
        let measured = take(&mut self.pending);
        let real_delta = self.smoother.smooth(measured, period, divisor);
        let delta = self.scale(real_delta);
        self.time = self.time.saturating_add(delta);
        let (steps, dropped) = self.fixed_step.advance(delta, step_rate, max_steps);
        let alpha = self.fixed_step.alpha();

        let index = self.frames;
        self.frames += 1;
        let interval = self.wall - replace(&mut self.wall_at_last_frame, self.wall);
        let new_snapshot = index > 0 && self.monitor.count_frame(interval, self.pacer.budget());
        if new_snapshot {
            let target_rate = self.settings.target_rate;
            self.monitor.publish(&self.pacer, target_rate, alpha);
        }
        Frame {
            index,
            steps,
            step: duration(whole(SECOND, step_rate.into())),
            alpha,
            delta: duration(delta),
            time: duration(self.time),
            shader_time: self.shader_time(),
            real_delta: duration(real_delta),
            interval: duration(interval),
            dropped: duration(dropped),
            new_snapshot,
        }
    }

    fn scale(&mut self, real_delta: Nanos) -> Nanos {
        if self.paused {
            return 0;
        }
        let scaled = real_delta * self.speed + self.speed_remainder;
        self.speed_remainder = scaled % FULL_SPEED;
        scaled / FULL_SPEED
    }

    fn shader_time(&self) -> f32 {
        let seconds = |time: Nanos| (time as f64 * 1e-9) as f32;
        let period = nanos(self.settings.shader_period);
        seconds(self.time % period).min(seconds(period).next_down())
    }

    /// The settings in force.
    pub fn settings(&self) -> Settings {
        self.settings
    }

    /// Changes the settings from the next tick on. Setting the same ones again does nothing.
    pub fn set_settings(&mut self, settings: Settings) -> Result<(), SettingError> {
        settings.validate()?;
        if replace(&mut self.settings, settings) != settings {
            self.pacer.configure(&settings);
        }
        Ok(())
    }

    /// Passes on the platform's refresh rate in hertz: at the start, and when the window moves.
    ///
    /// `None`, and the values that platforms give when they do not know (0, 1, anything outside
    /// 10 to 2,000), leave the clock to estimate it. Repeating a value does nothing.
    pub fn set_refresh_rate(&mut self, hertz: Option<f64>) {
        let plausible = hertz.filter(|rate| (10.0..=2000.0).contains(rate));
        let reported = plausible.map(period_of);
        if reported != self.pacer.refresh().reported() {
            self.pacer = Pacer::new(&self.settings, reported);
        }
    }

    /// The display's refresh rate in hertz, reported or estimated.
    pub fn refresh_rate(&self) -> Option<f64> {
        self.pacer.refresh().period().map(hertz)
    }

    /// How many refreshes each frame lasts; 1 when running free.
    pub fn divisor(&self) -> u32 {
        self.pacer.divisor()
    }

    /// Game seconds per real second.
    pub fn speed(&self) -> f64 {
        self.speed as f64 / FULL_SPEED as f64
    }

    /// Slows or hurries game time: 0 to 100, kept to a millionth. Steps keep their length.
    pub fn set_speed(&mut self, speed: f64) -> Result<(), SettingError> {
        check("speed", speed, 0.0..=100.0)?;
        self.speed = (speed * FULL_SPEED as f64).round() as i64;
        Ok(())
    }

    /// Whether game time stands still.
    pub fn is_paused(&self) -> bool {
        self.paused
    }

    /// Stops or resumes game time. Frames keep coming.
    pub fn set_paused(&mut self, paused: bool) {
        self.paused = paused;
    }

    /// The latest second of monitoring; `None` during the first.
    pub fn snapshot(&self) -> Option<&Snapshot> {
        self.monitor.snapshot.as_ref()
    }

    /// Adds a frame's CPU time to the next snapshot.
    pub fn record_cpu(&mut self, time: Duration) {
        self.monitor.cpu_ms.push(milliseconds(nanos(time)));
    }

    /// Adds a frame's GPU time to the next snapshot, whenever it arrives.
    pub fn record_gpu(&mut self, time: Duration) {
        self.monitor.gpu_ms.push(milliseconds(nanos(time)));
    }

    /// Adds a value to a named counter in the next snapshot, unless it is NaN or infinite.
    /// Only the first use of a name allocates.
    pub fn record(&mut self, name: &str, value: f64) {
        if value.is_finite() {
            self.monitor.record(name, value);
        }
    }
}
