// A patch of ground that is culled as one: a square of a ring, or a triangle of a mesh.

struct GrassTile {
    // A square's coordinates, in units of its own size.
    cell: vec2i,
    ring: u32,
    phase: f32,
    area: f32,
    // To its nearest point.
    distance: f32,
    // The greatest painted density, and which species may grow: a bit each, then bit 8 for the mix.
    density: f32,
    planted: u32,
    // The range of listed stamps that touch it.
    stamps: vec2u,
    // Metres above the ground that the grass in front hides, and the least `grass_standing` there.
    hidden: f32,
    standing: f32,
    // Its candidates, species after species: where each species ends.
    ends: array<vec4u, 2>,
}

const GRASS_MIX_PLANTED = 256u;

// Set for a pipeline that meets neither a mesh nor motion vectors, which drops the code for them.
override GRASS_IS_PLAIN = false;

fn grass_is_on_mesh() -> bool {
    return !GRASS_IS_PLAIN && grass_field.mesh_tiles > 0u;
}
