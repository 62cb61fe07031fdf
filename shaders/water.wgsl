// The lake: one quad, blended over the ground according to the depth of the water.

override HALF_WIDTH: f32;
override CENTRE_X: f32;
override CENTRE_Z: f32;

const DEEP_COLOR = vec3f(0.008, 0.04, 0.045);
const HILL_COLOR = vec3f(0.065, 0.1, 0.025);
const REFLECTION_STEPS = 7;

struct WaterPoint {
    @builtin(position) clip: vec4f,
    @location(0) from_eye: vec3f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> WaterPoint {
    let corner = (vec2f(f32(index & 1u), f32(index >> 1u)) * 2.0 - 1.0) * HALF_WIDTH;
    let xz = scene.map_centre.xz + vec2f(CENTRE_X, CENTRE_Z) + corner;
    let position = vec3f(xz.x, scene.water_level, xz.y);
    return WaterPoint(scene_clip(position), position - scene.eye);
}

// The sky, or the hills that a few ever longer steps find in front of it.
fn reflection(position: vec3f, direction: vec3f) -> vec3f {
    var color = cloudy_sky(direction);
    let hill = HILL_COLOR * (scene.daylight.sun * 0.4 + scene.daylight.sky_light);
    var range = 2400.0;
    for (var step = 0; step < REFLECTION_STEPS; step++) {
        let point = position + direction * range;
        let buried = (ground_height(point.xz) - point.y) / range;
        if buried > 0.0 {
            color = mix(color, scene_hazed(hill, point), saturate(buried * 60.0));
        }
        range *= 0.55;
    }
    return color;
}

@fragment
fn fragment(point: WaterPoint) -> @location(0) vec4f {
    let position = scene.eye + point.from_eye;
    let on_map = position.xz - scene.map_centre.xz;
    let swell = textureSample(scene_noise_texture, scene_sampler, on_map / 47.0 + scene.time * 0.004);
    let ripple = textureSample(scene_noise_texture, scene_sampler, on_map / 13.0 - scene.time * 0.011);
    let slope = (swell.ba + ripple.ab - 1.0) * 0.09;
    let normal = normalize(vec3f(slope.x, 1.0, slope.y));
    let view = normalize(point.from_eye);
    var mirrored = reflect(view, normal);
    mirrored.y = abs(mirrored.y);

    let light = scene.daylight;
    let fresnel = 0.04 + 0.96 * pow(saturate(1.0 + dot(view, normal)), 4.0);
    let sunlight = light.sun * scene_sunlight(position, normal);
    let glitter = sunlight * (3.0 * pow(saturate(dot(mirrored, light.to_sun)), 400.0));
    let body = DEEP_COLOR * (sunlight * light.to_sun.y + light.sky_light);
    let color = mix(body, reflection(position, mirrored) + glitter, fresnel);

    let depth = max(scene.water_level - ground_height(position.xz), 0.0);
    let opacity = mix(1.0 - exp2(-1.2 * depth), 1.0, fresnel) * saturate(depth * 8.0);
    return vec4f(scene_hazed(color, position), opacity);
}
