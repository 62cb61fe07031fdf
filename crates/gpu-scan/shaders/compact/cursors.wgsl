// Far apart, since atomics on one cache line wait for each other.
struct CompactCursor {
    @size(512) next: atomic<u32>,
}

@group(0) @binding(109) var<storage, read_write> compact_cursors: array<CompactCursor, COMPACT_MAX_BINS>;
