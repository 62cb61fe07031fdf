@group(0) @binding(105) var<storage> compact_bits: array<u32>;

fn compact_mask(thread: u32, tile: u32, length: u32) -> u32 {
    let word = min(tile * GPU_SCAN_THREADS + thread, arrayLength(&compact_bits) - 1u);
    return compact_bits[word] & compact_live_bits(thread, tile, length);
}
