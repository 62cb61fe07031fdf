// A tile is 256 masks of 32 bits, one mask a thread. The bins share the threads equally, so a tile covers
// 8,192 items with one bin and 1,024 with eight, and one workgroup scan serves them all.

override COMPACT_BINS: u32;
override COMPACT_BIN_THREADS: u32;
override COMPACT_TILE_ITEMS = COMPACT_BIN_THREADS * 32u;

const COMPACT_MAX_BINS = 8u;

struct CompactArguments {
    // The first four words of the indirect arguments; a fifth is always 0.
    words: vec4u,
    // Which of them takes `count * multiplier / divisor`, rounded up.
    counted_word: u32,
    multiplier: u32,
    divisor: u32,
    // Dispatches only: the most workgroups on one axis.
    fold: u32,
}

struct CompactSettings {
    arguments: array<CompactArguments, COMPACT_MAX_BINS>,
    bin_capacity: u32,
}

// What `mark` leaves for `scatter`.
struct CompactMarks {
    tiles: u32,
    // Entries in the array of counts: bins times spans.
    counts: u32,
    @align(128) masks: array<u32>,
}

@group(0) @binding(107) var<uniform> compact_settings: CompactSettings;

fn compact_bin(thread: u32) -> u32 {
    return thread / COMPACT_BIN_THREADS;
}

// One thread of each bin speaks for it.
fn compact_leads_bin(thread: u32) -> bool {
    return thread % COMPACT_BIN_THREADS == 0u && compact_bin(thread) < COMPACT_BINS;
}

// The first item that this thread's mask stands for.
fn compact_first_item(thread: u32, tile: u32) -> u32 {
    return tile * COMPACT_TILE_ITEMS + thread % COMPACT_BIN_THREADS * 32u;
}

// The bits of this thread's mask that come before the end.
fn compact_live_bits(thread: u32, tile: u32, length: u32) -> u32 {
    let live = length - min(compact_first_item(thread, tile), length);
    return select(0xffffffffu, (1u << live) - 1u, live < 32u);
}
