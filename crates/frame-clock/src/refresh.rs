//! Finds the display's refresh period from the platform's word and from the intervals between ticks.
//!
//! A median of intervals cannot see through a coarse timer: at 1 ms it reads 60 Hz as 58.8. A mean
//! can, but a dropped frame spoils it. So the median only says how many periods each interval
//! spans, and the period is total time over total periods, in which the timer's errors cancel.
//! A new rate must repeat before it is believed, so variable refresh does not pass for a display.

use crate::{MILLISECOND, Nanos, whole};

const WINDOW: usize = 60;
const LONGEST_INTERVAL: Nanos = 50 * MILLISECOND;
/// 667 Hz. Anything faster is a loop that vsync does not hold back.
const SHORTEST_PERIOD: Nanos = 3 * MILLISECOND / 2;
/// After this many periods old evidence is halved, so that a drifting clock is followed.
const MEMORY: i64 = 4096;

/// A stretch of time known to span a whole number of refresh periods.
#[derive(Clone, Copy, Debug)]
struct Span {
    time: Nanos,
    periods: i64,
}

impl Span {
    fn period(self) -> Nanos {
        self.time / self.periods
    }

    fn extend(&mut self, other: Self) {
        if self.periods > MEMORY {
            self.time = self.period() * (self.periods / 2);
            self.periods /= 2;
        }
        self.time += other.time;
        self.periods += other.periods;
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Refresh {
    reported: Option<Nanos>,
    period: Option<Nanos>,
    intervals: [Nanos; WINDOW],
    filled: usize,
    /// The latest windows that agree with each other; `None` if they agree on having no rate.
    run: Option<Span>,
    windows_in_run: u32,
    first_window: bool,
}

impl Refresh {
    pub fn new(reported: Option<Nanos>) -> Self {
        Self {
            reported,
            period: reported,
            intervals: [0; WINDOW],
            filled: 0,
            run: None,
            windows_in_run: 0,
            first_window: true,
        }
    }

    pub fn reported(&self) -> Option<Nanos> {
        self.reported
    }

    pub fn period(&self) -> Option<Nanos> {
        self.period
    }

    /// Returns whether the period may have changed.
    pub fn observe(&mut self, interval: Nanos) -> bool {
        if interval > LONGEST_INTERVAL {
            return false;
        }
        self.intervals[self.filled] = interval;
        self.filled = (self.filled + 1) % WINDOW;
        if self.filled == 0 {
            self.close_window();
        }
        self.filled == 0
    }

    fn close_window(&mut self) {
        match (&mut self.run, steady_span(&mut self.intervals)) {
            (Some(run), Some(span)) if within(run.period(), span.period(), 1) => run.extend(span),
            (None, None) => {}
            (run, span) => (*run, self.windows_in_run) = (span, 0),
        }
        self.windows_in_run = self.windows_in_run.saturating_add(1);
        let needed = match (std::mem::take(&mut self.first_window), self.period) {
            (true, None) => 1,
            (_, Some(_)) => 2,
            (false, None) => 4,
        };
        if self.windows_in_run >= needed {
            self.period = self.conclusion();
        }
    }

    /// Slow ticks may only mean a slow game, so they never overrule the platform. Ticks that outrun
    /// it do: the window has moved, or there is no vsync.
    fn conclusion(&self) -> Option<Nanos> {
        let measured = self.run.map(Span::period);
        let Some(reported) = self.reported else {
            return measured;
        };
        let mean = self.intervals.iter().sum::<Nanos>() / WINDOW as i64;
        let outrun = mean < reported - reported / 16;
        // Platforms round: 59.94 Hz is often reported as 59 or 60.
        let refined = measured.is_some_and(|period| within(period, reported, 2));
        if outrun || refined {
            measured
        } else {
            Some(reported)
        }
    }
}

pub(crate) fn within(a: Nanos, b: Nanos, percent: i64) -> bool {
    (a - b).abs() * 100 <= b * percent
}

/// The window as whole periods, if four in five of its intervals are close to whole periods.
fn steady_span(intervals: &mut [Nanos; WINDOW]) -> Option<Span> {
    let median = *intervals.select_nth_unstable(WINDOW / 2).1;
    let single = intervals.iter().filter(|&&time| within(time, median, 50));
    let guess = single.clone().sum::<Nanos>() / single.count() as i64;
    if guess < SHORTEST_PERIOD {
        return None;
    }
    let tolerance = (guess / 7).max(MILLISECOND);
    let (mut time, mut periods, mut close) = (0, 0, 0);
    for &interval in intervals.iter() {
        let count = whole(interval, guess);
        time += interval;
        periods += count;
        close += usize::from(count > 0 && (interval - count * guess).abs() <= tolerance);
    }
    (close * 5 >= WINDOW * 4).then_some(Span { time, periods })
}
