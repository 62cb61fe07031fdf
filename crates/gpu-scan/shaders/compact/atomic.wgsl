// Unordered compaction in one pass: each tile claims its room in a bin with one atomic.

@group(0) @binding(109) var<storage, read_write> compact_cursors: array<atomic<u32>, COMPACT_MAX_BINS>;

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
    for (var tile = workgroup.x; tile < tiles; tile += workgroups.x) {
        let mask = compact_mask(thread, tile, length);
        let ranks = compact_rank(thread, mask);
        if compact_leads_bin(thread) && ranks.total != 0u {
            compact_claims[bin] = atomicAdd(&compact_cursors[bin], ranks.total);
        }
        workgroupBarrier();
        compact_write_tile(thread, tile, mask, compact_claims[bin] + ranks.before);
    }
}
