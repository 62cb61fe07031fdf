use std::ops::RangeInclusive;

use glam::DVec3;

/// Why settings, maps, a mesh, a frame or a camera were refused. No setting or map is changed by a refusal.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message describes its fields")]
pub enum Error {
    #[error("`{field}` is {value}, but must be from {} to {}", allowed.start(), allowed.end())]
    OutOfRange {
        field: String,
        value: f32,
        allowed: RangeInclusive<f32>,
    },
    #[error("`samples` is {0}, but must be 1 or 4")]
    Samples(u32),
    #[error("`{field}` needs the device limit `{limit}` raised from {allowed} to {needed}")]
    DeviceLimit {
        field: &'static str,
        limit: &'static str,
        allowed: u64,
        needed: u64,
    },
    #[error("the camera's `{0}` matrix is not finite and invertible")]
    Matrix(&'static str),
    #[error("`{0}` was answered with a bind group layout, so the frame needs its bind group")]
    MissingBindGroup(&'static str),
    #[error("the camera has an `occlusion` bind group, but occlusion was not answered")]
    UnansweredOcclusion,
    #[error("`Field::prepare` must run before `View::prepare`")]
    FieldNotPrepared,
    #[error("the view and the field come from different `Grass` objects")]
    ForeignField,
    #[error("the field has no maps to paint: call `Field::set_maps` first")]
    NoMaps,
    #[error("triangle {triangle} uses vertex {vertex}, but the mesh has {vertices} `{field}`")]
    MeshIndex {
        field: &'static str,
        triangle: usize,
        vertex: u32,
        vertices: usize,
    },
    #[error("the mesh is more than {0} triangles once cut to 4 m a side: split it among fields")]
    MeshTooLarge(usize),
    #[error(transparent)]
    Compaction(#[from] gpu_scan::Error),
}

/// Why a pipeline could not be made.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PipelineError {
    /// A mistake in the host's WGSL.
    #[error("{part}, line {line}, column {column}: {message}")]
    Wgsl {
        /// `hook`, `ground`, `wind` or `occlusion`.
        part: &'static str,
        /// In that text, from 1.
        line: u32,
        /// From 1.
        column: u32,
        /// What is wrong there.
        message: String,
    },
    /// The host's WGSL lacks a function, or defines it with another signature.
    #[error(
        "the host's WGSL must define the functions listed at `Answers` or `Hook`, with those signatures: {0}"
    )]
    Contract(String),
    /// The shading writes another number of colour targets than the pass has.
    #[error("this shading writes {expected} colour targets, but the pass has {found}")]
    Targets {
        /// What the shading writes. A hook writes at least this many.
        expected: usize,
        /// What the pass has.
        found: usize,
    },
    /// The sample count is not supported.
    #[error("`samples` is {0}, but must be 1, 2, 4 or 8")]
    Samples(u32),
    /// The groups before grass's own need a layout each.
    #[error("grass cannot bind at group {group} after only {layouts} layouts of the hook's")]
    Group {
        /// The index asked for.
        group: u32,
        /// How many the hook has.
        layouts: usize,
    },
    /// Usually a format, or a layout that disagrees with its WGSL. On the web, these go to the
    /// device's error handler instead.
    #[error("wgpu refused the pipeline: {0}")]
    Refused(String),
}

/// Why nothing was drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DrawError {
    /// The motion vectors would have left out wind and trampling.
    #[error("the pipeline writes motion vectors, so the view needs `motion_vectors` set")]
    NoMotionVectors,
    /// The surfaces have been replaced by their built-in lighting.
    #[error("the pipeline has a hook or is a prepass, so the view must not set `light_in_compute`")]
    AlreadyLit,
}

/// Metres from the world's centre. Cells are numbered in an `i32`.
const WORLD_RADIUS: f32 = 1e9;

/// NaN is in no range.
pub(crate) fn check(field: &str, value: f32, allowed: RangeInclusive<f32>) -> Result<(), Error> {
    if allowed.contains(&value) {
        return Ok(());
    }
    Err(Error::OutOfRange {
        field: field.to_owned(),
        value,
        allowed,
    })
}

pub(crate) fn check_each(
    field: &str,
    values: impl Into<[f32; 3]>,
    allowed: RangeInclusive<f32>,
) -> Result<(), Error> {
    let check_one = |value| check(field, value, allowed.clone());
    values.into().into_iter().try_for_each(check_one)
}

pub(crate) fn check_position(field: &str, position: DVec3) -> Result<(), Error> {
    check_each(field, position.as_vec3(), -WORLD_RADIUS..=WORLD_RADIUS)
}

impl Error {
    /// Names the list item or struct that the field belongs to.
    pub(crate) fn within(mut self, parent: impl std::fmt::Display) -> Self {
        if let Self::OutOfRange { field, .. } = &mut self {
            *field = format!("{parent}.{field}");
        }
        self
    }
}
