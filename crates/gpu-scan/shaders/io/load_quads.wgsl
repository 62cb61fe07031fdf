@group(0) @binding(105) var<storage> gpu_scan_input: array<vec4<GpuScanValue>>;

// Items past `last` come back as any value.
fn gpu_scan_load(quad: u32, last: u32) -> vec4<GpuScanValue> {
    return gpu_scan_input[min(quad, last / 4u)];
}
