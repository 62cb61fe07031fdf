//! The GPU side. The host owns the device, queue and encoder; nothing here submits or waits.

mod bindings;
mod ground;
mod ring;

use glam::UVec2;

pub use ground::GpuHeightfield;

/// Why GPU work was not recorded.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum GpuError {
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
}

fn extent(size: UVec2) -> wgpu::Extent3d {
    wgpu::Extent3d {
        width: size.x,
        height: size.y,
        depth_or_array_layers: 1,
    }
}

/// A texture that shaders can read, and that allows `usage` too.
fn texture(
    device: &wgpu::Device,
    label: &str,
    size: UVec2,
    format: wgpu::TextureFormat,
    sample_count: u32,
    usage: wgpu::TextureUsages,
) -> wgpu::Texture {
    device.create_texture(&wgpu::TextureDescriptor {
        label: Some(label),
        size: extent(size),
        mip_level_count: 1,
        sample_count,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: usage | wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    })
}
