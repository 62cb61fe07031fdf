// A layer of cumulus, flat but lit as if it had depth: a cloud is bright where it thins towards the sun.

const CLOUD_SCALE = 0.19;

// Positive inside a cloud.
fn cloud_mass(noise: vec4f) -> f32 {
    return noise.r + 0.24 * (noise.g - 0.5) - (0.73 - 0.42 * scene.daylight.cloud_cover);
}

// Thin, high streaks.
fn veiled(clear: vec3f, on_layer: vec2f, height: f32) -> vec3f {
    let noise = scene_noise(on_layer * vec2f(0.035, 0.16) + on_layer.yx * 0.03 + scene.cloud_drift);
    let veil = smoothstep(0.45, 0.95, noise.r + 0.25 * (noise.b - 0.5)) * saturate(8.0 * height);
    return mix(clear, scene.daylight.sun * 0.32 + clear * 0.6, veil * scene.daylight.cloud_cover);
}

fn cloudy_sky(direction: vec3f) -> vec3f {
    let light = scene.daylight;
    // The added height bends the layer down to the horizon, as the Earth's curve does.
    let on_layer = direction.xz / (max(direction.y, 0.0) + 0.2);
    let clear = veiled(scene_clear_sky(direction), on_layer, direction.y);
    let uv = on_layer * CLOUD_SCALE + scene.cloud_drift;
    let mass = cloud_mass(scene_noise(uv));
    if mass < -0.08 {
        return clear;
    }
    let detail = scene_noise(uv * 4.0 + scene.cloud_drift);
    let density = mass + 0.1 * (detail.g - 0.5) + 0.07 * (detail.b - 0.5);

    // Seen from below, the side of a cloud that is nearer the zenith reads as its sunlit top.
    let sunward = (light.to_sun.xz * 0.7 - direction.xz * (0.35 + light.to_sun.y)) * 0.014;
    let near = max(cloud_mass(scene_noise(uv + sunward)), 0.0);
    let far = max(cloud_mass(scene_noise(uv + 3.0 * sunward)), 0.0);
    let exposed = exp2(-7.0 * near - 8.0 * far + 3.0 * density + 0.8 * (detail.g + detail.r - 1.0));
    let lining = 0.065 / (1.08 - dot(direction, light.to_sun)) * exp2(-22.0 * max(density, 0.0));
    let shade = mix(light.zenith, light.horizon_opposite, 0.55) * vec3f(0.66, 0.74, 0.72) + light.sun * 0.042;
    let color = shade + light.sun * (0.42 * exposed + lining);
    let opacity = smoothstep(-0.01, 0.1, density) * smoothstep(0.0, 0.17, direction.y);
    return mix(clear, color, opacity);
}
