//! One dispatch, with everything that it binds. A scan or a compaction is a short list of them.
//!
//! No dispatch is indirect, since wgpu validates each of those with a dispatch of its own. Kernels loop over
//! their tiles instead, so any number of workgroups covers any length, and spare ones return at once.

use wgpu::BufferBindingType;

use crate::binding::{Binding, QUAD, READ, slot};
use crate::kernels::{BYTE_TABLE_STRIDE, Recipe};
use crate::unroll::unroll;
use crate::{Error, Kernels};

/// Invocations in a workgroup.
pub(crate) const THREADS: u32 = 256;

/// Enough to fill the largest GPUs, and few enough that launching idle ones costs next to nothing.
pub(crate) const RESIDENT_WORKGROUPS: u32 = 2048;

/// With fewer workgroups than this, a large GPU is waiting on latency.
const BUSY_WORKGROUPS: u32 = 512;

/// How many workgroups a length gets.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Grid {
    pub items_per_workgroup: u32,
    pub max_workgroups: u32,
    /// The most workgroups, along y, that may share a tile when there are too few tiles to fill the GPU.
    pub max_shares: u32,
}

impl Grid {
    pub const SINGLE: Self = Self {
        items_per_workgroup: u32::MAX,
        max_workgroups: 1,
        max_shares: 1,
    };

    /// A workgroup for each tile if the host knows the length, and otherwise a bounded number.
    pub fn tiles(kernels: &Kernels, tile_items: u32, length: &Binding) -> Self {
        let host_knows_length = length.buffer == kernels.unbounded.buffer;
        Self {
            items_per_workgroup: tile_items,
            max_shares: 1,
            max_workgroups: if host_knows_length {
                u32::MAX
            } else {
                RESIDENT_WORKGROUPS
            },
        }
    }

    pub fn workgroups(self, length: u32) -> u32 {
        (length.div_ceil(self.items_per_workgroup)).clamp(1, self.max_workgroups)
    }
}

/// A step before it is compiled.
pub(crate) struct Kernel<'a> {
    /// The caller's WGSL. It goes first, so its directives are valid and errors give its own line numbers.
    pub predicate: &'a str,
    pub source: String,
    pub entry_point: &'static str,
    pub constants: Vec<(&'static str, u32)>,
    pub grid: Grid,
    /// The stored length, if the kernel calls `gpu_scan_length`.
    pub length: Option<&'a Binding>,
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
        let mut bindings = self.bindings;
        if let Some(stored) = self.length {
            bindings
                .extend(slot::LENGTH_BYTES.map(|slot| (slot, BufferBindingType::Uniform, &byte)));
            bindings.push((slot::STORED_LENGTH, READ, stored));
        }
        let (entries, resources): (Vec<_>, Vec<_>) = bindings.into_iter().map(entry).unzip();
        let compiled = kernels.pipeline(Recipe {
            source: [self.predicate, &unroll(&self.source)].join("\n"),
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
        let widest = kernels.limits.max_compute_workgroups_per_dimension;
        Ok(Step {
            bind_group: kernels.catch(|| kernels.device.create_bind_group(&descriptor))?,
            pipeline: compiled.pipeline,
            grid: Grid {
                max_workgroups: self.grid.max_workgroups.min(widest),
                max_shares: self.grid.max_shares.min(widest),
                ..self.grid
            },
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
        let workgroups = self.grid.workgroups(length);
        let shares = (BUSY_WORKGROUPS / workgroups).clamp(1, self.grid.max_shares);
        pass.dispatch_workgroups(workgroups, shares, 1);
    }
}
