// The host's land, painted with the turf, and its lake.

const SAND = vec3f(0.36, 0.3, 0.19);

// An instance is a row of cells.
@vertex
fn land_vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) row: u32) -> Point {
    let vertex = vec2f(vec2u(index / 6u, row)) + QUAD[index % 6u];
    let xz = vertex * TERRAIN_CELL_SIZE - TERRAIN_HALF_WIDTH;
    return place(vec3f(xz.x, terrain_vertex(vertex), xz.y), ground_normal(xz));
}

@fragment
fn land_fragment(point: Point) -> @location(0) vec4f {
    let normal = normalize(point.normal);
    let bare = matte(mix(SAND, SOIL, saturate(point.position.y)), normal, 1.0);
    let turf = grass_turf(point.position, normal, grass_breeze(point.position, 0.0));
    let colour = mix(bare, grass_light(turf.surface, 1.0), turf.amount);
    return vec4f(haze(colour, point.position), 1.0);
}

@fragment
fn lake_fragment(point: Point) -> @location(0) vec4f {
    let xz = point.position.xz;
    let ripple = noise(xz * vec2f(0.25, 0.9)) - 0.5;
    let mirrored = reflect(normalize(point.position - scene.eye), normalize(UP + vec3f(0.0, 0.0, 0.12 * ripple)));
    let bed = mix(vec3f(0.01, 0.05, 0.08), SAND, exp(3.0 * min(ground_height(xz), 0.0)));
    let fresnel = pow(1.0 - saturate(mirrored.y), 5.0);
    return vec4f(mix(matte(bed, UP, 1.0), sky(normalize(mirrored + 0.2 * UP)), 0.8 * fresnel), 1.0);
}
