//! Calls exported WGSL as a host's shader would.

use glam::Vec4;
use test_support::Gpu;

pub struct Probe(wgpu::ComputePipeline);

impl Probe {
    /// `answer` is written for group 1. `body` turns `data[2 * index]` and the next into its reply.
    pub fn new(answer: &str, layout: &wgpu::BindGroupLayout, body: &str) -> Self {
        let device = &Gpu::baseline().device;
        let source = format!(
            "{answer}
            @group(0) @binding(0) var<storage, read_write> data: array<vec4f>;
            @compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) {{
                let index = id.x;
                if 2u * index < arrayLength(&data) {{ {body} }}
            }}"
        );
        let data = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
            label: None,
            entries: &[wgpu::BindGroupLayoutEntry {
                binding: 0,
                visibility: wgpu::ShaderStages::COMPUTE,
                ty: wgpu::BindingType::Buffer {
                    ty: wgpu::BufferBindingType::Storage { read_only: false },
                    has_dynamic_offset: false,
                    min_binding_size: None,
                },
                count: None,
            }],
        });
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &[Some(&data), Some(layout)],
            ..Default::default()
        });
        Self(
            device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: None,
                layout: Some(&layout),
                module: &device.create_shader_module(wgpu::ShaderModuleDescriptor {
                    label: None,
                    source: wgpu::ShaderSource::Wgsl(source.into()),
                }),
                entry_point: None,
                compilation_options: Default::default(),
                cache: None,
            }),
        )
    }

    pub fn run(&self, answer: &wgpu::BindGroup, questions: &[[Vec4; 2]]) -> Vec<[Vec4; 2]> {
        let gpu = Gpu::baseline();
        let data = gpu.storage(questions);
        let group = gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &self.0.get_bind_group_layout(0),
            entries: &[wgpu::BindGroupEntry {
                binding: 0,
                resource: data.as_entire_binding(),
            }],
        });
        gpu.run(|encoder| {
            let mut pass = encoder.begin_compute_pass(&Default::default());
            pass.set_pipeline(&self.0);
            pass.set_bind_group(0, &group, &[]);
            pass.set_bind_group(1, answer, &[]);
            pass.dispatch_workgroups(questions.len().div_ceil(64) as u32, 1, 1);
        });
        gpu.read(&data)
    }
}
