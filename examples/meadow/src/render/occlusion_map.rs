//! A picture of what the horizon and the depth pyramid hide, for the panel.

use glam::{UVec2, uvec2};
use terrain_hzb::GpuCuller;

use super::Shared;
use super::pipeline::{Program, shader};
use super::scene::{self, EYE};
use crate::gpu::Gpu;

const SIZE: UVec2 = uvec2(256, 144);
const WORKGROUP_SIDE: u32 = 8;

pub struct OcclusionMap {
    pub picture: wgpu::TextureView,
    pipeline: wgpu::ComputePipeline,
    output: wgpu::BindGroup,
}

impl OcclusionMap {
    pub fn new(gpu: &Gpu, shared: &Shared, culler: &GpuCuller) -> Self {
        let format = wgpu::TextureFormat::Rgba8Unorm;
        let picture = gpu.storage_texture("occlusion map", SIZE, format);
        let writable = wgpu::BindingType::StorageTexture {
            access: wgpu::StorageTextureAccess::WriteOnly,
            format,
            view_dimension: wgpu::TextureViewDimension::D2,
        };
        let layout = gpu.layout(wgpu::ShaderStages::COMPUTE, &[writable]);
        let program = Program {
            label: "occlusion map",
            sources: &[scene::WGSL, &culler.wgsl(2), shader!("occlusion_map.wgsl")],
            groups: &[&layout, &shared.scene.layout, culler.layout()],
            ..Default::default()
        };
        Self {
            pipeline: program.compile(gpu).compute(),
            output: gpu.bind(&layout, [wgpu::BindingResource::TextureView(&picture)]),
            picture,
        }
    }

    pub fn record(&self, pass: &mut wgpu::ComputePass, shared: &Shared, culler: &GpuCuller) {
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.output, &[]);
        pass.set_bind_group(scene::GROUP, shared.scene.bind_group(EYE), &[]);
        pass.set_bind_group(2, culler.bind_group(), &[]);
        pass.dispatch_workgroups(SIZE.x / WORKGROUP_SIDE, SIZE.y / WORKGROUP_SIDE, 1);
    }
}
