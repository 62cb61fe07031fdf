// The lists that strips are sorted into. Mirrors `bins.rs`.

// The compute rasteriser gives a short strip one thread, and shares a long one's rows among several.
const GRASS_SHORT_BIN = 0u;
const GRASS_LONG_BIN = 1u;
const GRASS_BINS = 8u;

// The rest are drawn by the hardware, with 1, 2, 4, 6, 9 and 13 segments.
fn grass_hardware_bin(segments: u32) -> u32 {
    return 2u + u32(segments > 1u) + dot(vec4u(vec4u(segments) > vec4u(2u, 4u, 6u, 9u)), vec4u(1u));
}
