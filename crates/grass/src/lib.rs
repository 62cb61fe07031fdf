#![doc = include_str!("../README.md")]

mod answers;
mod bins;
mod camera;
mod error;
mod field;
mod gpu;
mod kernels;
mod layouts;
mod maps;
mod patches;
mod pipeline;
mod settings;
mod shader;
mod shared;
mod view;
pub mod wgsl;

pub use answers::{Answer, Answers, GROUND_GROUP, OCCLUSION_GROUP, WIND_GROUP};
pub use camera::Camera;
pub use error::{DrawError, Error, PipelineError};
pub use field::{Field, Frame, Lighting, MAX_MESH_TILES, MAX_TRAMPLERS, Mesh, Trampler};
pub use gpu_scan::Strategy as Compaction;
#[cfg(feature = "png")]
pub use maps::MapsFileError;
pub use maps::{MAX_MAP_SIDE, Maps, Texel};
pub use pipeline::{Hook, Pass, Pipeline, Shading};
pub use settings::{
    Clumps, Head, Limits, MAX_SPECIES, Palette, Preset, Quality, Raster, Settings, Shape, Species,
    Style, Tier, Trampling, ViewSettings,
};
pub use shared::Grass;
pub use view::{RingStats, Stats, View};
