//! WGSL to join to your own shader. Every name in it begins with `gpu_scan_`, `GpuScan` or `GPU_SCAN_`.

use crate::binding::Binding;
use crate::unroll::unroll;
use crate::{Element, Operator};

/// Joins files of `shaders/`.
macro_rules! shaders {
    ($($name:literal),+ $(,)?) => {
        concat!($(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/shaders/", $name, ".wgsl"))),+)
    };
}
pub(crate) use shaders;

/// `struct GpuScanReport`, the twin of [`Report`](crate::Report). Bind reports as an array of them.
pub const REPORT: &str = shaders!("report");

/// An append with one global atomic a workgroup. It needs [`workgroup_scan`] and a function of yours:
///
/// ```wgsl
/// fn gpu_scan_reserve(count: u32) -> u32 { return atomicAdd(&my_counter, count); }
/// ```
///
/// It defines `fn gpu_scan_append(thread: u32, count: u32) -> u32`, the first of `count` consecutive slots
/// for this thread. Every invocation must call it, with 0 if it has nothing to add.
pub const APPEND: &str = shaders!("workgroup/append");

/// An exclusive `u32` sum over a workgroup of 256 x 1 x 1 invocations.
///
/// ```wgsl
/// @compute @workgroup_size(GPU_SCAN_THREADS)
/// fn main(invocation: GpuScanInvocation) {
///     let thread = gpu_scan_begin(invocation);
///     let sums = gpu_scan_exclusive(thread, counts[thread]);
///     offsets[thread] = sums.before; // and sums.total, the same for every thread
/// }
/// ```
///
/// Call `gpu_scan_exclusive` in uniform control flow, as often as you like. Without `subgroups`, `thread`
/// is `local_invocation_index`, which you may pass yourself. With them the device needs
/// [`wgpu::Features::SUBGROUP`], and only `gpu_scan_begin` knows the order of the threads.
pub fn workgroup_scan(subgroups: bool) -> String {
    let method = WorkgroupScan::fastest(subgroups, Operator::Add);
    unroll(&(prelude(Element::U32, Operator::Add) + method.source()))
}

#[derive(Clone, Copy)]
pub(crate) enum WorkgroupScan {
    Raking,
    Subgroup,
    Blelloch,
}

impl WorkgroupScan {
    /// WGSL has subgroup scans for sums alone.
    pub(crate) fn fastest(subgroups: bool, operator: Operator) -> Self {
        if subgroups && operator == Operator::Add {
            Self::Subgroup
        } else {
            Self::Raking
        }
    }

    pub(crate) fn source(self) -> &'static str {
        match self {
            Self::Raking => shaders!("workgroup/invocation", "workgroup/raking"),
            Self::Subgroup => shaders!("workgroup/subgroup"),
            Self::Blelloch => shaders!("workgroup/invocation", "workgroup/blelloch"),
        }
    }
}

/// The value type, its operator and that operator's identity.
pub(crate) fn prelude(element: Element, operator: Operator) -> String {
    let (name, lowest, highest) = match element {
        Element::U32 => ("u32", u32::MIN, u32::MAX),
        Element::I32 => ("i32", i32::MIN.cast_unsigned(), i32::MAX.cast_unsigned()),
        Element::F32 => ("f32", f32::NEG_INFINITY.to_bits(), f32::INFINITY.to_bits()),
    };
    let (combined, identity) = match operator {
        Operator::Add => ("a + b", 0),
        Operator::Min => ("min(a, b)", highest),
        Operator::Max => ("max(a, b)", lowest),
    };
    // The identity goes through a variable because a constant may not be infinite.
    format!(
        "alias GpuScanValue = {name};
fn gpu_scan_combine(a: {name}, b: {name}) -> {name} {{ return {combined}; }}
fn gpu_scan_identity() -> {name} {{ var bits = {identity}u; return bitcast<{name}>(bits); }}
{}",
        shaders!("workgroup/sums")
    )
}

/// `gpu_scan_load` for `input`.
pub(crate) fn load(input: &Binding) -> &'static str {
    if input.holds_whole_quads() {
        shaders!("io/load_quads")
    } else {
        shaders!("io/load_words")
    }
}
