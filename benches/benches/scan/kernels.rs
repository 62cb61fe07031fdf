//! The suite's own kernels: two baselines and the check.

use rayon::prelude::*;
use test_support::Gpu;
use wgpu::util::DeviceExt;
use wgpu::{Buffer, CommandEncoder};

const THREADS: usize = 256;
const ROW: usize = 1 << 15;

// Bindings in `kernels.wgsl`.
const VALUES: u32 = 0;
const FLAGS: u32 = 1;
const OUTPUT: u32 = 2;
const COUNTER: u32 = 3;
const LENGTH: u32 = 4;

pub struct Kernel {
    pipeline: wgpu::ComputePipeline,
    bind_group: wgpu::BindGroup,
    workgroups: usize,
}

impl Kernel {
    /// The floor for a scan. `copy_buffer_to_buffer` is several times slower on the H100.
    pub fn copy(length: usize, values: &Buffer, output: &Buffer) -> Self {
        let mut kernel = Self::new("copy", true, length, &[(VALUES, values), (OUTPUT, output)]);
        kernel.workgroups = kernel.workgroups.div_ceil(4);
        kernel
    }

    /// The textbook compaction. Clear `counter` before each run.
    pub fn atomic_per_item(length: usize, [values, flags, output, counter]: [&Buffer; 4]) -> Self {
        let buffers = [
            (VALUES, values),
            (FLAGS, flags),
            (OUTPUT, output),
            (COUNTER, counter),
        ];
        Self::new("atomic_per_item", true, length, &buffers)
    }

    fn new(entry_point: &str, ordered: bool, length: usize, buffers: &[(u32, &Buffer)]) -> Self {
        let device = &Gpu::full().device;
        let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some(entry_point),
            layout: None,
            module: &device.create_shader_module(wgpu::include_wgsl!("kernels.wgsl")),
            entry_point: Some(entry_point),
            compilation_options: wgpu::PipelineCompilationOptions {
                constants: &[("ORDERED", u8::from(ordered).into())],
                ..Default::default()
            },
            cache: None,
        });
        let uniform = device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: None,
            contents: &(length as u32).to_le_bytes(),
            usage: wgpu::BufferUsages::UNIFORM,
        });
        let buffers = buffers.iter().copied().chain([(LENGTH, &uniform)]);
        let entries = buffers.map(|(binding, buffer)| wgpu::BindGroupEntry {
            binding,
            resource: buffer.as_entire_binding(),
        });
        let bind_group = device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &pipeline.get_bind_group_layout(0),
            entries: &entries.collect::<Vec<_>>(),
        });
        Self {
            pipeline,
            bind_group,
            workgroups: length.div_ceil(THREADS).max(1),
        }
    }

    pub fn record(&self, encoder: &mut CommandEncoder) {
        let rows = self.workgroups.div_ceil(ROW);
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.bind_group, &[]);
        pass.dispatch_workgroups(self.workgroups.div_ceil(rows) as u32, rows as u32, 1);
    }
}

pub fn mix_bits(word: u32) -> u32 {
    let spread = word.wrapping_add(1).wrapping_mul(0x9e37_79b1);
    let mixed = (spread ^ (spread >> 15)).wrapping_mul(0x85eb_ca6b);
    mixed ^ (mixed >> 13)
}

/// Checks by digest that `output` begins with `expected`, then wipes it for the next variant.
pub fn check_and_clear(variant: &str, output: &Buffer, expected: &[u32], ordered: bool) {
    let gpu = Gpu::full();
    let found = gpu.storage(&[0u32]);
    let buffers = [(VALUES, output), (COUNTER, &found)];
    let kernel = Kernel::new("digest", ordered, expected.len(), &buffers);
    gpu.run(|encoder| {
        kernel.record(encoder);
        encoder.clear_buffer(output, 0, None);
    });
    let salt = |index| if ordered { mix_bits(index as u32) } else { 0 };
    let digest = (expected.par_iter().enumerate())
        .map(|(index, word)| mix_bits(word ^ salt(index)))
        .reduce(|| 0, u32::wrapping_add);
    assert_eq!(gpu.read::<u32>(&found), [digest], "`{variant}` is wrong");
}
