// The host's shadow map, as blades and turf both read it.

@group(2) @binding(0) var<uniform> sun: Scene;
@group(3) @binding(0) var shadow_map: texture_depth_2d;
@group(3) @binding(1) var shadow_sampler: sampler_comparison;

// 0 in shade and 1 in the sun, or off the map.
fn sunlight(position: vec3f) -> f32 {
    let clip = sun.clip_from_world * vec4f(position, 1.0);
    let texel = 1.0 / vec2f(textureDimensions(shadow_map));
    var lit = 0.0;
    for (var tap = 0; tap < 4; tap++) {
        let uv = clip.xy * vec2f(0.5, -0.5) + 0.5 + (vec2f(vec2i(tap % 2, tap / 2)) - 0.5) * texel;
        lit += 0.25 * textureSampleCompareLevel(shadow_map, shadow_sampler, uv, clip.z);
    }
    return select(1.0, lit, all(abs(clip.xy) < vec2f(1.0)) && clip.z > 0.0);
}

// `surface.occlusion` already holds the grass's shade on itself, so look the shadow up from where
// the sun's ray enters the canopy.
fn shadowed_grass(surface: GrassSurface) -> vec3f {
    return grass_light(surface, sunlight(grass_shadow_position(surface, scene.to_sun) + 0.05 * scene.to_sun));
}
