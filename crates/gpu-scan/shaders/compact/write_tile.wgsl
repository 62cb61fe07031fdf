// Writes a tile's survivors. Neighbouring threads take neighbouring items, so reads and writes both coalesce
// with no staging: an item's slot is its mask's first slot plus the set bits below its own.

// Words or vectors in one output item.
override COMPACT_ITEM_PARTS: u32;
// Reads that a thread has in flight before it writes.
const COMPACT_BATCH = 4u;
const COMPACT_NOWHERE = 0xffffffffu;

@group(0) @binding(106) var<storage, read_write> compact_output: array<CompactPart>;

var<workgroup> compact_bin_starts: array<u32, COMPACT_MAX_BINS + 1u>;
// Each thread's mask, and the slot of its first survivor.
var<workgroup> compact_runs: array<vec2u, GPU_SCAN_THREADS>;

// The survivors before this thread's mask, and in the whole tile, counting only its own bin.
fn compact_rank(thread: u32, mask: u32) -> GpuScanSums {
    let sums = gpu_scan_exclusive(thread, countOneBits(mask));
    if COMPACT_BINS == 1u {
        return sums;
    }
    let bin = compact_bin(thread);
    if thread % COMPACT_BIN_THREADS == 0u {
        compact_bin_starts[bin] = sums.before;
    }
    if thread == 0u {
        compact_bin_starts[GPU_SCAN_THREADS / COMPACT_BIN_THREADS] = sums.total;
    }
    workgroupBarrier();
    let start = compact_bin_starts[bin];
    return GpuScanSums(sums.before - start, compact_bin_starts[bin + 1u] - start);
}

// Where a part of the tile goes in the output.
fn compact_destination(part: u32) -> u32 {
    let item = part / COMPACT_ITEM_PARTS;
    let bit = 1u << (item % 32u);
    var destination = COMPACT_NOWHERE;
    for (var bin = 0u; bin < COMPACT_BINS; bin++) {
        let run = compact_runs[bin * COMPACT_BIN_THREADS + item / 32u];
        let slot = run.y + countOneBits(run.x & (bit - 1u));
        if (run.x & bit) != 0u && slot < compact_settings.bin_capacity {
            let place = bin * compact_settings.bin_capacity + slot;
            destination = place * COMPACT_ITEM_PARTS + part % COMPACT_ITEM_PARTS;
        }
    }
    return destination;
}

fn compact_write_tile(thread: u32, tile: u32, mask: u32, first_slot: u32) {
    compact_runs[thread] = vec2u(mask, first_slot);
    workgroupBarrier();
    let parts = COMPACT_TILE_ITEMS * COMPACT_ITEM_PARTS;
    for (var first = 0u; first < parts; first += COMPACT_BATCH * GPU_SCAN_THREADS) {
        var destinations: array<u32, COMPACT_BATCH>;
        var values: array<CompactPart, COMPACT_BATCH>;
        for (var row = 0u; row < COMPACT_BATCH; row++) {
            let part = first + row * GPU_SCAN_THREADS + thread;
            destinations[row] = compact_destination(part);
            if destinations[row] != COMPACT_NOWHERE {
                values[row] = compact_fetch(tile * parts + part);
            }
        }
        for (var row = 0u; row < COMPACT_BATCH; row++) {
            if destinations[row] != COMPACT_NOWHERE {
                compact_output[destinations[row]] = values[row];
            }
        }
    }
}
