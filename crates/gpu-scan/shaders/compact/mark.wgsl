// First pass of the ordered strategies: decide once for each item, keep the answers as bits, and count them.

@group(0) @binding(108) var<storage, read_write> compact_marks: CompactMarks;
@group(0) @binding(109) var<storage, read_write> compact_counts: array<u32>;

@compute @workgroup_size(GPU_SCAN_THREADS)
fn compact_mark(
    invocation: GpuScanInvocation,
    @builtin(workgroup_id) workgroup: vec3u,
    @builtin(num_workgroups) workgroups: vec3u,
) {
    let thread = gpu_scan_begin(invocation);
    let length = gpu_scan_length();
    let tiles = gpu_scan_tiles(length, COMPACT_TILE_ITEMS);
    let spans = compact_spans(tiles, workgroups.x);
    if workgroup.x == 0u && thread == 0u {
        compact_marks.tiles = tiles;
        compact_marks.counts = spans.count * COMPACT_BINS;
    }
    for (var span = workgroup.x; span < spans.count; span += workgroups.x) {
        var kept = 0u;
        let end = min((span + 1u) * spans.tiles_each, tiles);
        for (var tile = span * spans.tiles_each; tile < end; tile++) {
            let mask = compact_mask(thread, tile, length);
            compact_marks.masks[tile * GPU_SCAN_THREADS + thread] = mask;
            kept += countOneBits(mask);
        }
        let count = compact_scan_bin(thread, kept).total;
        if compact_leads_bin(thread) {
            compact_counts[compact_bin(thread) * spans.count + span] = count;
        }
    }
}
