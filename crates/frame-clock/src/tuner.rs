//! Picks between settings by timing them on real frames.
//!
//! A probe visits every choice in order and then in reverse. Drift, such as a GPU still raising its
//! clocks, flatters the later choices in one pass and the earlier ones in the other, so a winner
//! must hold up in both. Each visit discards its first frames and takes the median of the rest.
//! Timings name their frame, so a late one is credited to the choice that frame really used.

use std::time::Duration;

use crate::error::{SettingError, check};

/// How often in a row a probe is repeated because its two passes disagree.
const MOST_RETRIES: u32 = 2;

/// How a [`Tuner`] probes. All lengths are in frames.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TunerSettings {
    /// Frames ignored after each switch, 0 to 1,000. Default 3.
    pub warm_up_frames: u32,
    /// Frames timed at each of a probe's two visits to a choice, 1 to 1,000. Default 5.
    pub probe_frames: u32,
    /// How long to wait for a probe's last timings before deciding without them. Default 30.
    pub patience_frames: u32,
    /// How long to keep the winner before probing again. Default 600.
    pub hold_frames: u32,
    /// The plain choice wins if it is at most this fraction slower than the fastest, 0 to 1.
    /// Default 0.03.
    pub margin: f64,
}

impl Default for TunerSettings {
    fn default() -> Self {
        Self {
            warm_up_frames: 3,
            probe_frames: 5,
            patience_frames: 30,
            hold_frames: 600,
            margin: 0.03,
        }
    }
}

#[derive(Clone, Copy, Debug)]
enum Phase {
    Probing { frames: u32 },
    AwaitingTimings { frames: u32 },
    Holding { frames: u32 },
}

#[derive(Clone, Copy, Debug)]
struct Sample {
    frame: u64,
    time: Option<Duration>,
}

/// Keeps the fastest of several settings in use, by measurement.
///
/// ```
/// # use std::time::Duration;
/// # use frame_clock::{Tuner, TunerSettings};
/// # let render = |occlusion| Duration::from_millis(if occlusion { 5 } else { 8 });
/// let mut occlusion = Tuner::new([false, true], TunerSettings::default())?;
/// for frame in 0..100 {
///     let gpu_time = render(occlusion.choose(frame));
///     occlusion.report(frame, gpu_time); // Or some frames later.
/// }
/// assert!(occlusion.best());
/// # Ok::<(), frame_clock::SettingError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Tuner<T> {
    choices: Vec<T>,
    settings: TunerSettings,
    phase: Phase,
    /// This probe's timed frames, `probe_frames` for each visit.
    samples: Vec<Sample>,
    /// For each choice, the median of each pass of the last probe.
    medians: Vec<[Option<Duration>; 2]>,
    retries: u32,
    best: usize,
    last: Option<(u64, usize)>,
}

impl<T: Copy> Tuner<T> {
    /// A tuner over 1 to 64 choices. The first is the plain one, which wins near ties.
    pub fn new(
        choices: impl IntoIterator<Item = T>,
        settings: TunerSettings,
    ) -> Result<Self, SettingError> {
        let choices: Vec<T> = choices.into_iter().take(65).collect();
        check("number of choices", choices.len(), 1..=64)?;
        check("warm_up_frames", settings.warm_up_frames, 0..=1000)?;
        check("probe_frames", settings.probe_frames, 1..=1000)?;
        check("margin", settings.margin, 0.0..=1.0)?;
        Ok(Self {
            samples: Vec::with_capacity(2 * choices.len() * settings.probe_frames as usize),
            medians: vec![[None; 2]; choices.len()],
            choices,
            settings,
            phase: Phase::Probing { frames: 0 },
            retries: 0,
            best: 0,
            last: None,
        })
    }

    /// The choice to use for `frame`, any number that no other frame has, such as
    /// [`Frame::index`](crate::Frame::index). Asking twice running gives the same answer.
    pub fn choose(&mut self, frame: u64) -> T {
        let index = match self.last {
            Some((last, index)) if last == frame => index,
            _ => self.advance(frame),
        };
        self.last = Some((frame, index));
        self.choices[index]
    }

    /// Gives the time that `frame` took, at any later moment and in any order. Some may be left
    /// out. Zero, which a driver returns when its timestamps fail, is ignored.
    pub fn report(&mut self, frame: u64, time: Duration) {
        let sample = self.samples.iter_mut().rfind(|taken| taken.frame == frame);
        if let Some(sample) = sample.filter(|_| !time.is_zero()) {
            sample.time = Some(time);
        }
    }

