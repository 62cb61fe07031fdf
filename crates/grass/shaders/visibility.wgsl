// One sample of the compute rasteriser's visibility buffer: 64 bits, of which the greatest wins.
// From the top: 27 of nearness, 5 across the strip, 22 of its number and 10 along it. Zero is empty.

// The rows of pixels that one buffer holds, when a target is too large for a single binding.
struct GrassBand {
    first_row: u32,
    rows: u32,
}

@group(GRASS_GROUP) @binding(15) var<uniform> grass_band: GrassBand;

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

// The low word, then the high one.
fn grass_pack_hit(hit: GrassHit) -> vec2u {
    let high = (bitcast<u32>(hit.nearness) << 1u) & ~31u;
    return vec2u((hit.blade << 10u) | u32(hit.along * 1023.0 + 0.5), high | u32(hit.across * 15.5 + 16.0));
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
