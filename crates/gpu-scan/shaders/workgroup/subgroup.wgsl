// Workgroup sum scan with subgroups of any width from 4 to 128.
// Lanes need not follow `local_invocation_index`, so threads are numbered by subgroup and lane instead.

struct GpuScanInvocation {
    @builtin(subgroup_id) subgroup: u32,
    @builtin(subgroup_invocation_id) lane: u32,
    @builtin(subgroup_size) width: u32,
}

const GPU_SCAN_MOST_SUBGROUPS = 64u;
// Subgroup totals read at a time: all of them, where subgroups are 32 wide.
const GPU_SCAN_STRIDE = 8u;

var<private> gpu_scan_width: u32;
var<private> gpu_scan_turn: u32;
var<workgroup> gpu_scan_subgroups: array<array<GpuScanValue, GPU_SCAN_MOST_SUBGROUPS>, 2>;

// This invocation's place, 0 to 255, in the order that the scan follows.
fn gpu_scan_begin(invocation: GpuScanInvocation) -> u32 {
    gpu_scan_width = invocation.width;
    // The remainder changes nothing, but it lets the compiler drop bounds checks.
    return (invocation.subgroup * invocation.width + invocation.lane) % GPU_SCAN_THREADS;
}

fn gpu_scan_add_subgroups(so_far: GpuScanSums, first: u32, own_subgroup: u32, subgroups: u32) -> GpuScanSums {
    var sums = so_far;
    for (var offset = 0u; offset < GPU_SCAN_STRIDE; offset++) { // unrolled
        let subgroup = first + offset;
        sums.before = select(sums.before, sums.total, subgroup == own_subgroup);
        sums.total += select(GpuScanValue(), gpu_scan_subgroups[gpu_scan_turn][subgroup], subgroup < subgroups);
    }
    return sums;
}

fn gpu_scan_exclusive(thread: u32, value: GpuScanValue) -> GpuScanSums {
    let shift = firstTrailingBit(gpu_scan_width);
    let own_subgroup = thread >> shift;
    let lane = thread & (gpu_scan_width - 1u);
    let within = subgroupExclusiveAdd(value);
    // Calls use the two arrays in turn, so one never overwrites what the last may still be reading.
    gpu_scan_turn ^= 1u;
    if lane == gpu_scan_width - 1u {
        gpu_scan_subgroups[gpu_scan_turn][own_subgroup] = within + value;
    }
    workgroupBarrier();
    let subgroups = GPU_SCAN_THREADS >> shift;
    // The first stride stands outside the loop, which wide subgroups then never enter.
    var sums = gpu_scan_add_subgroups(GpuScanSums(), 0u, own_subgroup, subgroups);
    for (var first = GPU_SCAN_STRIDE; first < subgroups; first += GPU_SCAN_STRIDE) {
        sums = gpu_scan_add_subgroups(sums, first, own_subgroup, subgroups);
    }
    sums.before += within;
    return sums;
}
