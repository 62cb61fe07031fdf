// Blelloch's scan over a hierarchy of tiles: level 0 is the input, and each level above holds the totals of
// the tiles below. `sweep_up` makes a level's totals; `sweep_down` scans a level, given the one above.

override LEVEL: u32;
// Items in a tile of the levels below this one.
const FULL_TILE_ITEMS = 8192u;

// What comes before each of this level's tiles.
@group(0) @binding(109) var<storage> carries: array<GpuScanValue>;

fn level_length() -> u32 {
    var length = gpu_scan_length();
    for (var level = 0u; level < LEVEL; level++) {
        length = gpu_scan_tiles(length, FULL_TILE_ITEMS);
    }
    return length;
}

@compute @workgroup_size(GPU_SCAN_THREADS)
fn sweep_up(
    @builtin(local_invocation_index) thread: u32,
    @builtin(workgroup_id) workgroup: vec3u,
    @builtin(num_workgroups) workgroups: vec3u,
) {
    let length = level_length();
    for (var tile = workgroup.x; tile < gpu_scan_tiles(length, TILE_ITEMS); tile += workgroups.x) {
        let sum = gpu_scan_exclusive(thread, sum_share_of_tile(thread, tile, length)).total;
        if thread == 0u {
            store_item(tile, sum);
        }
    }
}

@compute @workgroup_size(GPU_SCAN_THREADS)
fn sweep_down(
    @builtin(local_invocation_index) thread: u32,
    @builtin(workgroup_id) workgroup: vec3u,
    @builtin(num_workgroups) workgroups: vec3u,
) {
    let length = level_length();
    for (var tile = workgroup.x; tile < gpu_scan_tiles(length, TILE_ITEMS); tile += workgroups.x) {
        scan_tile(thread, tile, length);
        workgroupBarrier();
        store_tile(thread, tile, length, carries[tile]);
    }
}

// The top level is one tile, with nothing before it.
@compute @workgroup_size(GPU_SCAN_THREADS)
fn scan_top(invocation: GpuScanInvocation) {
    let thread = gpu_scan_begin(invocation);
    let length = level_length();
    let sum = scan_tile(thread, 0u, length);
    workgroupBarrier();
    store_tile(thread, 0u, length, gpu_scan_identity());
    if thread == 0u {
        store_total(sum);
    }
}
