// The grown strips and the lists that gpu-scan sorted them into.

@group(GRASS_GROUP) @binding(12) var<storage> grass_blades: array<GrassBlade>;
// Bin after bin, each with room for the whole budget.
@group(GRASS_GROUP) @binding(13) var<storage> grass_lists: array<u32>;
@group(GRASS_GROUP) @binding(14) var<storage> grass_reports: array<GpuScanReport>;

fn grass_bin_count(bin: u32) -> u32 {
    return grass_reports[bin].count;
}

fn grass_listed(bin: u32, slot: u32) -> u32 {
    return grass_lists[bin * grass_view.budget + slot];
}
