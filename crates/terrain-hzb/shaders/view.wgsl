// One view's state for one frame. All zeros culls nothing.

struct HzbFences {
    // The vertex at the low corner of the eye's cell, counted from the first one that the ground holds.
    eye_vertex: vec2i,
    eye_in_cell: vec2f,
    // The depth of each face's first fence.
    gaps: vec4f,
    cells_per_metre: vec2f,
    cell_diagonal: f32,
    eye_height: f32,
    error_per_metre: f32,
    // Zero if there is no horizon.
    count: u32,
    // The groups of four sectors that are in view. All others are out of sight.
    first_group: u32,
    group_count: u32,
}

struct HzbPyramid {
    // For each level: its width and height, and its first index in the buffer. The last is at most 4 x 4.
    levels: array<vec4u, 15>,
    // Of the depth texture, in pixels.
    size: vec2u,
    samples: u32,
    // A texel of level 0 is 2^shift pixels wide.
    shift: u32,
    // Zero if there is no pyramid.
    level_count: u32,
    // Depth times this grows with distance.
    sign: f32,
    // One step of the depth format.
    quantum: f32,
    occluder_error: f32,
    // That error in pixels is `error_pixels * dot(inverse_w, vec2(depth, 1))`.
    error_pixels: vec2f,
    inverse_w: vec2f,
}

struct HzbView {
    // From metres relative to the eye, as are the planes.
    eye_to_clip: mat4x4f,
    planes: array<vec4f, 6>,
    eye: vec3f,
    inverse_range: f32,
    fences: HzbFences,
    pyramid: HzbPyramid,
}

// The horizon is laid out fence by fence, each with room for every group.
const HZB_SECTORS_PER_FACE = 512u;
const HZB_GROUPS = HZB_SECTORS_PER_FACE;
const HZB_FENCE_BITS = 5u;
