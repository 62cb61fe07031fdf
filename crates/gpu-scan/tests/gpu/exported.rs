//! The WGSL that callers join to their own shaders.

use gpu_scan::{Report, wgsl};
use naga::valid::Capabilities;
use test_support::{Probe, validate_wgsl};

use crate::{Rig, assert_words, random_words, rigs};

/// Runs `main` with the exported text before it and `buffers` as group 0.
fn run(rig: &Rig, shader: &str, workgroups: u32, buffers: &[&wgpu::Buffer]) {
    let device = &rig.gpu.device;
    let source =
        wgsl::workgroup_scan(device.features().contains(wgpu::Features::SUBGROUP)) + shader;
    Probe::new(rig.gpu, &source, buffers.len() as u32, None).run(buffers, None, workgroups);
}

#[test]
fn the_workgroup_scan_can_be_called_again_and_again() {
    let shader = "
        @group(0) @binding(0) var<storage, read_write> items: array<u32>;
        @compute @workgroup_size(GPU_SCAN_THREADS)
        fn main(invocation: GpuScanInvocation) {
            let thread = gpu_scan_begin(invocation);
            var carry = 0u;
            for (var first = 0u; first < 5120u; first += GPU_SCAN_THREADS) {
                let sums = gpu_scan_exclusive(thread, items[first + thread]);
                items[first + thread] = carry + sums.before;
                carry += sums.total;
            }
        }";
    let items = random_words(5120, 1);
    let step = |sum: &mut u32, &item| Some(std::mem::replace(sum, sum.wrapping_add(item)));
    let expected: Vec<u32> = items.iter().scan(0, step).collect();
    for rig in rigs() {
        let buffer = rig.gpu.storage(&items);
        run(rig, shader, 1, &[&buffer]);
        assert_words(&rig.gpu.read(&buffer), &expected, rig.name);
    }
}

#[test]
fn the_append_gives_every_thread_slots_of_its_own() {
    let shader = "
        @group(0) @binding(0) var<storage, read_write> counter: atomic<u32>;
        @group(0) @binding(1) var<storage, read_write> list: array<u32>;
        fn gpu_scan_reserve(count: u32) -> u32 { return atomicAdd(&counter, count); }
        @compute @workgroup_size(GPU_SCAN_THREADS)
        fn main(invocation: GpuScanInvocation, @builtin(workgroup_id) workgroup: vec3u) {
            let thread = gpu_scan_begin(invocation);
            let index = workgroup.x * GPU_SCAN_THREADS + thread;
            let first = gpu_scan_append(thread, index % 3u);
            for (var copy = 0u; copy < index % 3u; copy++) {
                list[first + copy] = index;
            }
        }";
    let copies = |index: u32| std::iter::repeat_n(index, index as usize % 3);
    let expected: Vec<u32> = (0..40 * 256).flat_map(copies).collect();
    for rig in rigs() {
        let (counter, list) = (rig.gpu.storage(&[0u32]), rig.guards(expected.len()));
        run(
            rig,
            &[wgsl::APPEND, shader].concat(),
            40,
            &[&counter, &list],
        );
        let mut found: Vec<u32> = rig.gpu.read(&list);
        found.sort_unstable();
        assert_words(&found, &expected, rig.name);
        assert_eq!(rig.gpu.read::<u32>(&counter), [expected.len() as u32]);
    }
}

#[test]
fn a_report_has_the_same_layout_in_rust_and_wgsl() {
    let module = validate_wgsl(wgsl::REPORT, Capabilities::empty());
    let Some((
        _,
        naga::Type {
            inner: naga::TypeInner::Struct { members, span },
            ..
        },
    )) = module.types.iter().last()
    else {
        panic!("no struct");
    };
    let found = members
        .iter()
        .map(|member| (member.name.as_deref().unwrap(), member.offset as usize));
    assert!(found.eq([
        ("arguments", std::mem::offset_of!(Report, arguments)),
        ("count", std::mem::offset_of!(Report, count)),
        ("kept", std::mem::offset_of!(Report, kept)),
        ("overflow", std::mem::offset_of!(Report, overflow)),
    ]));
    assert_eq!(u64::from(*span), Report::offset(1));
}
