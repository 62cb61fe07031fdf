// The ground in the G-buffer, with the turf's surface mixed over its own.

struct GBuffer {
    @location(0) albedo: vec4f,
    @location(1) normal: vec4f,
    @location(2) motion: vec2f,
}

@fragment
fn land_fragment(point: Point) -> GBuffer {
    let turf = grass_turf(point.position, UP, grass_breeze(point.position, 0.0));
    let albedo = mix(vec4f(SOIL, 1.0), vec4f(turf.surface.albedo, turf.surface.occlusion), turf.amount);
    // Neither the ground nor this camera moves.
    return GBuffer(albedo, vec4f(turf.surface.normal, turf.surface.translucency * turf.amount), vec2f(0.0));
}
