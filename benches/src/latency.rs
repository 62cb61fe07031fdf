use std::time::{Duration, Instant};

use crate::{Case, Row, adapter_name};

/// After the first.
const REPEATS: usize = 5;

/// What `work` returns, and how long it took by the wall clock.
pub fn timed<R>(work: impl FnOnce() -> R) -> (R, Duration) {
    let start = Instant::now();
    (work(), start.elapsed())
}

impl Case<'_, '_> {
    /// For work that a host does now and then. `time` is given the turns 0 to 5 and says how long
    /// each took. The first, which may compile or allocate, is `first_us`; the rest give the median.
    pub fn latency(&mut self, variant: &str, mut time: impl FnMut(usize) -> Duration) -> &mut Row {
        let first = time(0);
        let mut repeats: [Duration; REPEATS] = std::array::from_fn(|turn| time(turn + 1));
        repeats.sort();
        let row = self.measured(variant, repeats[REPEATS / 2]);
        row.adapter = Some(adapter_name());
        row.figure("first_us", first.as_secs_f64() * 1e6)
    }
}
