//! The part of the harness that knows nothing of wgpu.

mod case;
mod row;
mod suite;

pub use case::Case;
pub use row::Row;
pub use suite::Suite;