    /// The last winner; the plain choice until there is one.
    pub fn best(&self) -> T {
        self.choices[self.best]
    }

    /// Whether a probe has finished and its winner is being kept.
    pub fn is_settled(&self) -> bool {
        matches!(self.phase, Phase::Holding { .. })
    }

    /// Each choice with its time in the last finished probe: the faster of its two visits.
    pub fn times(&self) -> impl Iterator<Item = (T, Option<Duration>)> {
        let times = self.medians.iter().map(faster_visit);
        self.choices.iter().copied().zip(times)
    }

    /// Probes again from the next frame, for when the scene or the resolution has changed.
    pub fn restart(&mut self) {
        self.retries = 0;
        self.start_probe();
    }

    fn start_probe(&mut self) {
        self.samples.clear();
        self.phase = Phase::Probing { frames: 0 };
    }

    fn advance(&mut self, frame: u64) -> usize {
        match &mut self.phase {
            Phase::Probing { frames } => {
                let frames = *frames;
                return self.probe(frame, frames);
            }
            Phase::AwaitingTimings { frames } => {
                *frames += 1;
                let complete = self.samples.iter().all(|sample| sample.time.is_some());
                if complete || *frames >= self.settings.patience_frames {
                    self.decide();
                }
            }
            Phase::Holding { frames } => {
                *frames += 1;
                if *frames >= self.settings.hold_frames {
                    self.restart();
                }
            }
        }
        self.best
    }

    fn probe(&mut self, frame: u64, frames: u32) -> usize {
        let visit_frames = self.settings.warm_up_frames + self.settings.probe_frames;
        if frames % visit_frames >= self.settings.warm_up_frames {
            self.samples.push(Sample { frame, time: None });
        }
        let visits = 2 * self.choices.len() as u32;
        self.phase = match frames + 1 {
            frames if frames < visits * visit_frames => Phase::Probing { frames },
            _ => Phase::AwaitingTimings { frames: 0 },
        };
        let visit = frames / visit_frames;
        visit.min(visits - 1 - visit) as usize
    }

    fn decide(&mut self) {
        let mut visits = self.samples.chunks_mut(self.settings.probe_frames as usize);
        for medians in &mut self.medians {
            *medians = [visits.next(), visits.next_back()].map(|visit| visit.and_then(median));
        }
        self.samples.clear();
        self.phase = Phase::Holding { frames: 0 };
        // Without a time for the plain choice there is nothing to beat.
        if faster_visit(&self.medians[0]).is_none() {
            return;
        }
        if let Some(winner) = self.winner(|medians| *medians) {
            self.best = winner;
        } else if self.retries < MOST_RETRIES {
            self.retries += 1;
            self.start_probe();
        } else {
            let winner = self.winner(|medians| [faster_visit(medians); 2]);
            self.best = winner.unwrap_or(self.best);
        }
    }

    /// Of the choices within the margin of the fastest in both passes, the plain or the fastest.
    fn winner(
        &self,
        passes: impl Fn(&[Option<Duration>; 2]) -> [Option<Duration>; 2],
    ) -> Option<usize> {
        let times = || self.medians.iter().map(&passes);
        let fastest = [0, 1].map(|pass| times().filter_map(|times| times[pass]).min());
        let close = |time: Option<Duration>, fastest: Option<Duration>| {
            let ratio = time?.div_duration_f64(fastest?);
            (ratio <= 1.0 + self.settings.margin).then_some(ratio)
        };
        let contenders = times().enumerate().filter_map(|(index, [first, second])| {
            let score = close(first, fastest[0])? + close(second, fastest[1])?;
            Some((index, if index == 0 { 0.0 } else { score }))
        });
        let winner = contenders.min_by(|a, b| a.1.total_cmp(&b.1));
        winner.map(|(index, _)| index)
    }
}

fn faster_visit(medians: &[Option<Duration>; 2]) -> Option<Duration> {
    medians.iter().flatten().min().copied()
}

fn median(visit: &mut [Sample]) -> Option<Duration> {
    visit.sort_unstable_by_key(|sample| sample.time);
    let timed = &visit[visit.partition_point(|sample| sample.time.is_none())..];
    timed.get(timed.len().checked_sub(1)? / 2)?.time
}
