// Voronoi clumps, whose plants share height, facing and colour (after Wohllaib, "Procedural Grass
// in Ghost of Tsushima", GDC 2021). The lattice is found in fixed point, which wraps but never blurs.

struct GrassClump {
    // From the clump's centre to the plant, in clump sizes.
    offset: vec2f,
    random: vec4f,
}

fn grass_clump(cell: vec2i, within: vec2f) -> GrassClump {
    let frequency = grass_field.clump_frequency;
    let fixed = bitcast<vec2u>(cell) * frequency + vec2u(within * f32(frequency));
    let inside = vec2f(fixed & vec2u(0xffffu)) / 65536.0;
    var nearest = vec2f(4.0);
    var chosen = 0u;
    for (var corner = 0u; corner < 4u; corner++) {
        let step = vec2u(corner & 1u, corner >> 1u);
        let node = ((fixed >> vec2u(16u)) + step) & vec2u(0xffffu);
        let seed = grass_hash((node.x | (node.y << 16u)) ^ grass_field.seed);
        let offset = inside - vec2f(step) - (unpack2x16unorm(seed) - 0.5) * 0.8;
        if dot(offset, offset) < dot(nearest, nearest) {
            nearest = offset;
            chosen = seed;
        }
    }
    return GrassClump(nearest, grass_random(chosen));
}
