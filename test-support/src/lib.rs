//! Device set-up, read-back and picture comparison for tests and benchmarks.
//!
//! Everything here panics on failure: a test that cannot reach a GPU must fail, not skip.

mod gpu;
mod picture;
mod pipeline;
mod shader;

pub use gpu::Gpu;
pub use picture::Picture;
pub use pipeline::Probe;
pub use shader::{validate_wgsl, validate_wgsl_with};
