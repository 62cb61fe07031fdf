// Last pass of the ordered strategies: find where a span starts in each bin, then write its tiles in turn.

@group(0) @binding(108) var<storage> compact_marks: CompactMarks;
// Bin by bin, a count for each span. Blelloch has turned them into an inclusive scan by now.
@group(0) @binding(109) var<storage> compact_counts: array<u32>;

const COMPACT_COUNTS_AT_ONCE = 8u;

fn compact_span_start(thread: u32, span: u32, spans: u32) -> u32 {
    let first = min(compact_bin(thread), COMPACT_BINS - 1u) * spans;
    if COMPACT_COUNT_EVERY_TILE {
        return compact_scanned_before(first + span) - compact_scanned_before(first);
    }
    // Every workgroup adds up the counts before its own, which is quicker than a dispatch to scan them.
    var sum = 0u;
    for (var done = 0u; done < span; done += COMPACT_COUNTS_AT_ONCE * COMPACT_BIN_THREADS) {
        for (var row = 0u; row < COMPACT_COUNTS_AT_ONCE; row++) { // unrolled
            let earlier = done + row * COMPACT_BIN_THREADS + thread % COMPACT_BIN_THREADS;
            sum += select(0u, compact_counts[first + min(earlier, span)], earlier < span);
        }
    }
    return compact_scan_bin(thread, sum).total;
}

fn compact_scanned_before(entry: u32) -> u32 {
    return select(compact_counts[max(entry, 1u) - 1u], 0u, entry == 0u);
}

@compute @workgroup_size(GPU_SCAN_THREADS)
fn compact_scatter(
    invocation: GpuScanInvocation,
    @builtin(workgroup_id) workgroup: vec3u,
    @builtin(num_workgroups) workgroups: vec3u,
) {
    let thread = gpu_scan_begin(invocation);
    let tiles = compact_marks.tiles;
    let spans = compact_spans(tiles, workgroups.x);
    compact_begin_writing(thread);
    for (var span = workgroup.x; span < spans.count; span += workgroups.x) {
        let first = span * spans.tiles_each;
        let end = min(first + spans.tiles_each, tiles);
        // Each mask is fetched a step early, so that nothing waits for it.
        var next_mask = compact_marks.masks[first * GPU_SCAN_THREADS + thread];
        var cursor = compact_span_start(thread, span, spans.count);
        for (var tile = first; tile < end; tile++) {
            let mask = next_mask;
            next_mask = compact_marks.masks[min(tile + 1u, end - 1u) * GPU_SCAN_THREADS + thread];
            let ranks = compact_scan_bin(thread, countOneBits(mask));
            compact_write_tile(thread, tile, mask, cursor + ranks.before, CompactShare(workgroup.y, workgroups.y));
            cursor += ranks.total;
        }
        if end == tiles && workgroup.y == 0u && compact_leads_bin(thread) {
            compact_report(compact_bin(thread), cursor);
        }
    }
}
