// Turf over one of the game's ground meshes.

struct TurfInstance {
    @location(2) x: vec4f,
    @location(3) y: vec4f,
    @location(4) z: vec4f,
    @location(5) w: vec4f,
}

struct TurfVertex {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
}

@vertex
fn turf_vertex(@location(0) position: vec3f, @location(1) normal: vec3f, axes: TurfInstance) -> TurfVertex {
    let world = mat4x4f(axes.x, axes.y, axes.z, axes.w) * vec4f(position, 1.0);
    // Cofactors carry a normal through any scale, but a mirror turns it over.
    let cofactors = mat3x3f(cross(axes.y.xyz, axes.z.xyz), cross(axes.z.xyz, axes.x.xyz), cross(axes.x.xyz, axes.y.xyz));
    return TurfVertex(bevy_clip(world), world.xyz, cofactors * normal * sign(dot(cofactors[0], axes.x.xyz)));
}

@fragment
fn turf_fragment(vertex: TurfVertex) -> @location(0) vec4f {
    var turf = grass_turf(vertex.position, normalize(vertex.normal), wind_velocity(vertex.position));
    turf.surface.pixel = vertex.clip;
    return vec4f(bevy_shade(turf.surface).rgb, turf.amount);
}
