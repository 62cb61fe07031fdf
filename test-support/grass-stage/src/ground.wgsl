// The stage's ground: a grid that is dense under the camera, painted with turf over soil.

const STAGE_CELLS = 160u;
const STAGE_SOIL = vec3f(0.2, 0.13, 0.07);

struct StageVertex {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
}

fn stage_place(vertex: u32, row: u32, lift: f32) -> StageVertex {
    let unit = vec2f(vec2u(vertex / 2u, row + vertex % 2u)) / f32(STAGE_CELLS / 2u) - 1.0;
    let xz = round(grass_view.centre.xz) + sinh(unit * 7.0) * 4.0;
    let position = vec3f(xz.x, ground_height(xz) + lift, xz.y);
    return StageVertex(grass_view.clip_from_world * vec4f(position, 1.0), position);
}

@vertex
fn ground_vertex(@builtin(vertex_index) vertex: u32, @builtin(instance_index) row: u32) -> StageVertex {
    return stage_place(vertex, row, 0.0);
}

@fragment
fn ground_fragment(vertex: StageVertex) -> @location(0) vec4f {
    let turf = grass_turf(vertex.position, ground_normal(vertex.position.xz), wind_velocity(vertex.position));
    var soil = turf.surface;
    soil.albedo = STAGE_SOIL;
    soil.occlusion = 0.6;
    return vec4f(mix(grass_light(soil, 1.0), grass_light(turf.surface, 1.0), turf.amount), 0.0);
}

@vertex
fn bare_vertex(@builtin(vertex_index) vertex: u32, @builtin(instance_index) row: u32) -> StageVertex {
    return stage_place(vertex, row, 0.0);
}

@fragment
fn bare_fragment() -> @location(0) vec4f {
    return vec4f(0.0);
}

// The ground raised to where most blades are seen, for sorting pixels by distance.
@vertex
fn canopy_vertex(@builtin(vertex_index) vertex: u32, @builtin(instance_index) row: u32) -> StageVertex {
    return stage_place(vertex, row, 0.5 * grass_field.canopy_height);
}

@fragment
fn canopy_fragment(vertex: StageVertex) -> @location(0) vec4f {
    return vec4f(grass_distance(vertex.position), 0.0, 0.0, 1.0);
}
