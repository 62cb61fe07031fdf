// The wind when nobody answers: a breeze towards +x whose swells travel with it.

fn grass_breeze(position: vec3f, seconds_ago: f32) -> vec3f {
    // One whole repeat of the noise per wrap of the clock.
    let drift = vec2f((seconds_ago - grass_field.time) / GRASS_TIME_WRAP, 0.0);
    let swell = grass_noise(grass_noise_uv(position) + drift).y;
    return vec3f(1.0, 0.0, 0.2) * mix(0.5, 6.5, swell);
}
