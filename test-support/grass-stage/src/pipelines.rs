//! Pipelines from one text.

use grass::Pass;
use test_support::Gpu;

/// A pipeline with no vertex buffers, whose entry points are `ENTRY_vertex` and `ENTRY_fragment`.
pub fn render_pipeline(
    gpu: &Gpu,
    source: String,
    entry: &str,
    groups: &[Option<&wgpu::BindGroupLayout>],
    topology: wgpu::PrimitiveTopology,
    pass: &Pass,
) -> wgpu::RenderPipeline {
    let (module, layout) = gpu.compile(&source, groups);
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
