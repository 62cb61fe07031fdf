fn compact_flags(quad: u32, length: u32) -> vec4u {
    let flags = gpu_scan_load(quad, max(length, 1u) - 1u);
    return select(vec4u(), flags, quad * 4u + vec4u(0u, 1u, 2u, 3u) < vec4u(length));
}
