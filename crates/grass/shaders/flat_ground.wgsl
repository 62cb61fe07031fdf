// The ground when nobody answers: level and endless, at a world height of zero.

fn ground_height(xz: vec2f) -> f32 {
    return -grass_field.origin_altitude;
}

fn ground_normal(xz: vec2f) -> vec3f {
    return vec3f(0.0, 1.0, 0.0);
}

fn ground_presence(xz: vec2f) -> f32 {
    return 1.0;
}

fn ground_bounds(low: vec2f, high: vec2f) -> vec2f {
    return vec2f(-grass_field.origin_altitude);
}
