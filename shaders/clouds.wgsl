// A layer of cumulus, flat but lit as if it had depth: a cloud is bright where it thins towards the sun.

const CLOUD_SCALE = 0.17;

fn cloud_density(uv: vec2f) -> f32 {
    let shape = scene_noise(uv);
    let detail = scene_noise(uv * 3.0 + scene.cloud_drift);
    let threshold = 0.74 - 0.4 * scene.daylight.cloud_cover;
    return shape.r + 0.3 * (shape.g - 0.5) + 0.14 * (detail.g - 0.5) - threshold;
}

fn cloudy_sky(direction: vec3f) -> vec3f {
    let light = scene.daylight;
    let clear = scene_clear_sky(direction);
    // The added height bends the layer down to the horizon, as the Earth's curve does.
    let on_layer = direction.xz / (max(direction.y, 0.0) + 0.22);
    let uv = on_layer * CLOUD_SCALE + scene.cloud_drift;
    let density = cloud_density(uv);
    if density <= 0.0 {
        return clear;
    }
    // Seen from below, the side of a cloud that is nearer the zenith reads as its sunlit top.
    let sunward = (light.to_sun.xz * 0.8 - direction.xz * (0.25 + light.to_sun.y)) * 0.011;
    let exposed = saturate(0.55 + 6.0 * (density - cloud_density(uv + sunward)));
    let thin = exp2(-11.0 * density);
    let lining = 0.035 / (1.1 - dot(direction, light.to_sun));
    let shade = mix(light.zenith, light.horizon_opposite, 0.55) * 0.75 + light.sun * 0.025;
    let color = shade + light.sun * (0.3 * exposed * (0.4 + 0.6 * thin) + lining * thin);
    let opacity = smoothstep(0.0, 0.1, density) * smoothstep(0.01, 0.2, direction.y);
    return mix(clear, color, opacity);
}
