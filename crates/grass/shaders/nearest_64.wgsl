// With 64-bit atomics, one pass keeps the nearest hit.

@group(0) @binding(20) var<storage, read_write> visibility: array<atomic<u64>>;

fn keep_nearest(sample: u32, words: vec2u) {
    atomicMax(&visibility[sample], (u64(words.y) << 32u) | u64(words.x));
}
