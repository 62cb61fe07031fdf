struct GpuScanInvocation {
    @builtin(local_invocation_index) index: u32,
}

// This invocation's place, 0 to 255, in the order that the scan follows.
fn gpu_scan_begin(invocation: GpuScanInvocation) -> u32 {
    return invocation.index;
}
