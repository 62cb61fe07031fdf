//! Pipelines from one text.

use bytemuck::Pod;
use wgpu::{BindGroup, BindGroupLayout, ComputePipeline};

use crate::Gpu;

impl Gpu {
    /// The text's module, and the pipeline layout of `groups`.
    pub fn compile(
        &self,
        source: &str,
        groups: &[Option<&BindGroupLayout>],
    ) -> (wgpu::ShaderModule, wgpu::PipelineLayout) {
        let module = wgpu::ShaderModuleDescriptor {
            label: None,
            source: wgpu::ShaderSource::Wgsl(source.into()),
        };
        let layout = wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: groups,
            ..Default::default()
        };
        (
            self.device.create_shader_module(module),
            self.device.create_pipeline_layout(&layout),
        )
    }

    /// A pipeline for the text's one compute entry point.
    pub fn compute_pipeline(
        &self,
        source: &str,
        groups: &[Option<&BindGroupLayout>],
    ) -> ComputePipeline {
        let (module, layout) = self.compile(source, groups);
        self.device
            .create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: None,
                layout: Some(&layout),
                module: &module,
                entry_point: None,
                compilation_options: Default::default(),
                cache: None,
            })
    }
}

/// Calls a library's WGSL as a host's compute shader would.
pub struct Probe<'a> {
    gpu: &'a Gpu,
    layout: BindGroupLayout,
    pipeline: ComputePipeline,
}

impl<'a> Probe<'a> {
    /// `source` binds `buffers` writable storage buffers in group 0, and any `answer` in group 1.
    pub fn new(gpu: &'a Gpu, source: &str, buffers: u32, answer: Option<&BindGroupLayout>) -> Self {
        let layout = gpu.storage_layout(wgpu::ShaderStages::COMPUTE, buffers);
        Self {
            pipeline: gpu.compute_pipeline(source, &[Some(&layout), answer]),
            gpu,
            layout,
        }
    }

    /// Dispatches and waits.
    pub fn run(&self, buffers: &[&wgpu::Buffer], answer: Option<&BindGroup>, workgroups: u32) {
        let group = self.gpu.bind_buffers(&self.layout, buffers);
        self.gpu.run(|encoder| {
            let mut pass = encoder.begin_compute_pass(&Default::default());
            pass.set_pipeline(&self.pipeline);
            pass.set_bind_group(0, &group, &[]);
            pass.set_bind_group(1, answer, &[]);
            pass.dispatch_workgroups(workgroups, 1, 1);
        });
    }

    /// What the shader makes of `items` in its one buffer.
    pub fn map<T: Pod>(&self, items: &[T], answer: Option<&BindGroup>, workgroups: u32) -> Vec<T> {
        let buffer = self.gpu.storage(items);
        self.run(&[&buffer], answer, workgroups);
        self.gpu.read(&buffer)
    }
}
