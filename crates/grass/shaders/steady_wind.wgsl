// The breeze as an answer.

fn wind_velocity(position: vec3f) -> vec3f {
    return grass_breeze(position, 0.0);
}

fn wind_velocity_previous(position: vec3f) -> vec3f {
    return grass_breeze(position, grass_field.time_step);
}
