#![doc = include_str!("../README.md")]

mod error;
mod field;
#[cfg(feature = "gpu")]
mod gpu;
mod guide;
mod settings;
mod source;
mod waves;
mod weather;
mod wind;

pub use error::WindError;
#[cfg(feature = "gpu")]
pub use gpu::*;
pub use settings::{GustSettings, WindSettings};
pub use source::{MAX_SOURCES, Source, SourceId};
pub use wind::Wind;

/// Eases from 0 to 1 as `fraction` does, with no slope at either end.
fn ease(fraction: f32) -> f32 {
    let t = fraction.clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}
