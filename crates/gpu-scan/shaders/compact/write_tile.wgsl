// Writes a tile's survivors, in one of two ways.
// Sparse: each thread walks the few set bits of its own mask.
// Dense: neighbouring threads take neighbouring bits, so reads and writes both coalesce with no staging.
// A bit's slot is its mask's first slot plus the set bits below it.

// Words or vectors in one output item.
override COMPACT_ITEM_PARTS: u32;
// A mask with more bits than this makes its tile dense.
override COMPACT_SPARSE_BITS: u32;

// The most parts that a sparse write copies. Larger items set the bits above to 0.
const COMPACT_SPARSE_PARTS = 4u;

// Reads that a thread has in flight before it writes.
const COMPACT_BATCH_ROWS = 8u;
const COMPACT_BATCH_PARTS = COMPACT_BATCH_ROWS * GPU_SCAN_THREADS;
override COMPACT_BATCHES = 32u / COMPACT_BATCH_ROWS * COMPACT_ITEM_PARTS;

@group(0) @binding(106) var<storage, read_write> compact_output: array<CompactPart>;

// Each thread's mask, and where its first survivor goes.
var<workgroup> compact_runs: array<vec2u, GPU_SCAN_THREADS>;
// The last tile that was found to be dense.
var<workgroup> compact_dense_tile: atomic<u32>;

// Workgroups that share a tile each write every `count`th batch of it.
struct CompactShare {
    index: u32,
    count: u32,
}

// Before the workgroup's first tile, with a barrier between.
fn compact_begin_writing(thread: u32) {
    if thread == 0u {
        atomicStore(&compact_dense_tile, 0xffffffffu);
    }
}

// Drops the highest bits that would not fit in the bin.
fn compact_fit(mask: u32, first_slot: u32) -> u32 {
    let room = compact_settings.bin_capacity - min(first_slot, compact_settings.bin_capacity);
    var fitted = mask;
    if room == 0u {
        fitted = 0u;
    }
    while countOneBits(fitted) > room {
        fitted ^= 1u << firstLeadingBit(fitted);
    }
    return fitted;
}

fn compact_write_sparse(thread: u32, tile: u32, mask: u32, first_place: u32) {
    let first_item = compact_first_item(thread, tile);
    var place = first_place;
    for (var bits = mask; bits != 0u; bits &= bits - 1u) {
        let item = first_item + firstTrailingBit(bits);
        for (var part = 0u; part < COMPACT_SPARSE_PARTS; part++) { // unrolled
            if part < COMPACT_ITEM_PARTS {
                compact_output[place * COMPACT_ITEM_PARTS + part] = compact_fetch(item * COMPACT_ITEM_PARTS + part);
            }
        }
        place++;
    }
}

fn compact_write_batch(thread: u32, tile: u32, batch: u32) {
    let tile_parts = COMPACT_TILE_ITEMS * COMPACT_ITEM_PARTS;
    // The remainders change nothing, but they let the compiler drop its bounds checks.
    let first = batch % COMPACT_BATCHES * COMPACT_BATCH_PARTS + thread % GPU_SCAN_THREADS;
    var kept: array<bool, COMPACT_BATCH_ROWS>;
    var destinations: array<u32, COMPACT_BATCH_ROWS>;
    var values: array<CompactPart, COMPACT_BATCH_ROWS>;
    for (var row = 0u; row < COMPACT_BATCH_ROWS; row++) { // unrolled
        let part = first + row * GPU_SCAN_THREADS;
        let position = part / COMPACT_ITEM_PARTS;
        let run = compact_runs[position / 32u];
        let bit = 1u << (position % 32u);
        let place = run.y + countOneBits(run.x & (bit - 1u));
        kept[row] = (run.x & bit) != 0u;
        destinations[row] = place * COMPACT_ITEM_PARTS + part % COMPACT_ITEM_PARTS;
        if kept[row] {
            values[row] = compact_fetch(tile * tile_parts + part % tile_parts);
        }
    }
    for (var row = 0u; row < COMPACT_BATCH_ROWS; row++) { // unrolled
        if kept[row] {
            compact_output[destinations[row]] = values[row];
        }
    }
}

// `first_slot` counts from the start of this thread's bin.
fn compact_write_tile(thread: u32, tile: u32, kept: u32, first_slot: u32, share: CompactShare) {
    let mask = compact_fit(kept, first_slot);
    let first_place = compact_bin(thread) * compact_settings.bin_capacity + first_slot;
    if COMPACT_SPARSE_BITS < 32u {
        compact_runs[thread] = vec2u(mask, first_place);
        if countOneBits(mask) > COMPACT_SPARSE_BITS {
            atomicStore(&compact_dense_tile, tile);
        }
        workgroupBarrier();
        if atomicLoad(&compact_dense_tile) == tile {
            for (var batch = share.index; batch < COMPACT_BATCHES; batch += share.count) {
                compact_write_batch(thread, tile, batch);
            }
            return;
        }
    }
    if share.index == 0u {
        compact_write_sparse(thread, tile, mask, first_place);
    }
}
