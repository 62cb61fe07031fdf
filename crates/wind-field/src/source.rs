use std::time::Duration;

use glam::{DVec3, Vec3};

use crate::ease;
use crate::error::{WindError, check, check_each, check_position};
use crate::field::Blow;

/// The most local sources at once. Each adds a little to the cost of every sample.
pub const MAX_SOURCES: usize = 32;

/// Seconds for a lasting source to start or stop.
const FADE: f32 = 0.25;
/// The reciprocal of the peak of r (1 - r^2)^2, which is at r = 0.45.
const PEAK_TO_ONE: f32 = 3.493_856;

/// A ball of moving air that adds to the wind, fading smoothly to nothing at its radius.
///
/// Speeds are in metres a second, within 1,000 either way.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Source {
    /// Its centre in the world.
    pub position: DVec3,
    /// How far it reaches in metres, 0.01 to 100,000.
    pub radius: f32,
    /// The velocity at the centre, as from a fan.
    pub flow: Vec3,
    /// The peak speed away from the centre. Negative sucks.
    pub outward: f32,
    /// The peak speed round the vertical axis, anticlockwise from above.
    pub swirl: f32,
    /// Makes it a burst, which swells to its radius and dies in this many seconds, 0.01 to 3,600.
    /// With `None` it blows until removed.
    pub duration: Option<f32>,
}

impl Source {
    /// A lasting, even flow, as from a fan or behind a vehicle.
    pub fn fan(position: DVec3, radius: f32, flow: Vec3) -> Self {
        Self {
            position,
            radius,
            flow,
            outward: 0.0,
            swirl: 0.0,
            duration: None,
        }
    }

    /// An explosion: air rushes outward for one second.
    pub fn blast(position: DVec3, radius: f32, speed: f32) -> Self {
        Self {
            outward: speed,
            duration: Some(1.0),
            ..Self::fan(position, radius, Vec3::ZERO)
        }
    }

    /// A rotor's downwash, centred on the ground beneath it: down, outward and slightly round.
    pub fn downwash(position: DVec3, radius: f32, speed: f32) -> Self {
        Self {
            outward: speed,
            swirl: 0.25 * speed,
            ..Self::fan(position, radius, Vec3::NEG_Y * speed)
        }
    }

    fn validate(&self) -> Result<(), WindError> {
        check_position("position", self.position)?;
        check("radius", self.radius, 0.01..=1e5)?;
        check_each("flow", self.flow.to_array(), -1e3..=1e3)?;
        check("outward", self.outward, -1e3..=1e3)?;
        check("swirl", self.swirl, -1e3..=1e3)?;
        check_each("duration", self.duration, 0.01..=3600.0)
    }
}

/// Names a [`Source`] that was added to a [`Wind`](crate::Wind). Never reused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SourceId(u64);

#[derive(Clone, Debug)]
struct Entry {
    id: SourceId,
    source: Source,
    added: Duration,
    removed: Option<Duration>,
}

impl Entry {
    fn blow(&self, now: Duration) -> Option<Blow> {
        let since = |then: Duration| (now - then).as_secs_f32();
        let age = since(self.added);
        let stopped = self.removed.map_or(0.0, since) / FADE;
        let spent = self.source.duration.map_or(0.0, |duration| age / duration);
        if stopped >= 1.0 || spent >= 1.0 {
            return None;
        }
        let (size, power) = match self.source.duration {
            Some(_) => {
                let size = 1.0 - 0.85 * (1.0 - spent).powi(3);
                (size, ease(spent / 0.08) * ease((1.0 - spent) / 0.8))
            }
            None => (1.0, ease(age / FADE)),
        };
        let power = power * ease(1.0 - stopped);
        Some(Blow {
            centre: self.source.position,
            inverse_radius: 1.0 / (self.source.radius * size),
            flow: self.source.flow * power,
            outward: self.source.outward * power * PEAK_TO_ONE,
            swirl: self.source.swirl * power * PEAK_TO_ONE,
        })
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Sources {
    entries: Vec<Entry>,
    added: u64,
}

impl Sources {
    pub fn add(&mut self, source: Source, now: Duration) -> Result<SourceId, WindError> {
        source.validate()?;
        if self.entries.len() == MAX_SOURCES {
            return Err(WindError::TooManySources);
        }
        self.added += 1;
        let id = SourceId(self.added);
        self.entries.push(Entry {
            id,
            source,
            added: now,
            removed: None,
        });
        Ok(id)
    }

    pub fn set(&mut self, id: SourceId, source: Source) -> Result<(), WindError> {
        source.validate()?;
        self.live(id).ok_or(WindError::SourceEnded)?.source = source;
        Ok(())
    }

    pub fn remove(&mut self, id: SourceId, now: Duration) {
        if let Some(entry) = self.live(id) {
            entry.removed = Some(now);
        }
    }

    fn live(&mut self, id: SourceId) -> Option<&mut Entry> {
        let mut entries = self.entries.iter_mut();
        entries.find(|entry| entry.id == id && entry.removed.is_none())
    }

    /// Replaces `blows` with the sources as they are at `now`, and forgets those that have ended.
    pub fn blow(&mut self, now: Duration, blows: &mut Vec<Blow>) {
        blows.clear();
        self.entries.retain(|entry| {
            let blow = entry.blow(now);
            blows.extend(blow);
            blow.is_some()
        });
    }
}
