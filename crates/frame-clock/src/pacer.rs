//! Decides which ticks render, and how long to wait for the next one.
//!
//! It works from deadlines and not by counting ticks, so one rule serves a browser, which ticks at
//! every refresh, and a native loop, which sleeps between frames.

use crate::refresh::{Refresh, within};
use crate::{Nanos, Pacing, Settings, period_of};

/// A display up to 1% faster than the target counts as meeting it: 60.05 Hz is not halved for 60.
const TOLERANCE_PERCENT: i64 = 101;
const LONG_AGO: Nanos = Nanos::MIN / 2;

#[derive(Clone, Debug)]
pub(crate) struct Pacer {
    refresh: Refresh,
    vsync: bool,
    /// The shortest frame wanted; zero without a target.
    target: Nanos,
    divisor: u32,
    /// The period that `divisor` was chosen for. Refining the estimate does not choose again.
    divided: Option<Nanos>,
    due: Nanos,
}

impl Pacer {
    pub fn new(settings: &Settings, reported: Option<Nanos>) -> Self {
        let mut pacer = Self {
            refresh: Refresh::new(reported),
            vsync: true,
            target: 0,
            divisor: 1,
            divided: None,
            due: LONG_AGO,
        };
        pacer.configure(settings);
        pacer
    }

    pub fn configure(&mut self, settings: &Settings) {
        self.vsync = settings.pacing == Pacing::Vsync;
        self.target = settings.target_rate.map_or(0, period_of);
        self.due = LONG_AGO;
        self.choose_divisor();
    }

    pub fn refresh(&self) -> &Refresh {
        &self.refresh
    }

    /// The refresh period that frames are locked to, if any.
    pub fn period(&self) -> Option<Nanos> {
        self.refresh.period().filter(|_| self.vsync)
    }

    pub fn divisor(&self) -> u32 {
        self.divisor
    }

    /// How long a frame should last, if anything says.
    pub fn budget(&self) -> Option<Nanos> {
        match self.period() {
            Some(period) => Some(period * i64::from(self.divisor)),
            None => (self.target > 0).then_some(self.target),
        }
    }

    /// Takes an interval between ticks that the display, not a sleep, decided.
    pub fn observe(&mut self, interval: Nanos) {
        if self.vsync && self.refresh.observe(interval) {
            let same_display = self.period().zip(self.divided);
            if !same_display.is_some_and(|(now, then)| within(now, then, 1)) {
                self.choose_divisor();
            }
        }
    }

    fn choose_divisor(&mut self) {
        self.divided = self.period();
        self.divisor = self.divided.map_or(1, |period| {
            let shortest = self.shortest_accepted() as u64;
            shortest.div_ceil(period as u64).max(1) as u32
        });
    }

    fn shortest_accepted(&self) -> Nanos {
        self.target * 100 / TOLERANCE_PERCENT
    }

    pub fn wait(&self, now: Nanos) -> Nanos {
        (self.due - now).max(0)
    }

    /// Whether a tick at `now` renders. After a sleep, the next deadline follows the last one and
    /// not the tick, so oversleeping does not add up.
    pub fn admit(&mut self, now: Nanos, slept: bool) -> bool {
        let (early, next) = match self.period() {
            None => {
                let on_time = now < self.due + self.target;
                let next = self.target + if on_time { self.due } else { now };
                (self.target / 8, next.max(now + self.target / 2))
            }
            // The display paces; the limit only bites if vsync fails to, and lets bursts through.
            Some(_) if self.divisor == 1 => {
                let next = self.due + self.shortest_accepted();
                (self.target / 8, next.max(now - 2 * self.target))
            }
            Some(period) => {
                let budget = period * i64::from(self.divisor);
                let on_time = slept && now < self.due + period / 2;
                (period / 2, budget + if on_time { self.due } else { now })
            }
        };
        let admitted = now + early >= self.due;
        if admitted {
            self.due = next;
        }
        admitted
    }
}
