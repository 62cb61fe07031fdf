// A square of turf, as a strip of four vertices.

struct Corner {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
}

@vertex
fn corner(@builtin(vertex_index) index: u32) -> Corner {
    let position = GROUND * vec3f(f32(index & 1u) * 2.0 - 1.0, 0.0, f32(index & 2u) - 1.0);
    return Corner(grass_view.clip_from_world * vec4f(position, 1.0), position);
}

@fragment
fn turf(at: Corner) -> @location(0) vec4f {
    let turf = grass_turf(at.position, vec3f(0.0, 1.0, 0.0), wind_velocity(at.position));
    return vec4f(shade(turf.surface) * turf.amount, 1.0);
}
