//! A checked descriptor, and the parts of kernels that the strategies share.

use wgpu::{BufferBindingType, BufferUsages};

use super::report::Settings;
use super::{CompactionDescriptor, Emit, Keep, MAX_BINS, Report};
use crate::binding::{Binding, QUAD, READ, WORD, WRITE, slot};
use crate::error::check_range;
use crate::kernels::constant;
use crate::length::{Grid, Length};
use crate::step::{Kernel, THREADS};
use crate::wgsl::{self, WorkgroupScan, shaders};
use crate::{Element, Error, Kernels, MAX_CAPACITY, Operator};

const MAX_ITEM_SIZE: u32 = 1 << 16;

// As in `compact/write_tile.wgsl`.
const SPARSE_PARTS: u32 = 4;
const BATCHES_PER_PART: u32 = 4;

#[derive(Clone, Debug)]
pub(super) struct Job {
    pub bins: u32,
    pub bin_capacity: u32,
    pub length: Length,
    decision: Decision,
    payloads: Option<Binding>,
    item_size: u64,
    software: bool,
    output: Binding,
    reports: Binding,
    settings: Binding,
}

#[derive(Clone, Debug)]
pub(super) enum Input {
    Flags,
    Bits,
    Predicate(String),
}

/// WGSL that defines `compact_mask`, and what it binds.
#[derive(Clone, Debug)]
struct Decision {
    input: Input,
    source: String,
    bindings: Vec<(u32, BufferBindingType, Binding)>,
    groups: Vec<wgpu::BindGroupLayout>,
}

impl Decision {
    fn new(limits: &wgpu::Limits, descriptor: &CompactionDescriptor) -> Result<Self, Error> {
        let from_buffer = |input, source, binding| Self {
            input,
            source,
            bindings: vec![(slot::INPUT, READ, binding)],
            groups: vec![],
        };
        let bins = descriptor.bins.len();
        match descriptor.keep {
            Keep::Flags(slice) => {
                let flags = Binding::words(limits, "keep", slice, descriptor.capacity)?;
                let source = [
                    wgsl::load(&flags),
                    shaders!("compact/keep_flags", "compact/pack"),
                ];
                Ok(from_buffer(Input::Flags, source.concat(), flags))
            }
            Keep::Bits(_) if bins > 1 => Err(Error::BitsIntoSeveralBins { bins }),
            Keep::Bits(slice) => {
                let bits = Binding::words(limits, "keep", slice, descriptor.capacity.div_ceil(32))?;
                Ok(from_buffer(
                    Input::Bits,
                    shaders!("compact/keep_bits").into(),
                    bits,
                ))
            }
            Keep::Predicate(predicate) => {
                let bindings = (0..).zip(predicate.buffers).map(|(slot, &(ty, slice))| {
                    let field = match ty {
                        WRITE => "keep.buffers (read_write)",
                        _ => "keep.buffers",
                    };
                    let binding = match ty {
                        BufferBindingType::Uniform => Binding::uniform(limits, field, slice),
                        _ => Binding::storage(limits, field, slice, slice.size().max(WORD)),
                    };
                    Ok((slot, ty, binding?))
                });
                let ours = shaders!("compact/keep_predicate", "compact/pack");
                Ok(Self {
                    input: Input::Predicate(predicate.wgsl.into()),
                    source: ours.into(),
                    bindings: bindings.collect::<Result<_, Error>>()?,
                    groups: predicate.groups.iter().copied().cloned().collect(),
                })
            }
        }
    }
}

impl Job {
    pub fn new(kernels: &Kernels, descriptor: &CompactionDescriptor) -> Result<Self, Error> {
        let limits = &kernels.limits;
        let bins = descriptor.bins.len();
        let length = Length::new(kernels, descriptor.capacity, descriptor.length)?;
        check_range("bins.len()", bins as u64, 1..=MAX_BINS as u32)?;
        let decision = Decision::new(limits, descriptor)?;
        let (payloads, item_size) = payloads(limits, descriptor)?;
        let reports =
            Binding::storage(limits, "reports", descriptor.reports, Report::offset(bins))?;

        let row_size = item_size * bins as u64;
        let bin_capacity = (descriptor.output.size() / row_size).max(1);
        let output =
            Binding::storage(limits, "output", descriptor.output, bin_capacity * row_size)?;
        check_range("words of output", output.size / WORD, 1..=MAX_CAPACITY)?;
        let bin_capacity = bin_capacity as u32;

        let deciding = |written: bool| {
            let bindings = decision.bindings.iter();
            bindings.filter_map(move |(_, ty, range)| ((*ty == WRITE) == written).then_some(range))
        };
        let read = || deciding(false).chain(&payloads);
        let inputs = || read().chain(deciding(true));
        output.check_apart_from(inputs().chain(&length.stored).chain([&reports]))?;
        reports.check_apart_from(inputs())?;
        for written in deciding(true) {
            written.check_apart_from(read().chain(&length.stored))?;
        }

        let settings = Settings::new(limits, descriptor.bins, bin_capacity)?;
        let settings = constant(
            &kernels.device,
            bytemuck::bytes_of(&settings),
            BufferUsages::UNIFORM,
        );
        Ok(Self {
            bins: bins as u32,
            bin_capacity,
            length,
            decision,
            payloads,
            item_size,
            software: kernels.software,
            output,
            reports,
            settings: Binding::whole(settings),
        })
    }

