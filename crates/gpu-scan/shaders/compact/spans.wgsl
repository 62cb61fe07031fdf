// A span is a run of tiles with one count for each bin.

// Blelloch counts every tile. Otherwise a workgroup has one span, so the counts are few at any length.
override COMPACT_COUNT_EVERY_TILE: bool;

struct CompactSpans {
    count: u32,
    tiles_each: u32,
}

fn compact_spans(tiles: u32, workgroups: u32) -> CompactSpans {
    let tiles_each = select(gpu_scan_divide_up(tiles, workgroups), 1u, COMPACT_COUNT_EVERY_TILE);
    return CompactSpans(gpu_scan_divide_up(tiles, tiles_each), tiles_each);
}
