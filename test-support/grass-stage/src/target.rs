//! Where the stage draws.

use glam::{UVec2, Vec3};
use grass::{Camera, Pass};
use test_support::Gpu;
use wgpu::{CommandEncoder, CompareFunction, LoadOp, RenderPass, TextureFormat};

/// Of the stage's colour target.
pub const COLOUR: TextureFormat = TextureFormat::Rgba16Float;
/// Of the stage's depth target.
pub const DEPTH: TextureFormat = TextureFormat::Depth32Float;

const SKY: wgpu::Color = wgpu::Color {
    r: 0.5,
    g: 0.65,
    b: 0.85,
    a: 0.0,
};

fn is_reversed(camera: &Camera) -> bool {
    let depth = |distance: f32| camera.projection.project_point3(Vec3::NEG_Z * distance).z;
    depth(1.0) > depth(2.0)
}

/// Colour and depth to draw into.
pub struct Target {
    /// With one sample, after resolving.
    pub colour: wgpu::Texture,
    /// With the target's samples.
    pub depth: wgpu::Texture,
    views: [wgpu::TextureView; 2],
    multisampled: Option<wgpu::TextureView>,
    pub(crate) is_reversed: bool,
}

impl Target {
    /// Of the camera's size and its direction of depth.
    pub fn new(gpu: &Gpu, camera: &Camera, samples: u32) -> Self {
        let size = camera.size.max(UVec2::ONE).to_array();
        let view = |texture: &wgpu::Texture| texture.create_view(&Default::default());
        let (colour, depth) = (
            gpu.target(size, COLOUR, 1),
            gpu.target(size, DEPTH, samples),
        );
        Self {
            views: [&colour, &depth].map(view),
            multisampled: (samples > 1).then(|| view(&gpu.target(size, COLOUR, samples))),
            is_reversed: is_reversed(camera),
            colour,
            depth,
        }
    }

    /// The built-in lighting for this target.
    pub fn forward(&self) -> Pass<'static> {
        let compare = if self.is_reversed {
            CompareFunction::Greater
        } else {
            CompareFunction::Less
        };
        Pass {
            samples: self.depth.sample_count(),
            ..Pass::forward(COLOUR, DEPTH, compare)
        }
    }

    /// A pass that starts from the sky.
    pub fn begin<'a>(&self, encoder: &'a mut CommandEncoder) -> RenderPass<'a> {
        let farthest = if self.is_reversed { 0.0 } else { 1.0 };
        self.pass(encoder, LoadOp::Clear(SKY), LoadOp::Clear(farthest))
    }

    /// A pass that draws over what is there.
    pub fn resume<'a>(&self, encoder: &'a mut CommandEncoder) -> RenderPass<'a> {
        self.pass(encoder, LoadOp::Load, LoadOp::Load)
    }

    fn pass<'a>(
        &self,
        encoder: &'a mut CommandEncoder,
        load_colour: LoadOp<wgpu::Color>,
        load_depth: LoadOp<f32>,
    ) -> RenderPass<'a> {
        let [colour, depth] = &self.views;
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: self.multisampled.as_ref().unwrap_or(colour),
                depth_slice: None,
                resolve_target: self.multisampled.is_some().then_some(colour),
                ops: wgpu::Operations {
                    load: load_colour,
                    store: wgpu::StoreOp::Store,
                },
            })],
            depth_stencil_attachment: Some(depth_attachment(depth, load_depth)),
            ..Default::default()
        })
    }
}

fn depth_attachment(
    view: &wgpu::TextureView,
    load: LoadOp<f32>,
) -> wgpu::RenderPassDepthStencilAttachment<'_> {
    wgpu::RenderPassDepthStencilAttachment {
        view,
        depth_ops: Some(wgpu::Operations {
            load,
            store: wgpu::StoreOp::Store,
        }),
        stencil_ops: None,
    }
}

/// A pass with standard depth and no colour, as for a shadow map.
pub fn depth_pass<'a>(
    encoder: &'a mut CommandEncoder,
    depth: &wgpu::TextureView,
) -> RenderPass<'a> {
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        depth_stencil_attachment: Some(depth_attachment(depth, LoadOp::Clear(1.0))),
        ..Default::default()
    })
}
