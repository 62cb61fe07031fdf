//! The GPU side. The host owns the device, queue and encoder; nothing here submits or waits.

mod bindings;
mod culler;
mod depth_pyramid;
mod error;
mod ground;
mod occluder_pass;
mod pipelines;
mod ring;
#[cfg(test)]
mod shader_tests;
mod vertices;
mod visibility;

use glam::UVec2;

pub use culler::{GpuCuller, Occluders};
pub use depth_pyramid::{Depth, PyramidSettings};
pub use error::GpuError;
use error::{check_binding, check_limit, check_size};
pub use ground::GpuHeightfield;
pub use occluder_pass::OccluderPass;
pub use pipelines::CullPipelines;
pub use visibility::GpuVisibility;

fn compute_pass<'a>(encoder: &'a mut wgpu::CommandEncoder, label: &str) -> wgpu::ComputePass<'a> {
    encoder.begin_compute_pass(&wgpu::ComputePassDescriptor {
        label: Some(label),
        timestamp_writes: None,
    })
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
