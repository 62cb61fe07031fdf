//! Counts and indirect arguments.

use bytemuck::{Pod, Zeroable};
use wgpu::BufferUsages;

use super::MAX_BINS;
use crate::Error;
use crate::error::check_range;

/// What a compaction writes for each bin: 32 bytes, declared for shaders in [`wgsl::REPORT`](crate::wgsl::REPORT).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Report {
    /// The bin's indirect arguments, padded with zeros.
    pub arguments: [u32; 5],
    /// Items in the bin's region of the output.
    pub count: u32,
    /// Items that were kept, whether or not they fitted.
    pub kept: u32,
    /// 1 if some did not fit, otherwise 0. The ordered strategies lose the last ones.
    pub overflow: u32,
}

impl Report {
    /// A buffer for the reports of `bins` bins, usable as storage, indirect arguments and either end of a copy.
    pub fn buffer(device: &wgpu::Device, bins: usize) -> wgpu::Buffer {
        device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("gpu-scan reports"),
            size: Self::offset(bins),
            usage: BufferUsages::STORAGE
                | BufferUsages::INDIRECT
                | BufferUsages::COPY_SRC
                | BufferUsages::COPY_DST,
            mapped_at_creation: false,
        })
    }

    /// The byte offset of a bin's report, and so of its indirect arguments.
    pub const fn offset(bin: usize) -> u64 {
        (bin * size_of::<Self>()) as u64
    }

    /// The byte offset of a bin's `count`, which can be the `length` of another scan or compaction.
    pub const fn count_offset(bin: usize) -> u64 {
        Self::offset(bin) + std::mem::offset_of!(Self, count) as u64
    }
}

/// The indirect arguments that a bin's count goes into. Divisions round up, and `first_instance` is 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(
    missing_docs,
    reason = "the fields are those of wgpu's indirect arguments"
)]
pub enum Arguments {
    /// Zeros: only the count is wanted.
    None,
    /// For `draw_indirect`, with `count / items_per_instance` instances.
    Draw {
        vertex_count: u32,
        first_vertex: u32,
        items_per_instance: u32,
    },
    /// For `draw_indexed_indirect`, with `count / items_per_instance` instances.
    DrawIndexed {
        index_count: u32,
        first_index: u32,
        base_vertex: i32,
        items_per_instance: u32,
    },
    /// For either draw, with one instance of `count * vertices_per_item` vertices or indices, from 0.
    DrawVertices { vertices_per_item: u32 },
    /// For `dispatch_workgroups_indirect`, with `count / items_per_workgroup` workgroups along x.
    ///
    /// More than the device allows on one axis are folded into rows along y, with a few to spare.
    /// Number them `workgroup_id.y * num_workgroups.x + workgroup_id.x`.
    Dispatch { items_per_workgroup: u32 },
}

/// `CompactArguments` in `compact/tile.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Template {
    words: [u32; 4],
    counted_word: u32,
    multiplier: u32,
    divisor: u32,
    fold: u32,
}

impl Template {
    fn new(arguments: Arguments, bin_capacity: u32, widest: u32) -> Result<Self, Error> {
        let divided = |words, counted_word, field, divisor, smallest| {
            check_range(field, divisor, smallest..=u32::MAX).map(|()| Self {
                words,
                counted_word,
                multiplier: 1,
                divisor,
                fold: 0,
            })
        };
        let instances = |words, divisor| divided(words, 1, "items_per_instance", divisor, 1);
        match arguments {
            Arguments::None => Ok(Self {
                divisor: 1,
                ..Self::zeroed()
            }),
            Arguments::Draw {
                vertex_count,
                first_vertex,
                items_per_instance,
            } => instances([vertex_count, 0, first_vertex, 0], items_per_instance),
            Arguments::DrawIndexed {
                index_count,
                first_index,
                base_vertex,
                items_per_instance,
            } => {
                let words = [index_count, 0, first_index, base_vertex.cast_unsigned()];
                instances(words, items_per_instance)
            }
            Arguments::DrawVertices { vertices_per_item } => {
                check_range(
                    "vertices_per_item",
                    vertices_per_item,
                    1..=u32::MAX / bin_capacity,
                )?;
                Ok(Self {
                    words: [0, 1, 0, 0],
                    multiplier: vertices_per_item,
                    divisor: 1,
                    ..Self::zeroed()
                })
            }
            Arguments::Dispatch {
                items_per_workgroup: divisor,
            } => {
                let smallest = bin_capacity.div_ceil(widest.saturating_pow(2));
                let template = divided([0, 1, 1, 0], 0, "items_per_workgroup", divisor, smallest)?;
                Ok(Self {
                    fold: widest,
                    ..template
                })
            }
        }
    }
}

/// `CompactSettings` in `compact/tile.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Settings {
    arguments: [Template; MAX_BINS],
    bin_capacity: u32,
    padding: [u32; 3],
}

impl Settings {
    pub fn new(
        limits: &wgpu::Limits,
        bins: &[Arguments],
        bin_capacity: u32,
    ) -> Result<Self, Error> {
        let mut settings = Self {
            bin_capacity,
            ..Self::zeroed()
        };
        let widest = limits.max_compute_workgroups_per_dimension;
        for (template, &arguments) in settings.arguments.iter_mut().zip(bins) {
            *template = Template::new(arguments, bin_capacity, widest)?;
        }
        Ok(settings)
    }
}
