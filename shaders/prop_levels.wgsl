// gpu-scan's predicate: drops the props that terrain-hzb culled, and bins the rest by level of detail.

struct PropLevels {
    trees: vec4f,
    rocks: vec2f,
}

@group(0) @binding(0) var<storage, read> props: array<Prop>;
@group(0) @binding(1) var<storage, read> visible_bits: array<u32>;
@group(0) @binding(2) var<uniform> levels: PropLevels;

fn keep(index: u32) -> u32 {
    if ((visible_bits[index / 32u] >> (index % 32u)) & 1u) == 0u {
        return 0u;
    }
    let prop = props[index];
    let range = distance(scene.map_centre + prop.position, scene.eye);
    if range > prop_range(prop) {
        return 0u;
    }
    let apparent_range = range / prop.scale;
    if prop.variant < VARIANTS {
        return u32(dot(step(levels.trees, vec4f(apparent_range)), vec4f(1.0)));
    }
    return 4u + u32(dot(step(levels.rocks, vec2f(apparent_range)), vec2f(1.0)));
}
