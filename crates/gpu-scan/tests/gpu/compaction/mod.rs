mod fixture;

use gpu_scan::{Arguments, Compaction, CompactionDescriptor, Keep, Predicate, Report, Strategy};
use proptest::prelude::{any, proptest};
use proptest::sample::select;
use wgpu::BufferBindingType;

use crate::{
    BASELINE, FULL, NARROW, Rig, TILE, assert_words, on_hardware, proptest_config, random_words,
    rigs,
};
use fixture::{Fixture, Input, Shape};

const STRATEGIES: [Strategy; 3] = [Strategy::Auto, Strategy::Atomic, Strategy::Blelloch];

/// Flags from 0 to `largest`, in runs of up to `longest_run`, with about `share` of them kept.
fn random_flags(count: u32, share: f32, largest: u32, longest_run: usize, seed: u64) -> Vec<u32> {
    let mut rng = fastrand::Rng::with_seed(seed);
    let runs = std::iter::repeat_with(|| {
        let flag = if rng.f32() < share {
            rng.u32(1..=largest)
        } else {
            0
        };
        std::iter::repeat_n(flag, rng.usize(1..=longest_run))
    });
    runs.flatten().take(count as usize).collect()
}

fn half_kept(count: u32) -> Vec<u32> {
    random_flags(count, 0.5, 1, 1, count.into())
}

