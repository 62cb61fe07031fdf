use std::collections::BTreeMap;

use crate::pacer::Pacer;
use crate::series::{Series, Summary};
use crate::{MILLISECOND, Nanos, SECOND, hertz};

/// About one second of frames, as measured: never clamped or smoothed.
#[derive(Clone, Debug, PartialEq)]
pub struct Snapshot {
    /// Frames rendered a second.
    pub current_rate: f64,
    /// The most that the settings allow.
    pub target_rate: Option<f64>,
    /// What pacing aims for: refresh over divisor, or the target when running free.
    pub effective_rate: Option<f64>,
    /// The display's refresh rate, if known.
    pub refresh_rate: Option<f64>,
    /// Refreshes a frame; 1 when running free.
    pub divisor: u32,
    /// The time for one frame at the effective rate.
    pub budget_ms: Option<f64>,
    /// The time from one rendered frame to the next.
    pub interval_ms: Summary,
    /// Frames more than 1 ms over budget.
    pub late_frames: u32,
    /// The last frame's [`alpha`](crate::Frame::alpha).
    pub alpha: f32,
    /// What [`record_cpu`](crate::FrameClock::record_cpu) was given, if anything.
    pub cpu_ms: Option<Summary>,
    /// What [`record_gpu`](crate::FrameClock::record_gpu) was given, if anything.
    pub gpu_ms: Option<Summary>,
    counters: BTreeMap<String, Option<Summary>>,
}

impl Snapshot {
    /// What [`record`](crate::FrameClock::record) was given under `name`, if anything.
    pub fn counter(&self, name: &str) -> Option<Summary> {
        *self.counters.get(name)?
    }

    /// Every counter that was given a value, in order of name.
    pub fn counters(&self) -> impl Iterator<Item = (&str, Summary)> {
        let all = self.counters.iter();
        all.filter_map(|(name, summary)| Some((name.as_str(), (*summary)?)))
    }
}

#[derive(Debug, Default)]
pub(crate) struct Monitor {
    pub cpu_ms: Series,
    pub gpu_ms: Series,
    interval_ms: Series,
    counters: BTreeMap<String, Series>,
    /// The first snapshot's map, filled with names ahead of time so that no tick allocates.
    first_counters: BTreeMap<String, Option<Summary>>,
    elapsed: Nanos,
    late_frames: u32,
    pub snapshot: Option<Snapshot>,
}

impl Monitor {
    pub fn record(&mut self, name: &str, value: f64) {
        if let Some(series) = self.counters.get_mut(name) {
            return series.push(value);
        }
        self.counters.entry(name.into()).or_default().push(value);
        self.summaries().insert(name.into(), None);
    }

    /// Has the same keys as `counters`.
    fn summaries(&mut self) -> &mut BTreeMap<String, Option<Summary>> {
        match &mut self.snapshot {
            Some(snapshot) => &mut snapshot.counters,
            None => &mut self.first_counters,
        }
    }

    /// Returns whether a snapshot is due.
    pub fn count_frame(&mut self, interval: Nanos, budget: Option<Nanos>) -> bool {
        self.interval_ms.push(milliseconds(interval));
        self.late_frames += u32::from(budget.is_some_and(|time| interval > time + MILLISECOND));
        self.elapsed += interval;
        // Ending on the frame nearest to the second keeps jitter from adding one.
        self.elapsed + interval / 2 >= SECOND
    }

    pub fn publish(&mut self, pacer: &Pacer, target_rate: Option<f64>, alpha: f32) {
        let Some(interval_ms) = self.interval_ms.take() else {
            return;
        };
        let mut counters = std::mem::take(self.summaries());
        for (summary, series) in counters.values_mut().zip(self.counters.values_mut()) {
            *summary = series.take();
        }
        self.elapsed = 0;
        self.snapshot = Some(Snapshot {
            current_rate: 1000.0 / interval_ms.mean,
            target_rate,
            effective_rate: pacer.budget().map(hertz),
            refresh_rate: pacer.refresh().period().map(hertz),
            divisor: pacer.divisor(),
            budget_ms: pacer.budget().map(milliseconds),
            interval_ms,
            late_frames: std::mem::take(&mut self.late_frames),
            alpha,
            cpu_ms: self.cpu_ms.take(),
            gpu_ms: self.gpu_ms.take(),
            counters,
        });
    }
}

pub(crate) fn milliseconds(time: Nanos) -> f64 {
    time as f64 / MILLISECOND as f64
}
