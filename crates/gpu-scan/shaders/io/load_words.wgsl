// For an input that ends partway through a vector.
@group(0) @binding(105) var<storage> gpu_scan_input: array<GpuScanValue>;

// Items past `last` come back as any value.
fn gpu_scan_load(quad: u32, last: u32) -> vec4<GpuScanValue> {
    let items = min(quad * 4u + vec4u(0u, 1u, 2u, 3u), vec4u(last));
    return vec4(gpu_scan_input[items.x], gpu_scan_input[items.y], gpu_scan_input[items.z], gpu_scan_input[items.w]);
}
