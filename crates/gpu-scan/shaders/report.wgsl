struct GpuScanReport {
    arguments: array<u32, 5>,
    // Items in the bin's region of the output.
    count: u32,
    // Items that were kept, whether or not they fitted.
    kept: u32,
    // 1 if some did not fit, otherwise 0.
    overflow: u32,
}
