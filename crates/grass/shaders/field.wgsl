// A field's settings and this frame's state. Mirrors `field/uniform.rs`.

const GRASS_BLADE = 0u;
const GRASS_TUFT = 1u;
const GRASS_FLOWER = 2u;
const GRASS_SEED_HEAD = 3u;

struct GrassPalette {
    root: vec3f,
    tip: vec3f,
}

struct GrassSpecies {
    lush: GrassPalette,
    dry: GrassPalette,
    head: GrassPalette,
    height: vec2f,
    head_size: vec2f,
    head_spread: f32,
    shape: u32,
    strips: u32,
    share: f32,
    patchiness: f32,
    width: f32,
    // The width that thinning goes by, which for a stem is nearer its head's.
    visible_width: f32,
    lean: f32,
    curl: f32,
    stiffness: f32,
}

struct GrassField {
    species: array<GrassSpecies, 8>,
    // Scale in xy and offset in zw, from a position to a texel or a texture coordinate.
    map_transform: vec4f,
    patch_transform: vec4f,
    // The centre of gravity with w = 1, or straight down with w = 0.
    gravity: vec4f,
    sun_direction: vec3f,
    density: f32,
    sun_colour: vec3f,
    // No part of a plant is farther than this from its root, before widening.
    reach: f32,
    sky_colour: vec3f,
    // The commonest species' greatest height.
    canopy_height: f32,
    bounce_colour: vec3f,
    // Its visible width.
    typical_width: f32,
    mesh_offset: vec3f,
    mesh_tiles: u32,
    origin_cell: vec2i,
    origin_fraction: vec2f,
    // Where grass starts to thin and where it is gone: cosines of slope, then metres of altitude.
    slope_limit: vec2f,
    altitude_limit: vec2f,
    altitude_fade: f32,
    // Of any strip, before widening.
    widest: f32,
    // Multiplies the pixels that a quality allows, in a stand that is wider or denser than a meadow.
    coarseness: f32,
    // How far the commonest plant bends, up to 1 for a meadow blade.
    arching: f32,
    origin_altitude: f32,
    species_count: u32,
    // The index of the species with the most leaf.
    commonest: u32,
    seed: u32,
    // Clumps per metre, in 16.16 fixed point.
    clump_frequency: u32,
    clump_size: f32,
    clump_likeness: f32,
    clump_pull: f32,
    dryness: f32,
    variation: f32,
    thatch: f32,
    sheen: f32,
    roughness: f32,
    translucency: f32,
    stylised: u32,
    // Seconds, wrapped at GRASS_TIME_WRAP.
    time: f32,
    time_step: f32,
}

const GRASS_TIME_WRAP = 128.0;
// In metres a second. A leaf streamlines as it bends, so a gale does little more than a strong wind.
const GRASS_HALF_BENDING_WIND = 9.0;

@group(GRASS_GROUP) @binding(0) var<uniform> grass_field: GrassField;

fn grass_up(position: vec3f) -> vec3f {
    let away = position * grass_field.gravity.w - grass_field.gravity.xyz;
    return away * inverseSqrt(max(dot(away, away), 1e-12));
}
