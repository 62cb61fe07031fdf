// Integer scan that reads and writes each item once.

@compute @workgroup_size(GPU_SCAN_THREADS)
fn scan(
    invocation: GpuScanInvocation,
    @builtin(workgroup_id) workgroup: vec3u,
    @builtin(num_workgroups) workgroups: vec3u,
) {
    let thread = gpu_scan_begin(invocation);
    let length = gpu_scan_length();
    let tiles = gpu_scan_tiles(length, TILE_ITEMS);
    for (var turn = workgroup.x; turn < tiles; turn += workgroups.x) {
        let tile = draw_tile(thread);
        let sum = scan_tile(thread, tile, length);
        let before = look_back(thread, tile, length, sum);
        if tile == tiles - 1u && thread == 0u {
            store_total(gpu_scan_combine(before, sum));
        }
        store_tile(thread, tile, length, before);
        if tile == tiles - 1u {
            prepare_next_run(thread, tiles);
        }
    }
}
