fn gpu_scan_stored_length() -> u32 {
    return 0xffffffffu;
}
