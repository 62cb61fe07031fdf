var<workgroup> gpu_scan_reserved: u32;

// The first of `count` consecutive slots for this thread, at one `gpu_scan_reserve` a workgroup.
fn gpu_scan_append(thread: u32, count: u32) -> u32 {
    let sums = gpu_scan_exclusive(thread, count);
    if thread == 0u && sums.total != 0u {
        gpu_scan_reserved = gpu_scan_reserve(sums.total);
    }
    workgroupBarrier();
    return gpu_scan_reserved + sums.before;
}
