// One sample of the compute rasteriser's visibility buffer: 64 bits, of which the greatest wins.
// From the top: 27 of nearness, 5 across the strip, 22 of its number and 10 along it. Zero is empty.

// The rows of pixels that one buffer holds, when a target is too large for a single binding.
struct GrassBand {
    first_row: u32,
    rows: u32,
}

@group(GRASS_GROUP) @binding(15) var<uniform> grass_band: GrassBand;

// The first row of the band that has any hit, and the one past the last. `touched` is as `rasterise.wgsl` counts.
fn grass_touched_rows(touched: vec2u) -> vec2u {
    let top = max(grass_view.size.y - touched.x, grass_band.first_row);
    return vec2u(top, max(min(touched.y, grass_band.first_row + grass_band.rows), top));
}

// Set for a pipeline that only meets views with one sample, which drops the code for more.
override GRASS_ONE_SAMPLE = false;

fn grass_samples() -> u32 {
    return select(grass_view.samples, 1u, GRASS_ONE_SAMPLE);
}

struct GrassHit {
    nearness: f32,
    across: f32,
    blade: u32,
    along: f32,
}

// Adding 2^23 leaves the rounded value in the lowest bits, several times faster than a conversion.
fn grass_quantised(share: f32, most: u32) -> u32 {
    return bitcast<u32>(saturate(share) * f32(most) + 8388608.0) & most;
}

// The low word, then the high one. `across` and `along` run from 0 to 1.
fn grass_pack_hit(nearness: f32, across: f32, blade: u32, along: f32) -> vec2u {
    let high = (bitcast<u32>(nearness) << 1u) & ~31u;
    return vec2u((blade << 10u) | grass_quantised(along, 1023u), high | grass_quantised(across, 31u));
}

fn grass_unpack_hit(words: vec2u) -> GrassHit {
    let nearness = bitcast<f32>((words.y & ~31u) >> 1u);
    return GrassHit(nearness, f32(words.y & 31u) / 15.5 - 1.0, words.x >> 10u, f32(words.x & 1023u) / 1023.0);
}

// Each sample has a row of its own. With four, they lie in the hardware's standard pattern.
fn grass_sample_x(row: u32) -> f32 {
    return select(0.5, f32((0x5173u >> (4u * (row & 3u))) & 15u) / 8.0, grass_samples() == 4u);
}

fn grass_least(values: vec4f) -> f32 {
    return min(min(values.x, values.y), min(values.z, values.w));
}

fn grass_most(values: vec4f) -> f32 {
    return max(max(values.x, values.y), max(values.z, values.w));
}
