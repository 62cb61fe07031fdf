// Blelloch's scan over a hierarchy of tiles: level 0 is the input, and each level above holds the totals of
// the tiles below. `sweep_up` makes a level's totals; `sweep_down` scans a level, given the one above.

override LEVEL: u32;
// The top level is one tile, with nothing before it.
override TOP: bool;

// What comes before each of this level's tiles.
@group(0) @binding(109) var<storage> carries: array<GpuScanValue>;

fn level_length() -> u32 {
    var length = gpu_scan_length();
    for (var level = 0u; level < LEVEL; level++) {
        length = gpu_scan_tiles(length, TILE_ITEMS);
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
        let sum = scan_tile(thread, tile, length);
        workgroupBarrier();
        var carry = gpu_scan_identity();
        if !TOP {
            carry = carries[tile];
        } else if thread == 0u {
            store_total(sum);
        }
        store_tile(thread, tile, length, carry);
    }
}
