// The plainest lighting that does the same work: one sun, a cascade chosen by depth, and nine taps.
// `GROUND` and `SHADOWS` are constants that come before.

struct Sun {
    cascades: array<mat4x4f, 4>,
    bounds: vec4f,
}

@group(1) @binding(0) var<uniform> sun: Sun;
@group(1) @binding(1) var shadow_map: texture_depth_2d_array;
@group(1) @binding(2) var shadow_sampler: sampler_comparison;

fn shade(surface: GrassSurface) -> vec3f {
    let position = vec4f(grass_shadow_position(surface, grass_field.sun_direction), 1.0);
    let depth = (grass_view.clip_from_world * position).w;
    let cascade = u32(dot(step(sun.bounds, vec4f(depth)), vec4f(1.0)));
    if !SHADOWS || cascade == 4u {
        return grass_light(surface, 1.0);
    }
    let clip = sun.cascades[cascade] * position;
    let texel = 1.0 / vec2f(textureDimensions(shadow_map));
    var lit = 0.0;
    for (var tap = 0; tap < 9; tap++) {
        let uv = clip.xy * vec2f(0.5, -0.5) + 0.5 + vec2f(vec2i(tap % 3, tap / 3) - 1) * texel;
        lit += textureSampleCompareLevel(shadow_map, shadow_sampler, uv, cascade, clip.z) / 9.0;
    }
    return grass_light(surface, lit);
}
