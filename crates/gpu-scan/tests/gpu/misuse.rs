use gpu_scan::{
    Arguments, Compaction, CompactionDescriptor, Emit, Error, Keep, MAX_CAPACITY, Predicate,
    Report, Scan, ScanDescriptor, Strategy,
};
use wgpu::{BufferBindingType, BufferUsages};

use crate::BASELINE;

fn buffer(size: u64, usage: BufferUsages) -> wgpu::Buffer {
    BASELINE.gpu.device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size,
        usage,
        mapped_at_creation: false,
    })
}

fn storage<const N: usize>() -> [wgpu::Buffer; N] {
    std::array::from_fn(|_| buffer(400, BufferUsages::STORAGE))
}

#[test]
fn a_bad_scan_names_the_field_and_the_cause() {
    let [input, output] = storage();
    let vertices = buffer(400, BufferUsages::VERTEX);
    let good = ScanDescriptor::new(100, input.slice(..), output.slice(..));
    #[rustfmt::skip]
    let cases = [
        (ScanDescriptor { output: good.input, ..good },
            "`output` is written to, so it cannot share a buffer with `input`"),
        (ScanDescriptor { total: Some(good.input), ..good },
            "`total` is written to, so it cannot share a buffer with `input`"),
        (ScanDescriptor { input: vertices.slice(..), ..good },
            "the buffer of `input` lacks the usage BufferUsages(STORAGE)"),
        (ScanDescriptor { output: output.slice(..396), ..good },
            "`output` holds 396 bytes, but needs 400"),
        (ScanDescriptor { input: input.slice(4..), ..good },
            "`input` starts at byte 4, but must start at a multiple of 256"),
        (ScanDescriptor { length: Some(input.slice(2..)), ..good },
            "`length` starts at byte 2, but must start at a multiple of 4"),
        (ScanDescriptor { capacity: u32::MAX, ..good },
            "`capacity` is 4294967295, but must be from 0 to 2147483648"),
        (ScanDescriptor { capacity: 1 << 26, ..good },
            "`input` needs the device limit `max_storage_buffer_binding_size` raised from 134217728 to 268435456"),
    ];
    for (descriptor, message) in cases {
        let error = Scan::new(&BASELINE.kernels, &descriptor).unwrap_err();
        assert_eq!(error.to_string(), message);
    }
}

#[test]
fn a_bad_compaction_names_the_field_and_the_cause() {
    let [flags, output, reports] = storage();
    let good = CompactionDescriptor::new(
        100,
        Keep::Flags(flags.slice(..)),
        output.slice(..),
        reports.slice(..),
    );
    let payloads = |item_size| Emit::Payloads {
        payloads: flags.slice(..),
        item_size,
    };
    let anything = Keep::Predicate(Predicate::default());
    let [read, write] = [true, false].map(|read_only| BufferBindingType::Storage { read_only });
    let reads_what_it_writes = Keep::Predicate(Predicate {
        wgsl: "fn keep(index: u32) -> bool { return true; }",
        buffers: &[(read, flags.slice(..256)), (write, flags.slice(256..))],
        groups: &[],
    });
    #[rustfmt::skip]
    let cases = [
        (CompactionDescriptor { output: flags.slice(..), ..good },
            "`output` is written to, so it cannot share a buffer with `keep`"),
        (CompactionDescriptor { reports: flags.slice(256..), ..good },
            "`reports` is written to, so it cannot share a buffer with `keep`"),
        (CompactionDescriptor { keep: reads_what_it_writes, ..good },
            "`keep.buffers (read_write)` is written to, so it cannot share a buffer with `keep.buffers`"),
        (CompactionDescriptor { bins: &[], ..good },
            "`bins.len()` is 0, but must be from 1 to 8"),
        (CompactionDescriptor { bins: &[Arguments::None; 9], ..good },
            "`bins.len()` is 9, but must be from 1 to 8"),
        (CompactionDescriptor { bins: &[Arguments::None; 2], keep: Keep::Bits(flags.slice(..)), ..good },
            "packed bits fill one bin, but 2 were given; use flags or a predicate"),
        (CompactionDescriptor { bins: &[Arguments::None; 2], output: output.slice(..4), ..good },
            "`output` holds 4 bytes, but needs 8"),
        (CompactionDescriptor { reports: reports.slice(..20), ..good },
            "`reports` holds 20 bytes, but needs 32"),
        (CompactionDescriptor { bins: &[Arguments::Dispatch { items_per_workgroup: 0 }], ..good },
            "`items_per_workgroup` is 0, but must be from 1 to 4294967295"),
        (CompactionDescriptor { emit: payloads(6), ..good },
            "`item_size` is 6, but must be a multiple of 4"),
        (CompactionDescriptor { emit: payloads(8), ..good },
            "`payloads` holds 400 bytes, but needs 800"),
        (CompactionDescriptor { capacity: MAX_CAPACITY, keep: anything, ..good },
            "`capacity` needs the device limit `max_storage_buffer_binding_size` raised from 134217728 to 268435584"),
    ];
    for (descriptor, message) in cases {
        let error = Compaction::new(&BASELINE.kernels, &descriptor).unwrap_err();
        assert_eq!(error.to_string(), message);
    }
}

#[test]
fn a_mistake_in_a_predicate_is_reported_at_its_own_line() {
    let [output, reports] = storage();
    let keep = Keep::Predicate(Predicate {
        wgsl: "fn keep(index: u32) -> bool {\n    return indx > 3u;\n}",
        ..Predicate::default()
    });
    let descriptor = CompactionDescriptor::new(100, keep, output.slice(..), reports.slice(..));
    let error = Compaction::new(&BASELINE.kernels, &descriptor).unwrap_err();
    assert!(
        matches!(&error, Error::Kernel { message } if message.contains("indx") && message.contains(":2:")),
        "{error}"
    );
}

#[test]
fn refused_calls_leave_a_compaction_working() {
    let [output] = storage();
    let reports = Report::buffer(&BASELINE.gpu.device, 1);
    let keep = Keep::Predicate(Predicate {
        wgsl: "fn keep(index: u32) -> bool { return index < 7u; }",
        ..Predicate::default()
    });
    let descriptor = CompactionDescriptor {
        strategy: Strategy::Atomic,
        ..CompactionDescriptor::new(1 << 30, keep, output.slice(..), reports.slice(..))
    };
    let mut compaction = Compaction::new(&BASELINE.kernels, &descriptor).unwrap();
    let too_much_scratch = compaction.set_strategy(Strategy::Auto);
    assert!(matches!(
        too_much_scratch,
        Err(Error::DeviceLimit {
            field: "capacity",
            ..
        })
    ));
    BASELINE.compute(|pass| {
        let too_long = compaction.record_first(pass, u32::MAX);
        assert!(matches!(
            too_long,
            Err(Error::OutOfRange {
                field: "length",
                ..
            })
        ));
        compaction.record_first(pass, 50).unwrap();
    });
    assert_eq!(BASELINE.gpu.read::<Report>(&reports)[0].count, 7);
}
