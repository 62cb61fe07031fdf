fn compact_flags(quad: u32, length: u32) -> vec4u {
    return gpu_scan_load(quad, max(length, 1u) - 1u);
}
