// The ground's triangles: square patches that double in size ring by ring (Strugar's CDLOD, 2010).
// Towards its outer edge a ring's heights become the next ring's, so nothing cracks or pops.

const PATCH_CELLS = 16u;

struct Patch {
    // Its lowest corner, in cells from the map's.
    @location(0) first_cell: vec2f,
    // Cells of the map in each of its own.
    @location(1) stride: f32,
    // The distance at which it has become the next ring.
    @location(2) reach: f32,
}

override CELL_X: f32;
override CELL_Z: f32;
override CELLS_X: f32;
override CELLS_Z: f32;

fn cell_position(cell: vec2f) -> vec2f {
    let cells = vec2f(CELLS_X, CELLS_Z);
    return scene.map_centre.xz + (min(cell, cells) - cells * 0.5) * vec2f(CELL_X, CELL_Z);
}

fn mesh_position(index: u32, tile: Patch) -> vec3f {
    let in_patch = vec2u(index % (PATCH_CELLS + 1u), index / (PATCH_CELLS + 1u));
    let cell = tile.first_cell + vec2f(in_patch) * tile.stride;
    let xz = cell_position(cell);
    var height = ground_height(xz);
    let blend = saturate(4.0 * distance(xz, scene.eye.xz) / tile.reach - 3.0);
    if blend > 0.0 {
        // An odd vertex lies on an edge or the diagonal of the next ring's cell.
        let along = vec2f(in_patch & vec2u(1u)) * vec2f(tile.stride, -tile.stride);
        let start = cell_position(cell - along);
        let end = cell_position(cell + along);
        // Not midway where the rim of the map cuts that cell short.
        let share = saturate(distance(start, xz) / max(distance(start, end), 1e-6));
        height = mix(height, mix(ground_height(start), ground_height(end), share), blend);
    }
    return vec3f(xz.x, height, xz.y);
}

struct GroundPoint {
    @builtin(position) clip: vec4f,
    // A rasteriser interpolates large values badly, and the origin may be far away.
    @location(0) from_eye: vec3f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, tile: Patch) -> GroundPoint {
    let position = mesh_position(index, tile);
    return GroundPoint(scene_clip(position), position - scene.eye);
}
