// A short input leaves a cursor's top bits free to count the tiles that have claimed. The last tile then
// learns from that one word both that it is last and what the total is, which saves a dispatch.

override COMPACT_CURSOR_BITS: u32;

fn compact_claim(bin: u32, count: u32, tiles: u32) -> u32 {
    let one_tile = 1u << COMPACT_CURSOR_BITS;
    let before = atomicAdd(&compact_cursors[bin].next, one_tile + count);
    let first_slot = before & (one_tile - 1u);
    if (before >> COMPACT_CURSOR_BITS) == tiles - 1u {
        compact_report(bin, first_slot + count);
        atomicStore(&compact_cursors[bin].next, 0u);
    }
    return first_slot;
}
