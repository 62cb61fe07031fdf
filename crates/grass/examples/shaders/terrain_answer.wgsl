// Where the ground is: the four functions that grass asks for, from a texture of vertex heights.

@group(TERRAIN_GROUP) @binding(0) var terrain_heights: texture_2d<f32>;

const TERRAIN_HALF_WIDTH = TERRAIN_CELL_SIZE * TERRAIN_CELLS / 2;

fn terrain_vertex(vertex: vec2f) -> f32 {
    return textureLoad(terrain_heights, vec2i(vertex), 0).x;
}

// On the two triangles that are drawn for the cell. A bilinear sample would float or bury roots.
fn ground_height(xz: vec2f) -> f32 {
    let at = clamp((xz + TERRAIN_HALF_WIDTH) / TERRAIN_CELL_SIZE, vec2f(0.0), vec2f(TERRAIN_CELLS));
    let cell = min(floor(at), vec2f(TERRAIN_CELLS - 1));
    let side = step(1.0, dot(at - cell, vec2f(1.0)));
    let corner = terrain_vertex(cell + side);
    let along_x = terrain_vertex(cell + vec2f(1.0 - side, side));
    let along_z = terrain_vertex(cell + vec2f(side, 1.0 - side));
    return corner + dot(abs(at - cell - side), vec2f(along_x, along_z) - corner);
}

fn ground_normal(xz: vec2f) -> vec3f {
    let apart = vec2f(TERRAIN_CELL_SIZE, 0.0);
    let x = ground_height(xz - apart.xy) - ground_height(xz + apart.xy);
    let z = ground_height(xz - apart.yx) - ground_height(xz + apart.yx);
    return normalize(vec3f(x, 2.0 * TERRAIN_CELL_SIZE, z));
}

fn ground_presence(xz: vec2f) -> f32 {
    return saturate(TERRAIN_HALF_WIDTH - max(abs(xz.x), abs(xz.y)));
}

// It may be too wide but never too narrow. A pyramid of minima and maxima would cull more.
fn ground_bounds(low: vec2f, high: vec2f) -> vec2f {
    let slack = TERRAIN_STEEPEST * dot(high - low, vec2f(0.5));
    return ground_height(0.5 * (low + high)) + vec2f(-slack, slack);
}
