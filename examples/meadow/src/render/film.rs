//! The targets that a frame is drawn into, and the tone mapping that develops them.

use glam::UVec2;

use super::Shared;
use super::pipeline::{COLOR_FORMAT, DEPTH_FORMAT, Program, shader};
use super::scene;
use crate::gpu::{Gpu, color_texture};

pub struct Film {
    pub size: UVec2,
    pub color: wgpu::TextureView,
    /// One sample a pixel, where `color` has several.
    pub resolved: Option<wgpu::TextureView>,
    pub depth: wgpu::TextureView,
    tone_map: wgpu::RenderPipeline,
    source: wgpu::BindGroup,
}

impl Film {
    /// `display` must not be an sRGB format: the shader encodes, so that it can dither afterwards.
    pub fn new(gpu: &Gpu, shared: &Shared, size: UVec2, display: wgpu::TextureFormat) -> Self {
        let layout = gpu.layout(
            wgpu::ShaderStages::FRAGMENT,
            &[color_texture(wgpu::TextureViewDimension::D2)],
        );
        let program = Program {
            label: "tone map",
            sources: &[
                scene::WGSL,
                shader!("screen.wgsl"),
                shader!("tone_map.wgsl"),
            ],
            groups: &[&layout, &shared.scene.layout],
            ..Default::default()
        };
        Self::with_tone_map(
            gpu,
            shared.samples,
            size,
            program.compile(gpu).display(display),
        )
    }

    pub fn resized(&self, gpu: &Gpu, size: UVec2) -> Self {
        Self::with_tone_map(
            gpu,
            self.color.texture().sample_count(),
            size,
            self.tone_map.clone(),
        )
    }

    fn with_tone_map(gpu: &Gpu, samples: u32, size: UVec2, tone_map: wgpu::RenderPipeline) -> Self {
        let target = |label, format, samples| {
            gpu.target(label, size, 1, format, samples)
                .create_view(&Default::default())
        };
        let color = target("color", COLOR_FORMAT, samples);
        let resolved = (samples > 1).then(|| target("resolved", COLOR_FORMAT, 1));
        let radiance = wgpu::BindingResource::TextureView(resolved.as_ref().unwrap_or(&color));
        Self {
            source: gpu.bind(&tone_map.get_bind_group_layout(0), [radiance]),
            depth: target("depth", DEPTH_FORMAT, samples),
            size,
            color,
            resolved,
            tone_map,
        }
    }

    pub fn develop(&self, pass: &mut wgpu::RenderPass) {
        pass.set_pipeline(&self.tone_map);
        pass.set_bind_group(0, &self.source, &[]);
        pass.draw(0..3, 0..1);
    }
}
