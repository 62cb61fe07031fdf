//! Buffer ranges, checked before wgpu sees them.

use wgpu::{BufferBindingType, BufferSlice, BufferUsages};

use crate::Error;

pub(crate) const WORD: u64 = 4;
pub(crate) const QUAD: u64 = 16;

pub(crate) const READ: BufferBindingType = BufferBindingType::Storage { read_only: true };
pub(crate) const WRITE: BufferBindingType = BufferBindingType::Storage { read_only: false };

/// Binding numbers in group 0, as the shaders declare them. Lower ones are a predicate's.
pub(crate) mod slot {
    pub const LENGTH_BYTES: std::ops::Range<u32> = 100..104;
    pub const STORED_LENGTH: u32 = 104;
    pub const INPUT: u32 = 105;
    pub const OUTPUT: u32 = 106;
    pub const SETTINGS: u32 = 107;
    pub const MARKS: u32 = 108;
    pub const SCRATCH: u32 = 109;
    pub const RESULT: u32 = 110;
    pub const PAYLOADS: u32 = 111;
}

/// A range of a buffer that the device can bind.
#[derive(Clone, Debug)]
pub(crate) struct Binding {
    /// The descriptor's field that it came from.
    field: &'static str,
    pub buffer: wgpu::Buffer,
    pub offset: u64,
    pub size: u64,
}

impl Binding {
    /// The whole of one of our own buffers.
    pub fn whole(buffer: wgpu::Buffer) -> Self {
        Self {
            field: "scratch",
            offset: 0,
            size: buffer.size(),
            buffer,
        }
    }

    /// The first `size` bytes of `slice`, as storage.
    pub fn storage(
        limits: &wgpu::Limits,
        field: &'static str,
        slice: BufferSlice,
        size: u64,
    ) -> Result<Self, Error> {
        let alignment = limits.min_storage_buffer_offset_alignment.into();
        check_size_limit(limits, field, size)?;
        Self::new(field, slice, size, BufferUsages::STORAGE, alignment)
    }

    /// The whole of `slice`, as a uniform.
    pub fn uniform(
        limits: &wgpu::Limits,
        field: &'static str,
        slice: BufferSlice,
    ) -> Result<Self, Error> {
        let alignment = limits.min_uniform_buffer_offset_alignment.into();
        let size = slice.size().max(WORD);
        Self::new(field, slice, size, BufferUsages::UNIFORM, alignment)
    }

    /// Storage for `count` words, rounded up to whole vectors if the slice has room.
    pub fn words(
        limits: &wgpu::Limits,
        field: &'static str,
        slice: BufferSlice,
        count: u32,
    ) -> Result<Self, Error> {
        let exact = u64::from(count.max(1)) * WORD;
        let rounded = exact.next_multiple_of(QUAD);
        let has_room = rounded <= slice.size();
        Self::storage(limits, field, slice, if has_room { rounded } else { exact })
    }

    /// Storage that ends with the first word of `slice`, which therefore needs no more than word alignment.
    pub fn ending_with_word(
        limits: &wgpu::Limits,
        field: &'static str,
        slice: BufferSlice,
    ) -> Result<Self, Error> {
        let word = Self::new(field, slice, WORD, BufferUsages::STORAGE, WORD)?;
        let lead = word.offset % u64::from(limits.min_storage_buffer_offset_alignment);
        Ok(Self {
            offset: word.offset - lead,
            size: lead + WORD,
            ..word
        })
    }

    fn new(
        field: &'static str,
        slice: BufferSlice,
        size: u64,
        usage: BufferUsages,
        alignment: u64,
    ) -> Result<Self, Error> {
        let offset = slice.offset();
        if !slice.buffer().usage().contains(usage) {
            return Err(Error::MissingUsage { field, usage });
        }
        if !offset.is_multiple_of(alignment) {
            return Err(Error::Misaligned {
                field,
                offset,
                alignment,
            });
        }
        if slice.size() < size {
            return Err(Error::TooSmall {
                field,
                size: slice.size(),
                needed: size,
            });
        }
        Ok(Self {
            field,
            buffer: slice.buffer().clone(),
            offset,
            size,
        })
    }

    pub fn holds_whole_quads(&self) -> bool {
        self.size.is_multiple_of(QUAD)
    }

    /// wgpu tracks whole buffers, so even separate ranges of one buffer clash.
    pub fn check_apart_from<'a>(
        &self,
        others: impl IntoIterator<Item = &'a Self>,
    ) -> Result<(), Error> {
        match others.into_iter().find(|other| other.buffer == self.buffer) {
            Some(other) => Err(Error::SharedBuffer {
                written: self.field,
                other: other.field,
            }),
            None => Ok(()),
        }
    }
}

pub(crate) fn check_size_limit(
    limits: &wgpu::Limits,
    field: &'static str,
    needed: u64,
) -> Result<(), Error> {
    let binding_size = limits.max_storage_buffer_binding_size;
    let sizes = [
        ("max_storage_buffer_binding_size", binding_size),
        ("max_buffer_size", limits.max_buffer_size),
    ];
    match sizes.into_iter().find(|&(_, allowed)| needed > allowed) {
        Some((limit, allowed)) => Err(Error::DeviceLimit {
            field,
            limit,
            allowed,
            needed,
        }),
        None => Ok(()),
    }
}
