#![doc = include_str!("../README.md")]

mod cell;
mod cull;
#[cfg(feature = "gpu")]
mod gpu;
mod grid;
mod heightfield;
#[cfg(feature = "import")]
pub mod import;
mod mesh;
mod pyramid;
mod ray;
mod surface;

pub use cull::{Culler, Instance, Tier, View, ViewError, Visibility};
#[cfg(feature = "gpu")]
pub use gpu::{
    CullPipelines, Depth, GpuCuller, GpuError, GpuHeightfield, GpuVisibility, OccluderPass,
    Occluders, PyramidSettings,
};
pub use grid::{GridRect, Placement};
pub use heightfield::{Heightfield, HeightfieldError, Revision};
pub use mesh::Mesh;
pub use ray::{Hit, Ray};
