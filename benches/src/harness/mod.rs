//! The part of the harness that knows nothing of wgpu.

mod case;
mod row;
mod suite;

pub use case::Case;
pub use row::Row;
pub use suite::Suite;

/// Runs `work` for half a second. An idle H100 falls to a sixth of its clock, and takes about that
/// long to come back.
pub fn raise_clocks(mut work: impl FnMut()) {
    let start = std::time::Instant::now();
    while start.elapsed().as_millis() < 500 {
        work();
    }
}
