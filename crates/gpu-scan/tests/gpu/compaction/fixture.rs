//! A compaction of any shape, and its check against the oracle.

use gpu_scan::{
    Arguments, Compaction, CompactionDescriptor, Emit, Keep, Predicate, Report, Strategy,
};
use wgpu::BufferBindingType;

use crate::{GUARD, Rig, assert_words};

const READ: BufferBindingType = BufferBindingType::Storage { read_only: true };

#[derive(Clone, Copy, Debug, Default)]
pub enum Input {
    #[default]
    Flags,
    Bits,
    Predicate,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Shape {
    pub strategy: Strategy,
    pub input: Input,
    /// Bins after the first.
    pub extra_bins: usize,
    /// 0 for indices.
    pub payload_words: usize,
    /// Defaults to room for every item.
    pub bin_capacity: Option<usize>,
}

impl Shape {
    pub fn of(strategy: Strategy) -> Self {
        Self {
            strategy,
            ..Self::default()
        }
    }
}

/// A compaction with its buffers, and guard words after its output.
pub struct Fixture<'a> {
    rig: &'a Rig,
    shape: Shape,
    pub compaction: Compaction,
    pub input: wgpu::Buffer,
    length: wgpu::Buffer,
    output: wgpu::Buffer,
    pub reports: wgpu::Buffer,
}

/// Every word of every payload is different, and the first word gives the index away.
fn item(index: usize, payload_words: usize) -> impl Iterator<Item = u32> {
    let words = payload_words.max(1);
    (index * words..(index + 1) * words).map(move |word| (word + payload_words) as u32)
}

fn encode(input: Input, flags: &[u32]) -> Vec<u32> {
    let pack = |chunk: &[u32]| (chunk.iter().rev()).fold(0, |bits, &flag| bits << 1 | flag.min(1));
    match input {
        Input::Bits => flags.chunks(32).map(pack).collect(),
        Input::Flags | Input::Predicate => flags.to_vec(),
    }
}

impl<'a> Fixture<'a> {
    pub fn new(rig: &'a Rig, shape: Shape, flags: &[u32]) -> Self {
        let (gpu, bins) = (rig.gpu, shape.extra_bins + 1);
        let words = shape.bin_capacity.unwrap_or(flags.len()) * bins * shape.payload_words.max(1);
        let input = gpu.storage(&encode(shape.input, flags));
        let length = gpu.storage(&[0, u32::MAX, 0]);
        let (output, reports) = (rig.guards(words + 5), rig.guards(bins * 8));
        let payloads = (0..flags.len()).flat_map(|index| item(index, shape.payload_words));
        let payloads = gpu.storage(&payloads.collect::<Vec<_>>());
        let buffers = [(READ, input.slice(..))];
        let descriptor = CompactionDescriptor {
            capacity: flags.len() as u32,
            keep: match shape.input {
                Input::Flags => Keep::Flags(input.slice(..)),
                Input::Bits => Keep::Bits(input.slice(..)),
                Input::Predicate => Keep::Predicate(Predicate {
                    wgsl: "@group(0) @binding(0) var<storage> flags: array<u32>;
                           fn keep(index: u32) -> u32 { return flags[index]; } // No line end.",
                    buffers: &buffers,
                    groups: &[],
                }),
            },
            emit: match shape.payload_words as u32 {
                0 => Emit::Indices,
                words => Emit::Payloads {
                    payloads: payloads.slice(..),
                    item_size: words * 4,
                },
            },
            output: output.slice(..words as u64 * 4),
            reports: reports.slice(..),
            length: Some(length.slice(4..)),
            bins: &vec![Arguments::None; bins],
            strategy: shape.strategy,
        };
        Self {
            compaction: Compaction::new(&rig.kernels, &descriptor).unwrap(),
            rig,
            shape,
            input,
            length,
            output,
            reports,
        }
    }

    pub fn write(&self, buffer: &wgpu::Buffer, words: &[u32]) {
        (self.rig.gpu.queue).write_buffer(buffer, 0, bytemuck::cast_slice(words));
    }

    /// Runs on `flags`, which the input must begin with, limited by the stored length or by the host's.
    pub fn run_and_check(&self, flags: &[u32], length_on_gpu: bool) {
        let length = flags.len() as u32;
        self.write(&self.output, &vec![GUARD; self.output.size() as usize / 4]);
        self.write(
            &self.length,
            &[0, if length_on_gpu { length } else { u32::MAX }],
        );
        self.rig.compute(|pass| match length_on_gpu {
            true => self.compaction.record(pass),
            false => self.compaction.record_first(pass, length).unwrap(),
        });
        self.check(flags);
    }

    pub fn check(&self, flags: &[u32]) {
        let Shape {
            payload_words,
            extra_bins,
            ..
        } = self.shape;
        let context = format!("{} {:?}, {} items", self.rig.name, self.shape, flags.len());
        let (room, words) = (
            self.compaction.bin_capacity() as usize,
            payload_words.max(1),
        );
        let output: Vec<u32> = self.rig.gpu.read(&self.output);
        let mut expected = vec![GUARD; output.len()];
        for (bin, &report) in self
            .rig
            .gpu
            .read::<Report>(&self.reports)
            .iter()
            .enumerate()
        {
            let in_bin = |&index: &usize| (flags[index] as usize).min(extra_bins + 1) == bin + 1;
            let mut kept: Vec<usize> = (0..flags.len()).filter(in_bin).collect();
            let count = kept.len().min(room);
            let right = Report {
                arguments: [0; 5],
                count: count as u32,
                kept: kept.len() as u32,
                overflow: (kept.len() > room).into(),
            };
            assert_eq!(report, right, "{context}, bin {bin}");
            let region = bin * room * words..(bin * room + count) * words;
            if self.compaction.strategy() == Strategy::Atomic {
                // Any order will do, and any subset if the bin is full.
                let firsts = output[region.clone()].iter().step_by(words);
                kept = firsts
                    .map(|&word| (word as usize - payload_words) / words)
                    .collect();
                let mut seen = vec![false; flags.len()];
                let mut is_new = |index: usize| !std::mem::replace(&mut seen[index], true);
                assert!(
                    kept.iter().all(|index| in_bin(index) && is_new(*index)),
                    "{context}"
                );
            }
            let items = kept.iter().flat_map(|&index| item(index, payload_words));
            (expected[region].iter_mut().zip(items)).for_each(|(slot, word)| *slot = word);
        }
        assert_words(&output, &expected, &context);
    }
}
