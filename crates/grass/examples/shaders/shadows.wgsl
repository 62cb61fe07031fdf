// The standing stones, and the ground with its path.

// Each one's x and z, height and turn.
const STONES = array(
    vec4f(-5.2, 0.9, 3.6, 0.2),
    vec4f(-4.6, -4.5, 4.3, -0.3),
    vec4f(-3.0, -10.5, 4.1, -0.7),
    vec4f(4.2, -9.0, 3.9, 0.7),
    vec4f(5.8, -3.0, 2.9, 0.35),
);
const AXES = mat3x3f(1, 0, 0, 0, 1, 0, 0, 0, 1);

// A box has 36 vertices.
@vertex
fn stone_vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Point {
    let axis = index / 12u;
    let normal = AXES[axis] * (f32(index / 6u % 2u) * 2.0 - 1.0);
    let across = QUAD[index % 6u] * 2.0 - 1.0;
    let corner = normal + AXES[(axis + 1u) % 3u] * across.x + AXES[(axis + 2u) % 3u] * across.y;
    let stone = STONES[instance];
    let turn = mat3x3f(vec3f(cos(stone.w), 0.0, -sin(stone.w)), UP, vec3f(sin(stone.w), 0.0, cos(stone.w)));
    let half_size = vec3f(0.4, stone.z, 0.85);
    return place(vec3f(stone.x, 0.0, stone.y) + turn * (corner * half_size), turn * normal);
}

@fragment
fn stone_fragment(point: Point) -> @location(0) vec4f {
    let mottle = noise(2.5 * vec2f(point.position.x + point.position.z, point.position.y));
    let albedo = mix(vec3f(0.14, 0.14, 0.12), vec3f(0.42, 0.38, 0.32), mottle);
    return vec4f(matte(albedo, point.normal, sunlight(point.position + 0.05 * point.normal)), 1.0);
}

@fragment
fn land_fragment(point: Point) -> @location(0) vec4f {
    let earth = SOIL * (0.8 + noise(4.0 * point.position.xz));
    let bare = matte(earth, UP, sunlight(point.position));
    let turf = grass_turf(point.position, UP, grass_breeze(point.position, 0.0));
    return vec4f(haze(mix(bare, shadowed_grass(turf.surface), turf.amount), point.position), 1.0);
}