    fn bin_threads(&self) -> u32 {
        THREADS / self.bins.next_power_of_two()
    }

    pub fn tile_items(&self) -> u32 {
        self.bin_threads() * 32
    }

    pub fn tiles(&self) -> u32 {
        self.length.tiles(self.tile_items())
    }

    pub fn input(&self) -> &Input {
        &self.decision.input
    }

    pub fn has_large_items(&self) -> bool {
        self.parts().1 > SPARSE_PARTS
    }

    /// If so, no one kernel can both read the length and report.
    pub fn reports_over_length(&self) -> bool {
        self.reports.check_apart_from(&self.length.stored).is_err()
    }

    /// The WGSL type that items are copied in, and how many make an item.
    fn parts(&self) -> (&'static str, u32) {
        match self.item_size % QUAD {
            0 => ("vec4u", (self.item_size / QUAD) as u32),
            _ => ("u32", (self.item_size / WORD) as u32),
        }
    }

    /// The most bits in a mask that its own thread writes out.
    fn sparse_bits(&self) -> u32 {
        match self.payloads {
            _ if self.has_large_items() => 0,
            // A CPU has nothing to coalesce.
            _ if self.software => 32,
            // Each payload is a read to wait for.
            Some(_) => 4,
            None => 8,
        }
    }

    /// How many workgroups can share the writing of one tile.
    pub fn batches(&self) -> u32 {
        if self.software {
            1
        } else {
            BATCHES_PER_PART * self.parts().1
        }
    }

    /// A kernel that knows the shape of a tile. The `add_` methods give it what else it calls.
    pub fn kernel(
        &self,
        source: &str,
        entry_point: &'static str,
        grid: Grid,
        method: WorkgroupScan,
    ) -> Kernel<'_> {
        let prelude = wgsl::prelude(Element::U32, Operator::Add);
        let tile = shaders!("io/divide", "compact/tile", "compact/scan_bin");
        Kernel {
            constants: vec![
                ("COMPACT_BINS", self.bins),
                ("COMPACT_BIN_THREADS", self.bin_threads()),
            ],
            bindings: vec![(slot::SETTINGS, BufferBindingType::Uniform, &self.settings)],
            ..Kernel::new(
                [&prelude, method.source(), tile, source].concat(),
                entry_point,
                grid,
            )
        }
    }

    /// Adds `gpu_scan_length` and `compact_mask`.
    pub fn add_deciding<'a>(&'a self, kernel: &mut Kernel<'a>) {
        if let Input::Predicate(wgsl) = self.input() {
            kernel.predicate = wgsl;
        }
        kernel.source += &self.decision.source;
        kernel.length = Some(&self.length);
        let bindings = self.decision.bindings.iter();
        (kernel.bindings).extend(bindings.map(|(slot, ty, binding)| (*slot, *ty, binding)));
        kernel.further_groups = &self.decision.groups;
    }

    /// Adds `compact_write_tile`.
    pub fn add_writing<'a>(&'a self, kernel: &mut Kernel<'a>) {
        let fetch = match &self.payloads {
            Some(payloads) => {
                kernel.bindings.push((slot::PAYLOADS, READ, payloads));
                shaders!("compact/emit_payloads")
            }
            None => shaders!("compact/emit_indices"),
        };
        let (part, parts) = self.parts();
        let alias = format!("alias CompactPart = {part};\n");
        (kernel.source).extend([&alias, fetch, shaders!("compact/write_tile")]);
        kernel.constants.extend([
            ("COMPACT_ITEM_PARTS", parts),
            ("COMPACT_SPARSE_BITS", self.sparse_bits()),
        ]);
        kernel.bindings.push((slot::OUTPUT, WRITE, &self.output));
    }

    /// Adds `compact_report`.
    pub fn add_reporting<'a>(&'a self, kernel: &mut Kernel<'a>) {
        kernel.source += shaders!("report", "compact/write_report");
        kernel.bindings.push((slot::RESULT, WRITE, &self.reports));
    }
}

/// The payloads, if any, and the size of one output item.
fn payloads(
    limits: &wgpu::Limits,
    descriptor: &CompactionDescriptor,
) -> Result<(Option<Binding>, u64), Error> {
    let Emit::Payloads {
        payloads,
        item_size,
    } = descriptor.emit
    else {
        return Ok((None, WORD));
    };
    check_range("item_size", item_size, WORD as u32..=MAX_ITEM_SIZE)?;
    let item_size = u64::from(item_size);
    if !item_size.is_multiple_of(WORD) {
        return Err(Error::NotAMultiple {
            field: "item_size",
            value: item_size,
            multiple: WORD,
        });
    }
    let size = u64::from(descriptor.capacity.max(1)) * item_size;
    let payloads = Binding::storage(limits, "payloads", payloads, size)?;
    check_range("words of payloads", size / WORD, 1..=MAX_CAPACITY)?;
    Ok((Some(payloads), item_size))
}
