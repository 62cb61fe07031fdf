// Workgroup sum scan with subgroups of any width from 4 to 128.
// Lanes need not follow `local_invocation_index`, so threads are numbered by subgroup and lane instead.

struct GpuScanInvocation {
    @builtin(subgroup_id) subgroup: u32,
    @builtin(subgroup_invocation_id) lane: u32,
    @builtin(subgroup_size) width: u32,
}

const GPU_SCAN_NARROWEST = 4u;

var<private> gpu_scan_width: u32;
var<workgroup> gpu_scan_subgroups: array<GpuScanValue, GPU_SCAN_THREADS / GPU_SCAN_NARROWEST>;

// This invocation's place, 0 to 255, in the order that the scan follows.
fn gpu_scan_begin(invocation: GpuScanInvocation) -> u32 {
    gpu_scan_width = invocation.width;
    return invocation.subgroup * invocation.width + invocation.lane;
}

fn gpu_scan_exclusive(thread: u32, value: GpuScanValue) -> GpuScanSums {
    let shift = firstTrailingBit(gpu_scan_width);
    let own_subgroup = thread >> shift;
    let lane = thread & (gpu_scan_width - 1u);
    let within = subgroupExclusiveAdd(value);
    // The previous call may still be reading.
    workgroupBarrier();
    if lane == gpu_scan_width - 1u {
        gpu_scan_subgroups[own_subgroup] = within + value;
    }
    workgroupBarrier();
    var before = GpuScanValue();
    var total = GpuScanValue();
    for (var subgroup = lane; subgroup < (GPU_SCAN_THREADS >> shift); subgroup += gpu_scan_width) {
        let sum = gpu_scan_subgroups[subgroup];
        before += select(GpuScanValue(), sum, subgroup < own_subgroup);
        total += sum;
    }
    return GpuScanSums(subgroupAdd(before) + within, subgroupAdd(total));
}
