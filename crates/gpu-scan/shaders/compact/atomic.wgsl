// Unordered compaction in one pass: each tile claims its room in a bin with one atomic.

var<workgroup> compact_claims: array<u32, COMPACT_MAX_BINS>;

@compute @workgroup_size(GPU_SCAN_THREADS)
fn compact_append(
    invocation: GpuScanInvocation,
    @builtin(workgroup_id) workgroup: vec3u,
    @builtin(num_workgroups) workgroups: vec3u,
) {
    let thread = gpu_scan_begin(invocation);
    let bin = compact_bin(thread);
    let length = gpu_scan_length();
    let tiles = gpu_scan_tiles(length, COMPACT_TILE_ITEMS);
    compact_begin_writing(thread);
    for (var tile = workgroup.x; tile < tiles; tile += workgroups.x) {
        let mask = compact_mask(thread, tile, length);
        let ranks = compact_scan_bin(thread, countOneBits(mask));
        if compact_leads_bin(thread) {
            compact_claims[bin] = compact_claim(bin, ranks.total, tiles);
        }
        workgroupBarrier();
        compact_write_tile(thread, tile, mask, compact_claims[bin] + ranks.before, CompactShare(0u, 1u));
    }
}
