// Randomness from integers alone, so that it is as good 1,000 km out as at the origin.

const GRASS_TAU = 6.28318530718;

// The multipliers are those of Chris Wellons's `lowbias32`.
fn grass_hash(value: u32) -> u32 {
    var bits = value;
    bits = (bits ^ (bits >> 16u)) * 0x7feb352du;
    bits = (bits ^ (bits >> 15u)) * 0x846ca68bu;
    return bits ^ (bits >> 16u);
}

fn grass_hash_cell(cell: vec2i, salt: u32) -> u32 {
    return grass_hash(bitcast<u32>(cell.x) + grass_hash(bitcast<u32>(cell.y) + salt));
}

// Four numbers in [0, 1], with 256 steps each.
fn grass_random(seed: u32) -> vec4f {
    return unpack4x8unorm(grass_hash(seed));
}

fn grass_heading(turns: f32) -> vec2f {
    return vec2f(cos(GRASS_TAU * turns), sin(GRASS_TAU * turns));
}
