use std::hint::black_box;
use std::time::{Duration, Instant};

use criterion::measurement::WallTime;
use criterion::{BenchmarkGroup, BenchmarkId};

use super::Row;
use super::suite::Settings;

/// One input, on which variants are timed side by side.
pub struct Case<'a, 'criterion> {
    pub(super) settings: &'a Settings,
    pub(super) group: &'a mut BenchmarkGroup<'criterion, WallTime>,
    pub(super) name: String,
    /// The label of this case within a sweep.
    pub(super) parameter: Option<String>,
    pub(super) rows: Vec<Row>,
}

impl Case<'_, '_> {
    /// Times `work` by the wall clock.
    pub fn cpu<R>(&mut self, variant: &str, mut work: impl FnMut() -> R) -> &mut Row {
        self.custom(variant, |iterations| {
            let start = Instant::now();
            for _ in 0..iterations {
                black_box(work());
            }
            start.elapsed()
        })
    }

    /// Samples `time`, which does the given number of iterations and says how long they took.
    pub fn custom(&mut self, variant: &str, mut time: impl FnMut(u64) -> Duration) -> &mut Row {
        // Drivers compile on first use, and criterion's quick mode has no warm-up.
        let first = time(1);
        let mut samples = Vec::new();
        let routine = |bencher: &mut criterion::Bencher| {
            bencher.iter_custom(|iterations| {
                let elapsed = time(iterations);
                samples.push(elapsed.as_secs_f64() / iterations as f64);
                elapsed
            });
        };
        match &self.parameter {
            Some(parameter) => {
                let id = BenchmarkId::new(variant, parameter);
                self.group.bench_function(id, routine)
            }
            None => self.group.bench_function(variant, routine),
        };
        let warm_up = samples.len().saturating_sub(self.settings.samples());
        let seconds = median(&mut samples[warm_up..]).unwrap_or(first.as_secs_f64());
        self.push(variant, seconds)
    }

    /// Reports a time that the suite measured itself.
    pub fn measured(&mut self, variant: &str, time: Duration) -> &mut Row {
        self.push(variant, time.as_secs_f64())
    }

    /// The row of a variant timed earlier in this case, to add figures to.
    pub fn row(&mut self, variant: &str) -> &mut Row {
        let row = self.rows.iter_mut().find(|row| row.variant == variant);
        row.unwrap_or_else(|| panic!("`{variant}` has not been timed in this case"))
    }

    fn push(&mut self, variant: &str, seconds: f64) -> &mut Row {
        self.rows.push_mut(Row {
            suite: self.settings.suite.clone(),
            case: self.name.clone(),
            variant: variant.to_owned(),
            peer: self.settings.peers.iter().any(|peer| peer == variant),
            median_us: seconds * 1e6,
            adapter: None,
            figures: Default::default(),
        })
    }
}

fn median(samples: &mut [f64]) -> Option<f64> {
    samples.sort_by(f64::total_cmp);
    let upper = samples.get(samples.len() / 2)?;
    Some(upper.midpoint(samples[(samples.len() - 1) / 2]))
}

#[cfg(test)]
mod tests {
    use super::median;

    #[test]
    fn median_of_odd_even_and_no_samples() {
        assert_eq!(median(&mut [9.0, 1.0, 2.0]), Some(2.0));
        assert_eq!(median(&mut [4.0, 2.0]), Some(3.0));
        assert_eq!(median(&mut []), None);
    }
}
