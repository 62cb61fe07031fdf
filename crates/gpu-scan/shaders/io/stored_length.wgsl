// Bound so that it ends with the length.
@group(0) @binding(104) var<storage> gpu_scan_lengths: array<u32>;

fn gpu_scan_stored_length() -> u32 {
    return gpu_scan_lengths[arrayLength(&gpu_scan_lengths) - 1u];
}
