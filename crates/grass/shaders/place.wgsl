// Where a plant stands: a pure function of its one-metre world cell, its rank there and the seed.
//
// A tile of level L is 2^L cells a side. Its plants are numbered so that every prefix is evenly
// spread: the low base-4 digits of the number choose a cell, quadrant by quadrant, and the rest is
// the rank in that cell. A plant's priority, (number + the tile's phase) / area, is the density
// at which it first appears, and comes out the same from a tile of any level. So a coarse ring
// grows a subset of a fine ring's plants, and nothing changes when a ring's edge passes.

fn grass_quadrant_shuffle(tile: vec2i, level: u32) -> u32 {
    return grass_hash_cell(tile, grass_field.seed + level * 0x9e3779b9u);
}

fn grass_tile_phase(tile: vec2i, level: u32) -> f32 {
    var phase = 0.5;
    for (var above = GRASS_RINGS; above > level; above--) {
        let child = tile >> vec2u(above - 1u - level);
        let quadrant = u32((child.x & 1) + 2 * (child.y & 1));
        let digit = (quadrant ^ grass_quadrant_shuffle(child >> vec2u(1u), above)) & 3u;
        phase = (f32(digit) + phase) * 0.25;
    }
    return phase;
}

struct GrassSpot {
    cell: vec2i,
    // In [0, 1).
    within: vec2f,
    seed: u32,
}

// Roberts's R2 sequence from a random start, jittered so that no rows show.
fn grass_spot_in_cell(cell: vec2i, rank: u32, species: u32) -> GrassSpot {
    let start = grass_hash_cell(cell, grass_field.seed ^ ((species + 1u) * 0x85ebca6bu));
    let seed = grass_hash(start + rank);
    let lattice = vec2u(start, start << 16u) + rank * vec2u(0xc13fa9a9u, 0x91e10da6u);
    let jitter = (unpack2x16unorm(seed) - 0.5) * 0.8 * inverseSqrt(f32(rank + 1u));
    return GrassSpot(cell, fract(vec2f(lattice >> vec2u(8u)) / 16777216.0 + jitter), seed);
}

fn grass_spot_in_tile(tile: vec2i, level: u32, number: u32, species: u32) -> GrassSpot {
    var cell = tile;
    var digits = number;
    for (var below = level; below > 0u; below--) {
        let quadrant = i32((digits ^ grass_quadrant_shuffle(cell, below)) & 3u);
        cell = cell * 2 + vec2i(quadrant & 1, quadrant >> 1u);
        digits >>= 2u;
    }
    return grass_spot_in_cell(cell, digits, species);
}

fn grass_relative_xz(cell: vec2i, within: vec2f) -> vec2f {
    return vec2f(cell - grass_field.origin_cell) + (within - grass_field.origin_fraction);
}
