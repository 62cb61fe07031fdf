//! Calls exported WGSL as a host's shader would.

use glam::Vec4;
use test_support::Gpu;

pub struct Probe(test_support::Probe<'static>);

impl Probe {
    /// `answer` is written for group 1. `body` turns `data[2 * index]` and the next into its reply.
    pub fn new(answer: &str, layout: &wgpu::BindGroupLayout, body: &str) -> Self {
        let source = format!(
            "{answer}
            @group(0) @binding(0) var<storage, read_write> data: array<vec4f>;
            @compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) {{
                let index = id.x;
                if 2u * index < arrayLength(&data) {{ {body} }}
            }}"
        );
        Self(test_support::Probe::new(
            Gpu::baseline(),
            &source,
            1,
            Some(layout),
        ))
    }

    pub fn run(&self, answer: &wgpu::BindGroup, questions: &[[Vec4; 2]]) -> Vec<[Vec4; 2]> {
        let workgroups = questions.len().div_ceil(64) as u32;
        self.0.map(questions, Some(answer), workgroups)
    }
}
