use wgpu::BufferSlice;

use super::Arguments;

/// The most bins that one compaction fills.
pub const MAX_BINS: usize = 8;

/// How survivors find their place in the output.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Strategy {
    /// In order, by the fastest method for the job: one dispatch or two.
    #[default]
    Auto,
    /// In no particular order: each workgroup claims room with one atomic.
    Atomic,
    /// In order, by Blelloch's up-sweep and down-sweep.
    Blelloch,
}

/// What decides whether an item is kept, and in which bin.
#[derive(Clone, Copy, Debug)]
pub enum Keep<'a> {
    /// A `u32` for each item: 0 drops it and `b + 1` puts it in bin `b`. Larger values go to the last bin.
    Flags(BufferSlice<'a>),
    /// Item `i` is kept if bit `i % 32` of word `i / 32` is set. For one bin only.
    Bits(BufferSlice<'a>),
    /// Your own WGSL, run inside the first pass.
    Predicate(Predicate<'a>),
}

/// WGSL that decides for each item, so that no flags are stored.
#[derive(Clone, Copy, Debug, Default)]
pub struct Predicate<'a> {
    /// Defines `fn keep(index: u32)`, returning a `bool`, or a `u32` as in [`Keep::Flags`].
    ///
    /// It is called once for each index below the length, in no particular order.
    /// Names that begin with `compact` or `gpu_scan`, in any style of capitals, are taken.
    pub wgsl: &'a str,
    /// Bindings 0, 1, 2 and so on of group 0. The compaction adds up to five storage buffers of its own.
    pub buffers: &'a [(wgpu::BufferBindingType, BufferSlice<'a>)],
    /// The layouts of groups 1, 2 and so on. Set those groups on the pass before recording.
    pub groups: &'a [&'a wgpu::BindGroupLayout],
}

/// What is written for each survivor.
#[derive(Clone, Copy, Debug)]
pub enum Emit<'a> {
    /// Its index, as a `u32`.
    Indices,
    /// A copy of its payload.
    Payloads {
        /// One payload for each item, tightly packed.
        payloads: BufferSlice<'a>,
        /// Bytes in one payload: a multiple of 4, up to 65,536.
        item_size: u32,
    },
}

/// What a [`Compaction`](crate::Compaction) reads and writes. Every buffer needs `STORAGE` usage.
#[derive(Clone, Copy, Debug)]
pub struct CompactionDescriptor<'a> {
    /// The most items that it will read.
    pub capacity: u32,
    /// Which items survive.
    pub keep: Keep<'a>,
    /// Where they go, in a buffer of its own. The bins divide it equally: bin `b` starts at item
    /// `b * bin_capacity`. Nothing past a bin's count is written.
    pub output: BufferSlice<'a>,
    /// Where each bin's [`Report`](crate::Report) goes. It may share a buffer with `length` alone.
    /// [`Report::buffer`](crate::Report::buffer) makes a suitable one.
    pub reports: BufferSlice<'a>,
    /// A `u32` at the start of this slice limits the length, and the cost with it.
    /// Any multiple of 4 will do for its offset.
    pub length: Option<BufferSlice<'a>>,
    /// What is written for each survivor.
    pub emit: Emit<'a>,
    /// One entry for each bin, up to [`MAX_BINS`]: the indirect arguments that its count goes into.
    pub bins: &'a [Arguments],
    /// The strategy to start with.
    pub strategy: Strategy,
}

impl<'a> CompactionDescriptor<'a> {
    /// Indices, in order, into one bin with no indirect arguments. Change the rest with `..`.
    pub fn new(
        capacity: u32,
        keep: Keep<'a>,
        output: BufferSlice<'a>,
        reports: BufferSlice<'a>,
    ) -> Self {
        Self {
            capacity,
            keep,
            output,
            reports,
            length: None,
            emit: Emit::Indices,
            bins: &[Arguments::None],
            strategy: Strategy::Auto,
        }
    }
}
