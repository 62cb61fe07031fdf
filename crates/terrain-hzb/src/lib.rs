#![doc = include_str!("../README.md")]

mod cell;
#[cfg(feature = "gpu")]
mod gpu;
mod grid;
mod heightfield;
#[cfg(feature = "import")]
pub mod import;
mod mesh;
mod pyramid;
mod surface;

#[cfg(feature = "gpu")]
pub use gpu::*;
pub use grid::{GridRect, Placement};
pub use heightfield::{Heightfield, HeightfieldError, Revision};
pub use mesh::Mesh;
