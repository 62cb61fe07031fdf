@group(0) @binding(110) var<storage, read_write> compact_reports: array<GpuScanReport>;

fn compact_report(bin: u32, kept: u32) {
    let count = min(kept, compact_settings.bin_capacity);
    let arguments = compact_settings.arguments[bin];
    let counted = gpu_scan_divide_up(count * arguments.multiplier, arguments.divisor);
    var words = select(arguments.words, vec4u(counted), vec4u(0u, 1u, 2u, 3u) == vec4u(arguments.counted_word));
    // wgpu silently drops a dispatch that is too wide, so it continues along y.
    if arguments.fold != 0u && counted > arguments.fold {
        words.y = gpu_scan_divide_up(counted, arguments.fold);
        words.x = gpu_scan_divide_up(counted, words.y);
    }
    let indirect = array(words.x, words.y, words.z, words.w, 0u);
    compact_reports[bin] = GpuScanReport(indirect, count, kept, u32(kept > count));
}
