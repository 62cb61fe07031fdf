//! Every shader that a descriptor can lead to is valid, and translates for every back end.
//!
//! The text depends on the buffers that are bound, so a device makes them. Nothing is dispatched.

use std::collections::HashSet;
use std::path::Path;

use naga::valid::Capabilities;
use test_support::{Gpu, validate_wgsl_with};

use crate::*;

/// Several tiles in one level above them, with and without whole quads, and part of one tile.
const CAPACITIES: [u32; 3] = [20_000, 20_001, 100];

fn buffer(words: u32) -> wgpu::Buffer {
    Gpu::full().storage(&vec![0_u32; words as usize])
}

fn build_scans(kernels: &Kernels) {
    let length = buffer(1);
    for element in [Element::U32, Element::I32, Element::F32] {
        for (turn, operator) in (0..).zip([Operator::Add, Operator::Min, Operator::Max]) {
            for capacity in [CAPACITIES[turn % 2], CAPACITIES[2]] {
                let (input, output) = (buffer(capacity), buffer(capacity));
                let descriptor = ScanDescriptor {
                    element,
                    operator,
                    inclusive: turn == 1,
                    length: (turn == 2).then(|| length.slice(..)),
                    ..ScanDescriptor::new(capacity, input.slice(..), output.slice(..))
                };
                Scan::new(kernels, &descriptor).unwrap();
            }
        }
    }
}

fn build_compactions(kernels: &Kernels) {
    let predicate = Keep::Predicate(Predicate {
        wgsl: "fn keep(index: u32) -> u32 { return index % 3u; }",
        ..Predicate::default()
    });
    // The capacity, the bins, the words in a payload, and whether the report holds the length.
    let shapes = [(0, 1, 0, false), (1, 3, 1, true), (2, 1, 20, false)];
    for (capacity, bins, words, reports_over_length) in shapes {
        let capacity = CAPACITIES[capacity];
        let [flags, payloads, output] =
            [1, words, bins * words].map(|words| buffer(capacity * words.max(1)));
        let reports = Report::buffer(&kernels.device, bins as usize);
        let bits = (bins == 1).then(|| Keep::Bits(flags.slice(..)));
        let keeps = [Keep::Flags(flags.slice(..)), predicate];
        for keep in keeps.into_iter().chain(bits) {
            let descriptor = CompactionDescriptor {
                bins: &vec![Arguments::None; bins as usize],
                length: reports_over_length.then(|| reports.slice(..)),
                emit: match words {
                    0 => Emit::Indices,
                    _ => Emit::Payloads {
                        payloads: payloads.slice(..),
                        item_size: 4 * words,
                    },
                },
                ..CompactionDescriptor::new(capacity, keep, output.slice(..), reports.slice(..))
            };
            let mut compaction = Compaction::new(kernels, &descriptor).unwrap();
            compaction.set_strategy(Strategy::Atomic).unwrap();
            compaction.set_strategy(Strategy::Blelloch).unwrap();
        }
    }
}

/// Fails unless each file's lines, but for the loops that are unrolled, are among `lines`.
fn assert_covered(folder: &Path, lines: &HashSet<&str>) {
    for entry in folder.read_dir().unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            assert_covered(&path, lines);
            continue;
        }
        let text = std::fs::read_to_string(&path).unwrap();
        let is_covered = |line: &str| lines.contains(line) || line.ends_with("// unrolled");
        assert!(text.lines().all(is_covered), "{path:?} is never built");
    }
}

#[test]
fn every_shader_translates() {
    let kernels = Kernels::new(&Gpu::full().device).tuned_for_hardware();
    for kernels in [&kernels, &kernels.clone().without_subgroups()] {
        build_scans(kernels);
        build_compactions(kernels);
    }
    let reserve = "fn gpu_scan_reserve(count: u32) -> u32 { return count; }";
    let exported = [false, true].map(|subgroups| {
        let source = wgsl::workgroup_scan(subgroups) + wgsl::APPEND + reserve;
        (source, None, Vec::new())
    });
    let recipes = kernels.recipes().into_iter();
    let built = recipes.map(|recipe| (recipe.source, Some(recipe.entry_point), recipe.constants));
    let shaders: HashSet<_> = built.chain(exported).collect();
    for (source, entry_point, constants) in &shaders {
        let constants = constants.iter().map(|&(name, value)| (name, value.into()));
        let mut capabilities = Capabilities::default();
        capabilities.set(
            Capabilities::SUBGROUP,
            source.contains("subgroupExclusiveAdd"),
        );
        validate_wgsl_with(
            source,
            capabilities,
            *entry_point,
            &constants.collect::<Vec<_>>(),
        );
    }
    let lines = shaders.iter().flat_map(|(source, ..)| source.lines());
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("shaders");
    assert_covered(&folder, &lines.collect());
}

#[test]
fn a_switch_made_on_a_clone_on_another_thread_leaves_nothing_to_compile() {
    let kernels = Kernels::new(&Gpu::full().device);
    let [flags, output, reports] = [CAPACITIES[0]; 3].map(buffer);
    let keep = Keep::Flags(flags.slice(..));
    let descriptor =
        CompactionDescriptor::new(CAPACITIES[0], keep, output.slice(..), reports.slice(..));
    let mut compaction = Compaction::new(&kernels, &descriptor).unwrap();
    let at_first = kernels.recipes().len();

    let mut spare = compaction.clone();
    let ahead = std::thread::spawn(move || spare.set_strategy(Strategy::Blelloch));
    ahead.join().unwrap().unwrap();
    let compiled = kernels.recipes().len();
    assert!(compiled > at_first);
    assert_eq!(compaction.strategy(), Strategy::Auto);

    compaction.set_strategy(Strategy::Blelloch).unwrap();
    assert_eq!(kernels.recipes().len(), compiled);
}
