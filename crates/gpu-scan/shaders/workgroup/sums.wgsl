const GPU_SCAN_THREADS = 256u;

struct GpuScanSums {
    // Of the threads before this one.
    before: GpuScanValue,
    // Of the whole workgroup.
    total: GpuScanValue,
}
