fn compact_fetch(item: u32) -> u32 {
    return item;
}
