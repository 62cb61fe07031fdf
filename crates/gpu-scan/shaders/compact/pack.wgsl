// Flags to masks. Neighbouring threads read neighbouring vectors, which leaves each with one nibble of
// eight different masks; a transpose through workgroup memory then gives each one whole mask.

const COMPACT_NIBBLES = 8u;
// 32 masks and a skew that keeps both the writes and the reads on separate memory banks.
const COMPACT_NIBBLE_PITCH = 36u;
override COMPACT_THREAD_QUADS = COMPACT_BIN_THREADS / 32u;

var<workgroup> compact_nibbles: array<u32, COMPACT_NIBBLES * COMPACT_NIBBLE_PITCH>;

fn compact_read_nibbles(thread: u32, tile: u32, length: u32) -> u32 {
    var nibbles = 0u;
    for (var row = 0u; row < COMPACT_NIBBLES; row++) { // unrolled
        if row < COMPACT_THREAD_QUADS {
            let flags = compact_flags((tile * COMPACT_THREAD_QUADS + row) * GPU_SCAN_THREADS + thread, length);
            let bins = min(flags - 1u, vec4u(COMPACT_BINS - 1u));
            let places = (bins * COMPACT_THREAD_QUADS + row) * 4u + vec4u(0u, 1u, 2u, 3u);
            let bits = min(flags, vec4u(1u)) << places;
            nibbles |= bits.x | bits.y | bits.z | bits.w;
        }
    }
    return nibbles;
}

fn compact_mask(thread: u32, tile: u32, length: u32) -> u32 {
    let nibbles = compact_read_nibbles(thread, tile, length);
    workgroupBarrier();
    compact_nibbles[thread % COMPACT_NIBBLES * COMPACT_NIBBLE_PITCH + thread / COMPACT_NIBBLES] = nibbles;
    workgroupBarrier();
    var mask = 0u;
    for (var nibble = 0u; nibble < COMPACT_NIBBLES; nibble++) { // unrolled
        let theirs = compact_nibbles[nibble * COMPACT_NIBBLE_PITCH + thread % 32u];
        mask |= ((theirs >> (thread / 32u * 4u)) & 0xfu) << (nibble * 4u);
    }
    return mask & compact_live_bits(thread, tile, length);
}
