/// Percentiles are exact up to this many values a second, and from an even subset beyond.
const KEPT: usize = 1024;

/// One quantity over one [`Snapshot`](crate::Snapshot).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Summary {
    /// How many values there were: at least one.
    pub count: u64,
    /// Their mean.
    pub mean: f64,
    /// The median.
    pub p50: f64,
    /// The 95th percentile, by nearest rank.
    pub p95: f64,
    /// The 99th percentile, by nearest rank.
    pub p99: f64,
    /// The largest.
    pub max: f64,
    /// The latest.
    pub last: f64,
}

/// Collects values in fixed memory.
#[derive(Debug)]
pub(crate) struct Series {
    kept: Vec<f64>,
    /// A power of two: every `stride`th value is kept.
    stride: u64,
    count: u64,
    sum: f64,
    max: f64,
    last: f64,
}

impl Default for Series {
    fn default() -> Self {
        Self::reusing(Vec::with_capacity(KEPT))
    }
}

impl Series {
    fn reusing(mut kept: Vec<f64>) -> Self {
        kept.clear();
        Self {
            kept,
            stride: 1,
            count: 0,
            sum: 0.0,
            max: f64::NEG_INFINITY,
            last: 0.0,
        }
    }

    pub fn push(&mut self, value: f64) {
        if self.count & (self.stride - 1) == 0 {
            if self.kept.len() == KEPT {
                let mut keep = [true, false].into_iter().cycle();
                self.kept.retain(|_| keep.next() == Some(true));
                self.stride *= 2;
            }
            self.kept.push(value);
        }
        self.count += 1;
        self.sum += value;
        self.max = self.max.max(value);
        self.last = value;
    }

    /// Summarises the values so far, if any, and starts again.
    pub fn take(&mut self) -> Option<Summary> {
        if self.kept.is_empty() {
            return None;
        }
        // Asked in rising order, each search needs only what lies above the last.
        let mut below = 0;
        let mut percentile = |percent: usize| {
            let rank = (self.kept.len() * percent).div_ceil(100) - 1;
            self.kept[below..].select_nth_unstable_by(rank - below, f64::total_cmp);
            below = rank;
            self.kept[rank]
        };
        let summary = Summary {
            p50: percentile(50),
            p95: percentile(95),
            p99: percentile(99),
            count: self.count,
            mean: self.sum / self.count as f64,
            max: self.max,
            last: self.last,
        };
        *self = Self::reusing(std::mem::take(&mut self.kept));
        Some(summary)
    }
}
