// A planet painted with the turf, a ball, and the space behind them.

struct Spheres {
    // Each instance's centre and radius.
    instances: array<vec4f, 2>,
    corners: array<vec3f>,
}

@group(2) @binding(0) var<storage> spheres: Spheres;

@vertex
fn sphere_vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Point {
    let sphere = spheres.instances[instance];
    return place(sphere.xyz + sphere.w * spheres.corners[index], spheres.corners[index]);
}

@fragment
fn planet_fragment(point: Point) -> @location(0) vec4f {
    let normal = normalize(point.normal);
    let turf = grass_turf(point.position, normal, grass_breeze(point.position, 0.0));
    return vec4f(mix(matte(SOIL, normal, 1.0), grass_light(turf.surface, 1.0), turf.amount), 1.0);
}

@fragment
fn ball_fragment(point: Point) -> @location(0) vec4f {
    let normal = normalize(point.normal);
    let halfway = normalize(scene.to_sun + normalize(scene.eye - point.position));
    let gloss = 0.25 * scene.sun_colour * pow(saturate(dot(normal, halfway)), 80.0);
    return vec4f(matte(vec3f(0.4, 0.035, 0.02), normal, 1.0) + gloss, 1.0);
}

@fragment
fn space_fragment(screen: Screen) -> @location(0) vec4f {
    let direction = ray(screen);
    let air = vec3f(0.1, 0.26, 0.6) * exp(-9.0 * max(length(direction.xy) - 0.3, 0.0));
    let star = pow(random(screen.pixel.xy), 3000.0);
    return vec4f(vec3f(0.003, 0.005, 0.02) + air + star, 1.0);
}
