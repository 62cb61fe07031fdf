use glam::UVec2;

use super::{Depth, GpuError};
use crate::cull::View;

/// A depth-only pass for hosts that have no depth texture yet when they cull.
///
/// Draw last frame's visible solid occluders into it with this frame's camera, then hand
/// [`depth`](Self::depth) to [`GpuCuller::prepare`](super::GpuCuller::prepare). Leave out foliage,
/// glass and whatever this frame will not draw.
pub struct OccluderPass {
    device: wgpu::Device,
    texture: wgpu::Texture,
    attachment: wgpu::TextureView,
    size: UVec2,
}

impl OccluderPass {
    /// The depth format of pipelines that draw into the pass.
    pub const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;

    /// Makes room for frames of up to `max_size` pixels; only a larger frame reallocates.
    /// `sample_count`, 1 or 4, should be the frame's: fewer samples would close slits that it shows.
    pub fn new(
        device: &wgpu::Device,
        max_size: UVec2,
        sample_count: u32,
    ) -> Result<Self, GpuError> {
        super::check_size(device, "max_size", max_size)?;
        if ![1, 4].contains(&sample_count) {
            return Err(GpuError::SampleCount(sample_count));
        }
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT;
        let texture = super::texture(
            device,
            "occluders",
            max_size,
            Self::FORMAT,
            sample_count,
            usage,
        );
        Ok(Self {
            device: device.clone(),
            attachment: texture.create_view(&Default::default()),
            texture,
            size: max_size,
        })
    }

    /// Begins the pass for a frame of `size` pixels, cleared to `view`'s far plane.
    pub fn begin<'a>(
        &mut self,
        encoder: &'a mut wgpu::CommandEncoder,
        size: UVec2,
        view: &View,
    ) -> Result<wgpu::RenderPass<'a>, GpuError> {
        super::check_size(&self.device, "size", size)?;
        let room = Depth::from(&self.texture).size;
        if size.cmpgt(room).any() {
            *self = Self::new(&self.device, size.max(room), self.texture.sample_count())?;
        }
        self.size = size;
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("occluders"),
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &self.attachment,
                depth_ops: Some(wgpu::Operations {
                    load: wgpu::LoadOp::Clear(f32::from(!view.has_reversed_z())),
                    store: wgpu::StoreOp::Store,
                }),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        pass.set_viewport(0.0, 0.0, size.x as f32, size.y as f32, 0.0, 1.0);
        Ok(pass)
    }

    /// What the last pass drew.
    pub fn depth(&self) -> Depth<'_> {
        Depth {
            texture: &self.texture,
            size: self.size,
        }
    }
}