fn each_rig_and_strategy(mut test: impl FnMut(&'static Rig, Strategy)) {
    for rig in rigs() {
        STRATEGIES
            .into_iter()
            .for_each(|strategy| test(rig, strategy));
    }
}

proptest! {
    #![proptest_config(proptest_config(10))]

    #[test]
    fn every_strategy_agrees_with_the_oracle(
        subgroups: bool,
        (input, extra_bins, payload_words) in select(vec![
            (Input::Flags, 0, 0), (Input::Flags, 0, 1), (Input::Flags, 7, 0), (Input::Flags, 2, 3),
            (Input::Bits, 0, 0), (Input::Bits, 0, 8), (Input::Flags, 1, 5), (Input::Predicate, 0, 0), (Input::Predicate, 1, 1),
        ]),
        capacity in 1..12 * TILE,
        used in 0.0..=1.0f32,
        share in select(vec![0.0, 0.01, 0.1, 0.5, 0.99, 1.0]),
        longest_run in select(vec![1, 40, 5000]),
        bin_capacity in proptest::option::of(1..20_000usize),
        length_on_gpu: bool,
        seed in any::<u64>(),
    ) {
        let flags = random_flags(capacity, share, extra_bins as u32 + 2, longest_run, seed);
        for strategy in STRATEGIES {
            let shape = Shape { strategy, input, extra_bins, payload_words, bin_capacity };
            let fixture = Fixture::new(rigs()[usize::from(subgroups)], shape, &flags);
            fixture.run_and_check(&flags, length_on_gpu);
            fixture.run_and_check(&flags[..(capacity as f32 * used) as usize], length_on_gpu);
        }
    }
}

#[test]
fn lengths_round_a_tile_are_exact_and_an_empty_input_resets_the_count() {
    let flags = random_flags(3 * TILE, 0.9, u32::MAX, 1, 1);
    each_rig_and_strategy(|rig, strategy| {
        for input in [Input::Flags, Input::Bits, Input::Predicate] {
            let fixture = Fixture::new(
                rig,
                Shape {
                    input,
                    ..Shape::of(strategy)
                },
                &flags,
            );
            for length in [TILE + 1, 0, 1, 31, 33, TILE - 1, TILE] {
                fixture.run_and_check(&flags[..length as usize], true);
                fixture.run_and_check(&flags[..length as usize], false);
            }
        }
    });
}

#[test]
fn a_tile_of_tiles_and_one_more_item_is_exact() {
    // Eight bins make tiles of 1,024 items with eight counts each, so Blelloch's counts need a second level.
    let flags = random_flags(1024 * 1024 + 1, 0.7, 8, 3, 2);
    for strategy in STRATEGIES {
        let shape = Shape {
            extra_bins: 7,
            bin_capacity: Some(100_000),
            ..Shape::of(strategy)
        };
        Fixture::new(&FULL, shape, &flags).run_and_check(&flags, true);
    }
}

#[test]
fn inputs_too_long_for_one_atomic_dispatch_are_exact_run_after_run() {
    let (length, runs) = if on_hardware() {
        (20_000_003, 4)
    } else {
        (1 << 22, 2)
    };
    let flags = random_flags(length, 0.1, 1, 20, 6);
    for strategy in STRATEGIES {
        let shape = Shape {
            input: Input::Bits,
            bin_capacity: Some(flags.len() / 8),
            ..Shape::of(strategy)
        };
        let fixture = Fixture::new(&FULL, shape, &flags);
        (0..runs).for_each(|run| fixture.run_and_check(&flags, run % 2 == 0));
    }
}

#[test]
fn the_largest_payload_is_copied_whole() {
    let flags = half_kept(9);
    let shape = Shape {
        payload_words: 16_384,
        ..Shape::default()
    };
    Fixture::new(&BASELINE, shape, &flags).run_and_check(&flags, false);
}

#[test]
fn more_tiles_than_workgroups_on_an_axis_are_exact() {
    let flags = random_flags(10 * TILE + 5, 0.5, 3, 2, 3);
    for strategy in STRATEGIES {
        let shape = Shape {
            extra_bins: 2,
            payload_words: 3,
            ..Shape::of(strategy)
        };
        Fixture::new(&NARROW, shape, &flags).run_and_check(&flags, false);
    }
}

#[test]
fn finishes_exactly_when_every_second_tile_withholds_its_count() {
    let flags = half_kept(70 * TILE + 9);
    for rig in rigs() {
        Fixture::new(&rig.with_stalled_tiles(), Shape::default(), &flags)
            .run_and_check(&flags, false);
    }
}

#[test]
fn all_then_none_then_all_kept() {
    each_rig_and_strategy(|rig, strategy| {
        let fixture = Fixture::new(rig, Shape::of(strategy), &[1; 20_000]);
        for flag in [1, 0, 1] {
            fixture.write(&fixture.input, &[flag; 20_000]);
            fixture.run_and_check(&[flag; 20_000], false);
        }
    });
}

#[test]
fn only_lanes_32_to_63_kept() {
    each_rig_and_strategy(|rig, strategy| {
        // A thread stands for one item when writing, four when reading flags and 32 when scanning.
        for items_per_lane in [1, 4, 32] {
            let kept = |index| (32..64).contains(&(index / items_per_lane % 256));
            let flags: Vec<u32> = (0..2 * TILE).map(|index| kept(index).into()).collect();
            Fixture::new(rig, Shape::of(strategy), &flags).run_and_check(&flags, false);
        }
    });
}

#[test]
fn a_thousand_different_lengths_in_one_submission_are_each_exact() {
    let capacity = if on_hardware() {
        300 * TILE
    } else {
        TILE + 2000
    };
    let flags = half_kept(capacity);
    let lengths = random_words(1000, 4)
        .into_iter()
        .map(|word| word % capacity);
    for strategy in STRATEGIES {
        let fixture = Fixture::new(&FULL, Shape::of(strategy), &flags);
        let counts = FULL.guards(1000);
        FULL.gpu.run(|encoder| {
            for (repeat, length) in (0..).zip(lengths.clone()) {
                let mut pass = encoder.begin_compute_pass(&Default::default());
                fixture.compaction.record_first(&mut pass, length).unwrap();
                drop(pass);
                let count = Report::count_offset(0);
                encoder.copy_buffer_to_buffer(&fixture.reports, count, &counts, repeat * 4, 4);
            }
        });
        let expected = lengths
            .clone()
            .map(|length| flags[..length as usize].iter().sum());
        assert_words(
            &FULL.gpu.read(&counts),
            &expected.collect::<Vec<_>>(),
            "counts",
        );
        fixture.run_and_check(&flags, false);
    }
}

#[test]
fn compactions_share_kernels_and_a_pass_and_change_strategy() {
    let inputs = [half_kept(30_000), half_kept(700)];
    let mut views =
        (inputs.each_ref()).map(|flags| Fixture::new(&BASELINE, Shape::default(), flags));
    for strategy in [Strategy::Atomic, Strategy::Blelloch, Strategy::Auto] {
        (views.iter_mut()).for_each(|view| view.compaction.set_strategy(strategy).unwrap());
        BASELINE.compute(|pass| views.iter().for_each(|view| view.compaction.record(pass)));
        (views.iter().zip(&inputs)).for_each(|(view, flags)| view.check(flags));
    }
}

#[test]
fn a_full_output_clamps_and_flags_the_overflow() {
    let flags = random_flags(2 * TILE, 1.0, 8, 1, 5);
    each_rig_and_strategy(|rig, strategy| {
        for (extra_bins, room) in [(0, 1), (0, 2 * TILE - 1), (0, 2 * TILE), (7, TILE / 4)] {
            let shape = Shape {
                extra_bins,
                bin_capacity: Some(room as usize),
                ..Shape::of(strategy)
            };
            Fixture::new(rig, shape, &flags).run_and_check(&flags, true);
        }
    });
}

/// The reports of a compaction that keeps `kept` items in every bin, with room for 100.
fn reports_for(rig: &Rig, strategy: Strategy, bins: &[Arguments], kept: usize) -> Vec<Report> {
    let flags: Vec<u32> = (1..=bins.len() as u32)
        .cycle()
        .take(kept * bins.len())
        .collect();
    let (input, output) = (rig.gpu.storage(&flags), rig.guards(100 * bins.len()));
    let reports = Report::buffer(&rig.gpu.device, bins.len());
    let keep = Keep::Flags(input.slice(..));
    let descriptor = CompactionDescriptor {
        bins,
        strategy,
        ..CompactionDescriptor::new(
            flags.len() as u32,
            keep,
            output.slice(..),
            reports.slice(..),
        )
    };
    let compaction = Compaction::new(&rig.kernels, &descriptor).unwrap();
    rig.compute(|pass| compaction.record(pass));
    rig.gpu.read(&reports)
}

#[test]
fn each_bin_fills_its_own_kind_of_arguments_from_the_clamped_count() {
    let bins = [
        Arguments::Draw {
            vertex_count: 6,
            first_vertex: 3,
            items_per_instance: 64,
        },
        Arguments::DrawIndexed {
            index_count: 36,
            first_index: 9,
            base_vertex: -2,
            items_per_instance: 1,
        },
        Arguments::DrawVertices {
            vertices_per_item: 3,
        },
        Arguments::Dispatch {
            items_per_workgroup: 7,
        },
    ];
    let expected = [
        [6, 2, 3, 0, 0],
        [36, 100, 9, (-2i32).cast_unsigned(), 0],
        [300, 1, 0, 0, 0],
        [15, 1, 1, 0, 0],
    ];
    for strategy in STRATEGIES {
        let reports = reports_for(&BASELINE, strategy, &bins, 150);
        assert!(
            reports.iter().map(|report| report.arguments).eq(expected),
            "{reports:?}"
        );
    }
}

#[test]
fn a_dispatch_too_wide_for_one_axis_is_folded_into_rows() {
    let bins = [Arguments::Dispatch {
        items_per_workgroup: 12,
    }];
    for (kept, expected) in [(36, [3, 1, 1]), (37, [2, 2, 1]), (100, [3, 3, 1])] {
        let reports = reports_for(&NARROW, Strategy::Auto, &bins, kept);
        assert_eq!(reports[0].arguments[..3], expected);
    }
}

#[test]
fn a_predicate_runs_once_an_item_with_groups_of_its_own_and_a_length_from_the_last_report() {
    let (gpu, device) = (BASELINE.gpu, &BASELINE.gpu.device);
    let layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
        label: None,
        entries: &[wgpu::BindGroupLayoutEntry {
            binding: 0,
            visibility: wgpu::ShaderStages::COMPUTE,
            ty: wgpu::BindingType::Buffer {
                ty: BufferBindingType::Storage { read_only: false },
                has_dynamic_offset: false,
                min_binding_size: None,
            },
            count: None,
        }],
    });
    for strategy in STRATEGIES {
        let (calls, output) = (gpu.storage(&[0u32]), BASELINE.guards(20_000));
        let group = device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &layout,
            entries: &[wgpu::BindGroupEntry {
                binding: 0,
                resource: calls.as_entire_binding(),
            }],
        });
        let reports = gpu.storage(&[Report {
            count: 9001,
            ..Report::default()
        }]);
        let keep = Keep::Predicate(Predicate {
            wgsl: "@group(1) @binding(0) var<storage, read_write> calls: atomic<u32>;
                   fn keep(index: u32) -> bool { atomicAdd(&calls, 1u); return index % 3u == 0u; }",
            groups: &[&layout],
            ..Predicate::default()
        });
        let descriptor = CompactionDescriptor {
            length: Some(reports.slice(Report::count_offset(0)..)),
            strategy,
            ..CompactionDescriptor::new(20_000, keep, output.slice(..), reports.slice(..))
        };
        let compaction = Compaction::new(&BASELINE.kernels, &descriptor).unwrap();
        BASELINE.compute(|pass| {
            pass.set_bind_group(1, &group, &[]);
            compaction.record(pass);
            compaction.record(pass);
        });
        assert_eq!(gpu.read::<Report>(&reports)[0].count, 1001);
        assert_eq!(gpu.read::<u32>(&calls), [9001 + 3001]);
    }
}
