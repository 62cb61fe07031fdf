// Painted boxes and spheres: the ball, the gate and the goals.

struct Fixture {
    @location(2) x_axis: vec3f,
    @location(3) y_axis: vec3f,
    @location(4) z_axis: vec3f,
    // From the centre of the map.
    @location(5) centre: vec3f,
    @location(6) color: vec3f,
    @location(7) stripe_color: vec3f,
}

struct FixturePoint {
    @builtin(position) clip: vec4f,
    @location(0) from_eye: vec3f,
    @location(1) normal: vec3f,
    @location(2) local: vec3f,
    @location(3) color: vec3f,
    @location(4) stripe_color: vec3f,
}

@vertex
fn vertex(@location(0) local: vec3f, @location(1) normal: vec3f, fixture: Fixture) -> FixturePoint {
    let axes = mat3x3f(fixture.x_axis, fixture.y_axis, fixture.z_axis);
    let position = scene.map_centre + fixture.centre + axes * local;
    return FixturePoint(scene_clip(position), position - scene.eye, axes * normal, local, fixture.color, fixture.stripe_color);
}

@fragment
fn fragment(point: FixturePoint) -> @location(0) vec4f {
    let position = scene.eye + point.from_eye;
    let normal = normalize(point.normal);
    let stripe = 1.0 - smoothstep(0.2, 0.22, min(abs(point.local.x), abs(point.local.z)));
    let albedo = mix(point.color, point.stripe_color, stripe);
    let view = normalize(point.from_eye);
    let varnish = 0.03 + 0.4 * pow(saturate(1.0 + dot(view, normal)), 4.0);
    let color = scene_light_matt(position, normal, albedo) + varnish * scene_ambient(reflect(view, normal));
    return vec4f(scene_hazed(color, position), 1.0);
}
