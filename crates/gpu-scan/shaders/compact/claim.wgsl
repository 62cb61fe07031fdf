fn compact_claim(bin: u32, count: u32, tiles: u32) -> u32 {
    if count == 0u {
        return 0u;
    }
    return atomicAdd(&compact_cursors[bin].next, count);
}
