// Ordered compaction into one bin, in one pass: a tile looks back at earlier ones to learn where it starts.

fn sum_share_of_tile(thread: u32, tile: u32, length: u32) -> u32 {
    return countOneBits(compact_mask(thread, tile, length));
}

@compute @workgroup_size(GPU_SCAN_THREADS)
fn compact_in_one_pass(
    invocation: GpuScanInvocation,
    @builtin(workgroup_id) workgroup: vec3u,
    @builtin(num_workgroups) workgroups: vec3u,
) {
    let thread = gpu_scan_begin(invocation);
    let length = gpu_scan_length();
    let tiles = gpu_scan_tiles(length, COMPACT_TILE_ITEMS);
    compact_begin_writing(thread);
    for (var turn = workgroup.x; turn < tiles; turn += workgroups.x) {
        let tile = draw_tile(thread);
        let mask = compact_mask(thread, tile, length);
        let ranks = gpu_scan_exclusive(thread, countOneBits(mask));
        let start = look_back(thread, tile, length, ranks.total);
        if tile == tiles - 1u {
            prepare_next_run(thread, tiles);
            if thread == 0u {
                compact_report(0u, start + ranks.total);
            }
        }
        compact_write_tile(thread, tile, mask, start + ranks.before, CompactShare(0u, 1u));
    }
}
