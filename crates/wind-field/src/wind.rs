use std::time::Duration;

use glam::{DVec2, DVec3, Vec3, Vec3Swizzles};

use crate::error::{WindError, check_position};
use crate::field::Field;
use crate::guide::Guide;
use crate::source::{Source, SourceId, Sources};
use crate::weather::Weather;
use crate::{GustSettings, WindSettings};

/// The weather moves in steps of its own, so it is the same at any frame rate.
const STEP: Duration = Duration::from_millis(10);
/// Beyond this many steps in one call, the rest of the time is taken in a single stride.
const MOST_STEPS: u32 = 6000;
/// Fewer samples than this are quicker on one thread.
#[cfg(feature = "parallel")]
const SAMPLES_PER_TASK: usize = 4096;

/// One wind for everything: ambient wind, local sources and the guiding gust.
///
/// Changes take effect from the next [`advance`](Self::advance), so all samples of a frame agree.
#[derive(Clone, Debug)]
pub struct Wind {
    settings: WindSettings,
    time: Duration,
    /// The weather now, and as it was after the last whole step, `since_step` ago.
    pub(crate) weather: Weather,
    stepped: Weather,
    since_step: Duration,
    sources: Sources,
    target: Option<DVec3>,
    player: DVec2,
    /// Counts gusts that rose from an unguided wind.
    pub(crate) gusts: u32,
    pub(crate) current: Field,
    pub(crate) previous: Field,
}

impl Default for Wind {
    fn default() -> Self {
        Self::new(WindSettings::default()).expect("the default settings are valid")
    }
}

impl Wind {
    /// A wind at time zero, already blowing as `settings` say.
    pub fn new(settings: WindSettings) -> Result<Self, WindError> {
        settings.validate()?;
        let weather = Weather::new(&settings);
        let field = Field {
            ambient: weather.ambient(),
            sources: Vec::new(),
        };
        Ok(Self {
            settings,
            time: Duration::ZERO,
            weather,
            stepped: weather,
            since_step: Duration::ZERO,
            sources: Sources::default(),
            target: None,
            player: DVec2::ZERO,
            gusts: 0,
            current: field.clone(),
            previous: field,
        })
    }

    /// Moves on by one frame. Call it on paused frames too, with zero, so that the previous frame
    /// catches up and motion vectors stop.
    pub fn advance(&mut self, delta: Duration) {
        self.time = self.time.saturating_add(delta);
        self.since_step = self.since_step.saturating_add(delta);
        for _ in 0..MOST_STEPS {
            let Some(rest) = self.since_step.checked_sub(STEP) else {
                break;
            };
            self.stepped.step(STEP.as_secs_f64(), &self.settings);
            self.since_step = rest;
        }
        self.weather = self.stepped;
        let rest = self.since_step.as_secs_f64();
        self.weather.step(rest, &self.settings);
        if self.since_step >= STEP {
            self.step_from_now();
        }
        std::mem::swap(&mut self.current, &mut self.previous);
        self.current.ambient = self.weather.ambient();
        self.sources.blow(self.time, &mut self.current.sources);
    }

    /// Restarts the steps from the present, so that a change does not reach into the past.
    fn step_from_now(&mut self) {
        self.stepped = self.weather;
        self.since_step = Duration::ZERO;
    }

    /// The sum of every `delta`.
    pub fn time(&self) -> Duration {
        self.time
    }

    /// Metres a second at a position in the world.
    ///
    /// A position that is NaN or beyond 10^12 m gets the [mean](Self::mean_velocity).
    #[inline]
    pub fn velocity(&self, position: DVec3) -> Vec3 {
        self.current.velocity(position)
    }

    /// The [`velocity`](Self::velocity) before the last [`advance`](Self::advance).
    #[inline]
    pub fn velocity_previous(&self, position: DVec3) -> Vec3 {
        self.previous.velocity(position)
    }

