//! Pipelines from one text.

use grass::Pass;
use test_support::Gpu;

fn compile(
    gpu: &Gpu,
    source: String,
    groups: &[Option<&wgpu::BindGroupLayout>],
) -> (wgpu::ShaderModule, wgpu::PipelineLayout) {
    let module = gpu
        .device
        .create_shader_module(wgpu::ShaderModuleDescriptor {
            label: None,
            source: wgpu::ShaderSource::Wgsl(source.into()),
        });
    let layout = gpu
        .device
        .create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: groups,
            ..Default::default()
        });
    (module, layout)
}

/// A pipeline for the text's one compute entry point.
pub fn compute_pipeline(
    gpu: &Gpu,
    source: String,
    groups: &[Option<&wgpu::BindGroupLayout>],
) -> wgpu::ComputePipeline {
    let (module, layout) = compile(gpu, source, groups);
    gpu.device
        .create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout: Some(&layout),
            module: &module,
            entry_point: None,
            compilation_options: Default::default(),
            cache: None,
        })
}

/// A pipeline with no vertex buffers, whose entry points are `ENTRY_vertex` and `ENTRY_fragment`.
pub fn render_pipeline(
    gpu: &Gpu,
    source: String,
    entry: &str,
    groups: &[Option<&wgpu::BindGroupLayout>],
    topology: wgpu::PrimitiveTopology,
    pass: &Pass,
) -> wgpu::RenderPipeline {
    let (module, layout) = compile(gpu, source, groups);
    gpu.device
        .create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(entry),
            layout: Some(&layout),
            vertex: wgpu::VertexState {
                module: &module,
                entry_point: Some(&format!("{entry}_vertex")),
                compilation_options: Default::default(),
                buffers: &[],
            },
            primitive: wgpu::PrimitiveState {
                topology,
                strip_index_format: topology.is_strip().then_some(wgpu::IndexFormat::Uint16),
                ..Default::default()
            },
            depth_stencil: Some(pass.depth.clone()),
            multisample: wgpu::MultisampleState {
                count: pass.samples,
                ..Default::default()
            },
            fragment: Some(wgpu::FragmentState {
                module: &module,
                entry_point: Some(&format!("{entry}_fragment")),
                compilation_options: Default::default(),
                targets: &pass.targets,
            }),
            multiview_mask: None,
            cache: None,
        })
}
