// Carries between tiles within one dispatch, by "decoupled fallback" (Smith, Levien and Owens, SPAA 2025).
// A tile posts its total, looks back over earlier tiles for its carry, then posts its running total.
// If an earlier tile has posted nothing after a bounded wait, the workgroup sums that tile itself,
// so none depends on another's progress. The kernel that uses this defines `sum_share_of_tile`.

// For tests: odd tiles post nothing, as if their workgroups had stalled.
override STALL_ODD_TILES: bool;

// Earlier tiles read at once, one a thread.
const WINDOW = 32u;
const PATIENCE = 64u;

const NOTHING = 0u;
const OWN_TOTAL = 1u;
const RUNNING_TOTAL = 2u;

struct Board {
    // Twice the number of tiles handed out, plus the side in use.
    tickets: atomic<u32>,
    tiles_posted: array<u32, 2>,
    // By tile and side. Storage atomics are relaxed, so each half of a value shares a word with its status.
    @align(128) posts: array<array<array<atomic<u32>, 2>, 2>>,
}

struct Post {
    status: u32,
    value: GpuScanValue,
}

@group(0) @binding(109) var<storage, read_write> board: Board;

var<private> side: u32;
var<workgroup> ticket: u32;
var<workgroup> carry: atomic<GpuScanValue>;
// Twice the distance to the nearest tile that ends the window, plus 1 if it has posted nothing.
var<workgroup> nearest_stop: atomic<u32>;
var<workgroup> agreed_stop: u32;

fn post(tile: u32, status: u32, value: GpuScanValue) {
    if STALL_ODD_TILES && tile % 2u == 1u {
        return;
    }
    let bits = bitcast<u32>(value);
    atomicStore(&board.posts[tile][side][0], (status << 16u) | (bits & 0xffffu));
    atomicStore(&board.posts[tile][side][1], (status << 16u) | (bits >> 16u));
}

fn await_post(tile: u32) -> Post {
    for (var poll = 0u; poll < PATIENCE; poll++) {
        let low = atomicLoad(&board.posts[tile][side][0]);
        let high = atomicLoad(&board.posts[tile][side][1]);
        let status = low >> 16u;
        if status != NOTHING && status == high >> 16u {
            return Post(status, bitcast<GpuScanValue>((high << 16u) | (low & 0xffffu)));
        }
    }
    return Post(NOTHING, gpu_scan_identity());
}

// Combines them into `carry`.
fn gather_earlier_tiles(thread: u32, tile: u32, length: u32) {
    var remaining = tile;
    while remaining > 0u {
        let window = min(remaining, WINDOW);
        var seen = Post(NOTHING, gpu_scan_identity());
        if thread < window {
            seen = await_post(remaining - 1u - thread);
            if seen.status != OWN_TOTAL {
                atomicMin(&nearest_stop, thread * 2u + u32(seen.status == NOTHING));
            }
        }
        workgroupBarrier();
        if thread == 0u {
            agreed_stop = atomicExchange(&nearest_stop, WINDOW * 2u);
        }
        let stop = workgroupUniformLoad(&agreed_stop);
        let used = min(stop / 2u + 1u, window);
        if thread < used {
            gather(seen.value);
        }
        remaining -= used;
        if stop % 2u == 1u {
            gather(sum_share_of_tile(thread, remaining, length));
        } else if stop < WINDOW * 2u {
            break;
        }
    }
    workgroupBarrier();
}

// Runs use the board's two sides in turn, and each wipes the other side, so no dispatch is spent on clearing.
fn wipe_other_side(tile: u32) {
    atomicStore(&board.posts[tile][1u - side][0], NOTHING);
    atomicStore(&board.posts[tile][1u - side][1], NOTHING);
}

// The last tile's workgroup must call this: every ticket has been drawn by now.
fn prepare_next_run(thread: u32, tiles: u32) {
    for (var tile = tiles + thread; tile < board.tiles_posted[1u - side]; tile += GPU_SCAN_THREADS) {
        wipe_other_side(tile);
    }
    if thread == 0u {
        board.tiles_posted[side] = tiles;
        atomicStore(&board.tickets, 1u - side);
    }
}

// The next tile for this workgroup. Tiles go out in the order that workgroups ask, so an earlier one is nearly
// always under way. A barrier must come between this and `look_back`.
fn draw_tile(thread: u32) -> u32 {
    if thread == 0u {
        ticket = atomicAdd(&board.tickets, 2u);
    }
    let drawn = workgroupUniformLoad(&ticket);
    side = drawn % 2u;
    if thread == 0u {
        atomicStore(&carry, gpu_scan_identity());
        atomicStore(&nearest_stop, WINDOW * 2u);
    }
    return drawn / 2u;
}

// Everything before `tile`, whose own total is `sum`.
fn look_back(thread: u32, tile: u32, length: u32, sum: GpuScanValue) -> GpuScanValue {
    if thread == 0u {
        post(tile, OWN_TOTAL, sum);
    }
    gather_earlier_tiles(thread, tile, length);
    let before = atomicLoad(&carry);
    if thread == 0u {
        post(tile, RUNNING_TOTAL, gpu_scan_combine(before, sum));
        wipe_other_side(tile);
    }
    return before;
}
