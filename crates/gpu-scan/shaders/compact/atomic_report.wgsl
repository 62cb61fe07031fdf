// For long inputs, a dispatch of its own: storage atomics are relaxed, so a tile that learns from one word
// that it is the last cannot trust the count in another.

@group(0) @binding(109) var<storage, read_write> compact_cursors: array<u32, COMPACT_MAX_BINS>;

@compute @workgroup_size(COMPACT_MAX_BINS)
fn compact_report_and_reset(@builtin(local_invocation_index) bin: u32) {
    if bin < COMPACT_BINS {
        compact_report(bin, compact_cursors[bin]);
        compact_cursors[bin] = 0u;
    }
}
