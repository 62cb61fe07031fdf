// What every pass knows: the view, the daylight, the shadows and the haze.
// It is group 1 everywhere, because grass keeps group 0 for itself.

const CASCADES = 3u;

struct Daylight {
    to_sun: vec3f,
    haze_per_metre: f32,
    sun: vec3f,
    cloud_cover: f32,
    sky_light: vec3f,
    bounce_light: vec3f,
    zenith: vec3f,
    horizon_sunward: vec3f,
    horizon_opposite: vec3f,
    exposure: f32,
}

struct Scene {
    // Takes positions relative to the eye, so that a distant render origin costs no precision here.
    clip_from_eye: mat4x4f,
    // The axes of the view being drawn, which is the sun's in a shadow pass.
    right: vec3f,
    up: vec3f,
    // The player's eye, in every pass: levels of detail follow it.
    eye: vec3f,
    // Seconds, wrapped to stay exact. Anything periodic takes a whole number of turns in 1,000 s.
    time: f32,
    map_centre: vec3f,
    water_level: f32,
    cloud_drift: vec2f,
    // The tangents of half the field of view.
    lens: vec2f,
    daylight: Daylight,
    shadow_from_eye: array<mat4x4f, CASCADES>,
    shadow_reach: vec3f,
    shadow_texel: vec3f,
    prop_range: f32,
    mean_wind: vec3f,
    shows_rings: u32,
    shows_tiles: u32,
    // The brush's outline: centre in xz, then radius (0 for none).
    brush: vec3f,
}

@group(1) @binding(0) var<uniform> scene: Scene;
@group(1) @binding(1) var scene_shadows: texture_depth_2d_array;
@group(1) @binding(2) var scene_shadow_sampler: sampler_comparison;
@group(1) @binding(3) var scene_noise_texture: texture_2d<f32>;
@group(1) @binding(4) var scene_sampler: sampler;

const CLOUD_SHADOW_METRES = 2600.0;
// The share of the sun that lit surroundings throw into a shadow.
const SCATTERED_INTO_SHADOW = 0.09;
const HAZE_SCALE_HEIGHT = 420.0;
// Air scatters blue most, so hills turn blue before they fade into the horizon.
const HAZE_SPECTRUM = vec3f(0.72, 0.95, 1.4);

fn scene_clip(position: vec3f) -> vec4f {
    return scene.clip_from_eye * vec4f(position - scene.eye, 1.0);
}

// Tiling noise about 0.5. Red: broad shapes. Green: billows. Blue and alpha: fine grain.
fn scene_noise(uv: vec2f) -> vec4f {
    return textureSampleLevel(scene_noise_texture, scene_sampler, uv, 0.0);
}

fn scene_clear_sky(direction: vec3f) -> vec3f {
    let light = scene.daylight;
    let facing = dot(direction, light.to_sun);
    let sunward = facing * 0.5 + 0.5;
    let horizon = mix(light.horizon_opposite, light.horizon_sunward, sunward * sunward * sunward);
    // Red gives out first, so the sky climbs through pale green-blue and never through mauve.
    let thickness = exp2(vec3f(-9.5, -6.8, -6.0) * max(direction.y, 0.0));
    let glow = 0.0035 / (1.016 - facing);
    return mix(light.zenith, horizon, thickness) + light.sun * glow;
}

struct Haze {
    transmittance: vec3f,
    light: vec3f,
}

fn scene_haze(position: vec3f) -> Haze {
    let offset = position - scene.eye;
    let range = max(length(offset), 1e-3);
    let thinning = 1.0 / (1.0 + max(offset.y, 0.0) / HAZE_SCALE_HEIGHT);
    let transmittance = exp2(-scene.daylight.haze_per_metre * range * thinning * HAZE_SPECTRUM);
    return Haze(transmittance, scene_clear_sky(offset / range) * (1.0 - transmittance));
}

fn scene_hazed(color: vec3f, position: vec3f) -> vec3f {
    let haze = scene_haze(position);
    return color * haze.transmittance + haze.light;
}

fn scene_cloud_shadow(position: vec3f) -> f32 {
    let uv = (position.xz - scene.map_centre.xz) / CLOUD_SHADOW_METRES + scene.cloud_drift;
    let threshold = 0.76 - 0.4 * scene.daylight.cloud_cover;
    return 1.0 - 0.6 * smoothstep(threshold, threshold + 0.09, scene_noise(uv).r);
}

// The share of the sun that reaches a point. It is first moved a texel or two along `away`,
// off the surface that would otherwise shadow itself.
// Beyond the last cascade the answer is `distant`.
fn scene_sunlight_or(position: vec3f, away: vec3f, distant: f32) -> f32 {
    let offset = position - scene.eye;
    let range = length(offset);
    let cascade = u32(range > scene.shadow_reach.x) + u32(range > scene.shadow_reach.y);
    let moved = offset + away * (1.5 * scene.shadow_texel[cascade]);
    let at = (scene.shadow_from_eye[cascade] * vec4f(moved, 1.0)).xyz;
    let uv = at.xy * vec2f(0.5, -0.5) + 0.5;
    let lit = textureSampleCompareLevel(scene_shadows, scene_shadow_sampler, uv, cascade, at.z);
    let beyond = saturate(5.0 * range / scene.shadow_reach.z - 4.0);
    return mix(mix(lit, distant, beyond), 1.0, SCATTERED_INTO_SHADOW) * scene_cloud_shadow(position);
}

fn scene_sunlight(position: vec3f, away: vec3f) -> f32 {
    return scene_sunlight_or(position, away, 1.0);
}

fn scene_ambient(normal: vec3f) -> vec3f {
    return mix(scene.daylight.bounce_light, scene.daylight.sky_light, normal.y * 0.5 + 0.5);
}

fn scene_light_matt(position: vec3f, normal: vec3f, albedo: vec3f) -> vec3f {
    let facing = saturate(dot(normal, scene.daylight.to_sun));
    let sun = scene.daylight.sun * facing * scene_sunlight(position, normal);
    return albedo * (sun + scene_ambient(normal));
}
