use glam::UVec2;

use crate::cull::ViewError;

/// Why a GPU object was not made, or its work not recorded.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum GpuError {
    /// The view was refused.
    #[error(transparent)]
    View(#[from] ViewError),
    /// The heightfield is not the size that its GPU copy was made for.
    #[error("this GpuHeightfield was made for {expected} vertices, not {found}; make a new one")]
    FieldSize {
        /// The size it was made for.
        expected: UVec2,
        /// The size it was given.
        found: UVec2,
    },
    /// The origin or camera is infinite or NaN.
    #[error("the origin and the camera must be finite")]
    Origin,
    /// The GPU's copy of the terrain lacks an edit, and would cull what is now in view.
    #[error("the GpuHeightfield is out of date; call its `prepare` with this heightfield first")]
    StaleGround,
    /// Views that cull together were prepared with different origins.
    #[error("views that cull together must be prepared with the same origin")]
    MixedOrigins,
    /// The pyramid's resolution scale is out of range.
    #[error("`resolution_scale` must be from 1/16 to 1, not {0}")]
    ResolutionScale(f32),
    /// A size in pixels is empty or too large.
    #[error("`{field}` must be from [1, 1] to {most}, not {size}")]
    Size {
        /// The field or argument.
        field: &'static str,
        /// The refused size.
        size: UVec2,
        /// The largest allowed.
        most: UVec2,
    },
    /// The occluder pass cannot have this many samples.
    #[error("`sample_count` must be 1 or 4, not {0}; for more, pass a depth texture of your own")]
    SampleCount(u32),
    /// The texture does not hold depth.
    #[error("the depth texture must have a depth format or R32Float, not {0:?}")]
    DepthFormat(wgpu::TextureFormat),
    /// The depth texture is an array or a volume.
    #[error("the depth texture must be 2D, with one layer")]
    DepthLayers,
    /// A host's buffer or texture lacks a usage flag.
    #[error("{resource} needs the usage {usage}")]
    Usage {
        /// Which one.
        resource: &'static str,
        /// The flag.
        usage: &'static str,
    },
    /// The instance buffer does not hold a whole number of instances.
    #[error("the instance buffer must hold one or more 32-byte instances, not {0} bytes")]
    InstanceBytes(u64),
    /// More instances were to be culled than the buffer holds.
    #[error("`count` is {count}, but the instance buffer holds {capacity}")]
    InstanceCount {
        /// The number asked for.
        count: u32,
        /// The number that the buffer holds.
        capacity: u32,
    },
    /// Something is too large for the device.
    #[error("{resource} needs `{limit}` to be {needed}, but the device's is {available}")]
    Limit {
        /// What is too large.
        resource: &'static str,
        /// The field of [`wgpu::Limits`] to raise.
        limit: &'static str,
        /// What it would have to be.
        needed: u64,
        /// What it is.
        available: u64,
    },
}

pub(super) fn check_limit(
    resource: &'static str,
    limit: &'static str,
    needed: u64,
    available: u64,
) -> Result<(), GpuError> {
    if needed > available {
        return Err(GpuError::Limit {
            resource,
            limit,
            needed,
            available,
        });
    }
    Ok(())
}

pub(super) fn check_binding(
    device: &wgpu::Device,
    resource: &'static str,
    bytes: u64,
) -> Result<(), GpuError> {
    let limits = device.limits();
    check_limit(
        resource,
        "max_storage_buffer_binding_size",
        bytes,
        limits.max_storage_buffer_binding_size,
    )?;
    check_limit(resource, "max_buffer_size", bytes, limits.max_buffer_size)
}

pub(super) fn check_size(
    device: &wgpu::Device,
    field: &'static str,
    size: UVec2,
) -> Result<(), GpuError> {
    let most = UVec2::splat(device.limits().max_texture_dimension_2d);
    if size.min_element() == 0 || size.cmpgt(most).any() {
        return Err(GpuError::Size { field, size, most });
    }
    Ok(())
}
