// Workgroup scan by Blelloch's tree ("Prefix Sums and Their Applications", 1990).
// The order of operations is fixed, so floating-point sums repeat to the bit.

const GPU_SCAN_BANKS = 32u;

var<workgroup> gpu_scan_tree: array<GpuScanValue, GPU_SCAN_THREADS + GPU_SCAN_THREADS / GPU_SCAN_BANKS>;
var<workgroup> gpu_scan_root: GpuScanValue;

// Padded, or the tree's power-of-two strides would meet on one memory bank.
fn gpu_scan_node(index: u32) -> u32 {
    return index + index / GPU_SCAN_BANKS;
}

// The left and right child of a thread's node, on the level where they are `stride` apart.
fn gpu_scan_children(thread: u32, stride: u32) -> vec2u {
    let right = (thread + 1u) * 2u * stride - 1u;
    return vec2u(gpu_scan_node(right - stride), gpu_scan_node(right));
}

fn gpu_scan_up_sweep(thread: u32) {
    for (var stride = 1u; stride < GPU_SCAN_THREADS; stride *= 2u) {
        workgroupBarrier();
        if thread * 2u * stride < GPU_SCAN_THREADS {
            let pair = gpu_scan_children(thread, stride);
            gpu_scan_tree[pair.y] = gpu_scan_combine(gpu_scan_tree[pair.x], gpu_scan_tree[pair.y]);
        }
    }
}

fn gpu_scan_down_sweep(thread: u32) {
    for (var stride = GPU_SCAN_THREADS / 2u; stride > 0u; stride /= 2u) {
        if thread * 2u * stride < GPU_SCAN_THREADS {
            let pair = gpu_scan_children(thread, stride);
            let left = gpu_scan_tree[pair.x];
            let before = gpu_scan_tree[pair.y];
            gpu_scan_tree[pair.x] = before;
            gpu_scan_tree[pair.y] = gpu_scan_combine(before, left);
        }
        workgroupBarrier();
    }
}

fn gpu_scan_exclusive(thread: u32, value: GpuScanValue) -> GpuScanSums {
    gpu_scan_tree[gpu_scan_node(thread)] = value;
    gpu_scan_up_sweep(thread);
    // Thread 0 alone works on the top level of both sweeps, so no barrier is needed here.
    if thread == 0u {
        let root = gpu_scan_node(GPU_SCAN_THREADS - 1u);
        gpu_scan_root = gpu_scan_tree[root];
        gpu_scan_tree[root] = gpu_scan_identity();
    }
    gpu_scan_down_sweep(thread);
    return GpuScanSums(gpu_scan_tree[gpu_scan_node(thread)], gpu_scan_root);
}
