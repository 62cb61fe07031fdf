//! Prefix sums, minima and maxima.

mod blelloch;
mod single_pass;

use crate::binding::{Binding, WORD};
use crate::error::check_range;
use crate::length::Length;
use crate::step::{Step, THREADS};
use crate::wgsl::{self, WorkgroupScan, shaders};
use crate::{Error, Kernels};

/// As in `scan/blelloch.wgsl`.
const TILE_ITEMS: u32 = THREADS * 32;

/// The type of a scan's items.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Element {
    /// Sums wrap.
    #[default]
    U32,
    /// Sums wrap.
    I32,
    /// Combined in a fixed order, so a device gives the same bits on every run.
    F32,
}

/// How a scan combines two items. An exclusive scan starts with the operator's identity.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Operator {
    /// Its identity is 0.
    #[default]
    Add,
    /// Its identity is the type's largest value, or infinity.
    Min,
    /// Its identity is the type's smallest value, or minus infinity.
    Max,
}

/// What a [`Scan`] reads and writes. Every buffer needs `STORAGE` usage.
#[derive(Clone, Copy, Debug)]
pub struct ScanDescriptor<'a> {
    /// The most items that it will scan.
    pub capacity: u32,
    /// At least `capacity` items.
    pub input: wgpu::BufferSlice<'a>,
    /// Room for `capacity` items, in a buffer of its own. Nothing past the length is written.
    pub output: wgpu::BufferSlice<'a>,
    /// A `u32` at the start of this slice limits the length. Any multiple of 4 will do for its offset.
    pub length: Option<wgpu::BufferSlice<'a>>,
    /// All the items combined go to the start of this slice, in a buffer of its own.
    /// Any multiple of 4 will do for its offset.
    pub total: Option<wgpu::BufferSlice<'a>>,
    /// The type of the items.
    pub element: Element,
    /// How they are combined.
    pub operator: Operator,
    /// Whether an item's result includes that item.
    pub inclusive: bool,
}

impl<'a> ScanDescriptor<'a> {
    /// An exclusive `u32` sum with no total. Change the rest with `..`.
    pub fn new(capacity: u32, input: wgpu::BufferSlice<'a>, output: wgpu::BufferSlice<'a>) -> Self {
        Self {
            capacity,
            input,
            output,
            length: None,
            total: None,
            element: Element::U32,
            operator: Operator::Add,
            inclusive: false,
        }
    }
}

/// A scan bound to its buffers, ready to record any number of times. Clones share its buffers.
#[derive(Clone, Debug)]
pub struct Scan {
    capacity: u32,
    steps: Vec<Step>,
}

impl Scan {
    /// Checks the descriptor, allocates scratch and compiles any pipeline that `kernels` lacks.
    pub fn new(kernels: &Kernels, descriptor: &ScanDescriptor) -> Result<Self, Error> {
        let job = Job::new(kernels, descriptor)?;
        let fastest = WorkgroupScan::fastest(kernels.subgroups, job.operator);
        let steps = match descriptor.element {
            Element::F32 => blelloch::steps(kernels, &job, WorkgroupScan::Blelloch)?,
            // One tile has nothing to look back at.
            _ if descriptor.capacity <= TILE_ITEMS => blelloch::steps(kernels, &job, fastest)?,
            _ => single_pass::steps(kernels, &job, fastest)?,
        };
        let capacity = descriptor.capacity;
        Ok(Self { capacity, steps })
    }

    /// Scans by Blelloch's tree, whatever the type.
    pub(crate) fn blelloch(kernels: &Kernels, descriptor: &ScanDescriptor) -> Result<Self, Error> {
        let steps = blelloch::steps(
            kernels,
            &Job::new(kernels, descriptor)?,
            WorkgroupScan::Blelloch,
        )?;
        let capacity = descriptor.capacity;
        Ok(Self { capacity, steps })
    }

    /// Scans `capacity` items, or as many as the descriptor's `length` says if that is fewer.
    ///
    /// Replaces the pass's pipeline and bind group 0.
    pub fn record(&self, pass: &mut wgpu::ComputePass) {
        (self.steps.iter()).for_each(|step| step.record(pass, self.capacity));
    }

    /// As [`record`](Self::record), for no more than `length` items. Calls in one submission may differ.
    pub fn record_first(&self, pass: &mut wgpu::ComputePass, length: u32) -> Result<(), Error> {
        check_range("length", length, 0..=self.capacity)?;
        (self.steps.iter()).for_each(|step| step.record(pass, length));
        Ok(())
    }
}

/// A checked descriptor.
struct Job {
    input: Binding,
    output: Binding,
    length: Length,
    total: Binding,
    element: Element,
    operator: Operator,
    inclusive: bool,
}

impl Job {
    fn new(kernels: &Kernels, descriptor: &ScanDescriptor) -> Result<Self, Error> {
        let limits = &kernels.limits;
        let capacity = descriptor.capacity;
        let length = Length::new(kernels, capacity, descriptor.length)?;
        let input = Binding::words(limits, "input", descriptor.input, capacity)?;
        let output = Binding::words(limits, "output", descriptor.output, capacity)?;
        let total = match descriptor.total {
            Some(slice) => Binding::ending_with_word(limits, "total", slice)?,
            None => kernels.scratch(WORD)?,
        };
        output.check_apart_from([&input, &total].into_iter().chain(&length.stored))?;
        total.check_apart_from([&input].into_iter().chain(&length.stored))?;
        Ok(Self {
            input,
            output,
            length,
            total,
            element: descriptor.element,
            operator: descriptor.operator,
            inclusive: descriptor.inclusive,
        })
    }

    /// The WGSL that both methods build on, for an array of up to `capacity` items.
    fn source(
        &self,
        method: WorkgroupScan,
        capacity: u32,
        input: &Binding,
        output: &Binding,
    ) -> String {
        let store = if output.holds_whole_quads() {
            shaders!("io/store_quads")
        } else {
            shaders!("io/store_words")
        };
        let tiles = shaders!("io/divide", "scan/tile", "scan/store_tile");
        let tile_items = match self.element {
            // A smaller tile would add in another order.
            Element::F32 => TILE_ITEMS,
            _ => capacity.clamp(1, TILE_ITEMS).next_power_of_two(),
        };
        let quads = tile_items.div_ceil(THREADS * 4);
        let prelude = wgsl::prelude(self.element, self.operator)
            + &format!("const THREAD_QUADS = {quads}u;\n");
        [&prelude, method.source(), wgsl::load(input), store, tiles].concat()
    }
}
