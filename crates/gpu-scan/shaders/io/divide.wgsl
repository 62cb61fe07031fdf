fn gpu_scan_divide_up(count: u32, divisor: u32) -> u32 {
    return count / divisor + u32(count % divisor != 0u);
}

// An empty input still has one tile, whose workgroup writes the count or the total.
fn gpu_scan_tiles(length: u32, tile_items: u32) -> u32 {
    return max(gpu_scan_divide_up(length, tile_items), 1u);
}
