//! One dispatch, with everything that it binds. A scan or a compaction is a short list of them.

use wgpu::BufferBindingType;

use crate::binding::{Binding, QUAD, READ, slot};
use crate::kernels::{BYTE_TABLE_STRIDE, Recipe};
use crate::length::{Grid, Length};
use crate::unroll::unroll;
use crate::wgsl::shaders;
use crate::{Error, Kernels};

/// Invocations in a workgroup.
pub(crate) const THREADS: u32 = 256;

/// A step before it is compiled.
pub(crate) struct Kernel<'a> {
    /// The caller's WGSL. It goes first, so its directives are valid and errors give its own line numbers.
    pub predicate: &'a str,
    pub source: String,
    pub entry_point: &'static str,
    pub constants: Vec<(&'static str, u32)>,
    pub grid: Grid,
    /// Given if the kernel calls `gpu_scan_length`.
    pub length: Option<&'a Length>,
    pub bindings: Vec<(u32, BufferBindingType, &'a Binding)>,
    pub further_groups: &'a [wgpu::BindGroupLayout],
}

#[derive(Clone, Debug)]
pub(crate) struct Step {
    pipeline: wgpu::ComputePipeline,
    bind_group: wgpu::BindGroup,
    grid: Grid,
    takes_length: bool,
}

impl Kernel<'_> {
    /// A kernel that binds nothing yet.
    pub fn new(source: String, entry_point: &'static str, grid: Grid) -> Self {
        Self {
            predicate: "",
            source,
            entry_point,
            constants: vec![],
            grid,
            length: None,
            bindings: vec![],
            further_groups: &[],
        }
    }

    pub fn build(self, kernels: &Kernels) -> Result<Step, Error> {
        let mut byte = Binding::whole(kernels.byte_table.clone());
        byte.size = QUAD;
        let (mut source, mut bindings) = (self.source, self.bindings);
        if let Some(length) = self.length {
            source += shaders!("io/length");
            bindings
                .extend(slot::LENGTH_BYTES.map(|slot| (slot, BufferBindingType::Uniform, &byte)));
            if let Some(stored) = &length.stored {
                source += shaders!("io/stored_length");
                bindings.push((slot::STORED_LENGTH, READ, stored));
            } else {
                source += shaders!("io/no_stored_length");
            }
        }
        let (entries, resources): (Vec<_>, Vec<_>) = bindings.into_iter().map(entry).unzip();
        let compiled = kernels.pipeline(Recipe {
            source: [self.predicate, &unroll(&source)].join("\n"),
            entry_point: self.entry_point,
            constants: self.constants,
            entries,
            further_groups: self.further_groups.to_vec(),
        })?;
        let descriptor = wgpu::BindGroupDescriptor {
            label: Some(self.entry_point),
            layout: &compiled.layout,
            entries: &resources,
        };
        Ok(Step {
            bind_group: kernels.catch(|| kernels.device.create_bind_group(&descriptor))?,
            pipeline: compiled.pipeline,
            grid: self.grid.within(&kernels.limits),
            takes_length: self.length.is_some(),
        })
    }
}

fn entry(
    (binding, ty, range): (u32, BufferBindingType, &Binding),
) -> (wgpu::BindGroupLayoutEntry, wgpu::BindGroupEntry<'_>) {
    let layout = wgpu::BindGroupLayoutEntry {
        binding,
        visibility: wgpu::ShaderStages::COMPUTE,
        ty: wgpu::BindingType::Buffer {
            ty,
            has_dynamic_offset: slot::LENGTH_BYTES.contains(&binding),
            min_binding_size: None,
        },
        count: None,
    };
    let resource = wgpu::BindingResource::Buffer(wgpu::BufferBinding {
        buffer: &range.buffer,
        offset: range.offset,
        size: wgpu::BufferSize::new(range.size),
    });
    (layout, wgpu::BindGroupEntry { binding, resource })
}

impl Step {
    pub fn record(&self, pass: &mut wgpu::ComputePass, length: u32) {
        let bytes = length.to_le_bytes();
        let offsets = bytes.map(|byte| u32::from(byte) * BYTE_TABLE_STRIDE);
        let offsets: &[u32] = if self.takes_length { &offsets } else { &[] };
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.bind_group, offsets);
        let [x, y] = self.grid.workgroups(length);
        pass.dispatch_workgroups(x, y, 1);
    }
}
