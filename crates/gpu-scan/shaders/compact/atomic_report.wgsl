// For long inputs, a dispatch of its own: storage atomics are relaxed, so a tile that learns from one word
// that it is the last cannot trust the count in another.

@compute @workgroup_size(COMPACT_MAX_BINS)
fn compact_report_and_reset(@builtin(local_invocation_index) bin: u32) {
    if bin < COMPACT_BINS {
        compact_report(bin, atomicExchange(&compact_cursors[bin].next, 0u));
    }
}
