@group(0) @binding(105) var<storage> compact_bits: array<u32>;

fn compact_mask(thread: u32, tile: u32, length: u32) -> u32 {
    let word = tile * GPU_SCAN_THREADS + thread;
    if word * 32u >= length {
        return 0u;
    }
    return extractBits(compact_bits[word], 0u, min(length - word * 32u, 32u));
}
