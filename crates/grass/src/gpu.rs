//! Short forms of wgpu's descriptors.

use encase::ShaderType;
use encase::internal::WriteInto;
use glam::UVec2;
use wgpu::{BufferUsages, TextureUsages};

/// In one write. wgpu holds the queue while it copies, so a longer one would stall another thread's frame.
const UPLOAD_TEXELS: u32 = 1 << 18;

pub(crate) fn buffer(
    device: &wgpu::Device,
    label: &str,
    size: u64,
    usage: BufferUsages,
) -> wgpu::Buffer {
    device.create_buffer(&wgpu::BufferDescriptor {
        label: Some(label),
        size,
        usage,
        mapped_at_creation: false,
    })
}

/// wgpu's `create_buffer_init` panics once the device is lost, perhaps before the host has heard.
pub(crate) fn filled_buffer<T: bytemuck::Pod>(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    label: &str,
    items: &[T],
    usage: BufferUsages,
) -> wgpu::Buffer {
    let buffer = buffer(
        device,
        label,
        size_of_val(items) as u64,
        usage | BufferUsages::COPY_DST,
    );
    queue.write_buffer(&buffer, 0, bytemuck::cast_slice(items));
    buffer
}

pub(crate) fn uniform_buffer(device: &wgpu::Device, label: &str, size: u64) -> wgpu::Buffer {
    let usage = BufferUsages::UNIFORM | BufferUsages::COPY_DST;
    buffer(device, label, size, usage)
}

pub(crate) fn encode<T: ShaderType + WriteInto>(value: &T) -> Vec<u8> {
    let mut bytes = encase::StorageBuffer::new(Vec::with_capacity(value.size().get() as usize));
    bytes.write(value).expect("a vector grows to fit");
    bytes.into_inner()
}

/// One level and one layer, to be sampled and written to.
pub(crate) fn texture_descriptor(
    label: &str,
    size: UVec2,
    format: wgpu::TextureFormat,
) -> wgpu::TextureDescriptor<'_> {
    wgpu::TextureDescriptor {
        label: Some(label),
        size: extent(size),
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST,
        view_formats: &[],
    }
}

fn extent(size: UVec2) -> wgpu::Extent3d {
    wgpu::Extent3d {
        width: size.x,
        height: size.y,
        depth_or_array_layers: 1,
    }
}

/// Uploads the texels from `low` up to but not including `high`, out of a whole level.
pub(crate) fn upload(
    queue: &wgpu::Queue,
    view: &wgpu::TextureView,
    mip_level: u32,
    texels: &[[u8; 4]],
    [low, high]: [UVec2; 2],
) {
    let texture = view.texture();
    let width = (texture.width() >> mip_level).max(1);
    let band_rows = (UPLOAD_TEXELS / (high.x - low.x)).max(1);
    for y in (low.y..high.y).step_by(band_rows as usize) {
        let destination = wgpu::TexelCopyTextureInfo {
            texture,
            mip_level,
            origin: wgpu::Origin3d { x: low.x, y, z: 0 },
            aspect: wgpu::TextureAspect::All,
        };
        let layout = wgpu::TexelCopyBufferLayout {
            offset: 4 * u64::from(y * width + low.x),
            bytes_per_row: Some(4 * width),
            rows_per_image: None,
        };
        let size = UVec2::new(high.x - low.x, band_rows.min(high.y - y));
        queue.write_texture(destination, texels.as_flattened(), layout, extent(size));
    }
}

pub(crate) fn texture_bytes(view: &wgpu::TextureView) -> u64 {
    let texture = view.texture();
    let level_size = |level| texture.size().mip_level_size(level, texture.dimension());
    (0..texture.mip_level_count())
        .map(|level| {
            texture
                .format()
                .theoretical_memory_footprint(level_size(level))
        })
        .sum()
}

pub(crate) fn compute_pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    label: &str,
) -> wgpu::ComputePass<'a> {
    encoder.begin_compute_pass(&wgpu::ComputePassDescriptor {
        label: Some(label),
        timestamp_writes: None,
    })
}
