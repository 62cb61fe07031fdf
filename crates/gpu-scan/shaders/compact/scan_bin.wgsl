var<workgroup> compact_bin_starts: array<u32, COMPACT_MAX_BINS + 1u>;

// A workgroup scan that starts afresh with each bin's threads.
fn compact_scan_bin(thread: u32, value: u32) -> GpuScanSums {
    let sums = gpu_scan_exclusive(thread, value);
    if COMPACT_BINS == 1u {
        return sums;
    }
    let bin = compact_bin(thread);
    if thread % COMPACT_BIN_THREADS == 0u {
        compact_bin_starts[bin] = sums.before;
    }
    if thread == 0u {
        compact_bin_starts[GPU_SCAN_THREADS / COMPACT_BIN_THREADS] = sums.total;
    }
    workgroupBarrier();
    let start = compact_bin_starts[bin];
    return GpuScanSums(sums.before - start, compact_bin_starts[bin + 1u] - start);
}