    /// The [`velocity`](Self::velocity) at each position. Large batches use every core.
    pub fn velocities(
        &self,
        positions: &[DVec3],
        velocities: &mut [Vec3],
    ) -> Result<(), WindError> {
        if positions.len() != velocities.len() {
            return Err(WindError::LengthMismatch {
                positions: positions.len(),
                velocities: velocities.len(),
            });
        }
        let sample = |(positions, velocities): (&[DVec3], &mut [Vec3])| {
            for (&position, velocity) in positions.iter().zip(velocities) {
                *velocity = self.velocity(position);
            }
        };
        #[cfg(feature = "parallel")]
        if positions.len() > 2 * SAMPLES_PER_TASK {
            use rayon::prelude::*;
            let tasks = positions.par_chunks(SAMPLES_PER_TASK);
            let tasks = tasks.zip(velocities.par_chunks_mut(SAMPLES_PER_TASK));
            tasks.for_each(sample);
            return Ok(());
        }
        sample((positions, velocities));
        Ok(())
    }

    /// The wind averaged over the land, the guiding gust included: for clouds, flags and sound.
    pub fn mean_velocity(&self) -> Vec3 {
        self.current.ambient.mean_velocity()
    }

    /// The settings last given.
    pub fn settings(&self) -> WindSettings {
        self.settings
    }

    /// Changes the weather. Speed and direction ease over in about two seconds; spacing and seed
    /// arrive as old fronts die away.
    pub fn set_settings(&mut self, settings: WindSettings) -> Result<(), WindError> {
        settings.validate()?;
        if std::mem::replace(&mut self.settings, settings) != settings {
            self.step_from_now();
        }
        Ok(())
    }

    /// Calls a gust that blows from `player` towards `target`: it ramps up, holds and decays.
    ///
    /// The direction is fixed now. A gust already under way turns smoothly into the new one.
    pub fn guide(&mut self, player: DVec3, target: DVec3) -> Result<(), WindError> {
        check_position("player", player)?;
        check_position("target", target)?;
        let (direction, distance) = (target - player).xz().normalize_and_length();
        if distance <= self.settings.gust.arrival_radius.into() {
            return Err(WindError::AtTarget);
        }
        let gust = GustSettings {
            speed: self.settings.gust.speed.max(self.settings.speed),
            ..self.settings.gust
        };
        self.gusts += u32::from(self.weather.guide.is_none());
        self.weather.guide = Some(Guide::call(self.weather.pull(), direction.as_vec2(), gust));
        self.step_from_now();
        (self.target, self.player) = (Some(target), player.xz());
        Ok(())
    }

    /// Says where the player is now, and returns whether they have just reached the target, even in
    /// passing. That clears the target and lets its gust die away. A NaN position is ignored.
    pub fn track_player(&mut self, player: DVec3) -> bool {
        let Some(target) = self.target.filter(|_| player.is_finite()) else {
            return false;
        };
        let from = std::mem::replace(&mut self.player, player.xz());
        let (heading, length) = (self.player - from).normalize_and_length();
        let passed = (target.xz() - from).dot(heading).clamp(0.0, length);
        let distance = target.xz().distance(from + heading * passed);
        let arrived = distance <= self.settings.gust.arrival_radius.into();
        if arrived {
            self.clear_target();
        }
        arrived
    }

    /// The last target given to [`guide`](Self::guide), until it is reached or cleared.
    pub fn target(&self) -> Option<DVec3> {
        self.target
    }

    /// Forgets the target, and lets a gust under way die away.
    pub fn clear_target(&mut self) {
        self.target = None;
        if let Some(guide) = &mut self.weather.guide {
            guide.release();
            self.step_from_now();
        }
    }

    /// How strongly the guiding gust blows, from 0 to 1.
    pub fn gust_strength(&self) -> f32 {
        self.weather.pull().strength
    }

    /// Adds a local source, which fades in.
    pub fn add_source(&mut self, source: Source) -> Result<SourceId, WindError> {
        self.sources.add(source, self.time)
    }

    /// Moves or changes a source, keeping its age.
    pub fn set_source(&mut self, id: SourceId, source: Source) -> Result<(), WindError> {
        self.sources.set(id, source)
    }

    /// Fades a source out over a quarter of a second, unless it has already ended.
    pub fn remove_source(&mut self, id: SourceId) {
        self.sources.remove(id, self.time);
    }
}
