// The lists that strips are sorted into. Mirrors `bins.rs`.

// The compute rasteriser gives a short strip one thread, and shares a long one's rows among several.
const GRASS_SHORT_BIN = 0u;
const GRASS_LONG_BIN = 1u;
// The rest are drawn by the hardware, with these many segments.
const GRASS_FIRST_HARDWARE_BIN = 2u;
const GRASS_BIN_SEGMENTS = vec4u(1u, 2u, 4u, 7u);
const GRASS_BINS = 7u;
