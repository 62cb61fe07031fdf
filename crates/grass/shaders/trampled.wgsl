// How far a plant is pressed down, this frame or the last.

@group(0) @binding(10) var grass_trails: texture_2d_array<u32>;

fn grass_trail_texel(texel: vec2i, layer: u32) -> vec3f {
    let stored = textureLoad(grass_trails, texel, layer, 0).xy;
    let depth = bitcast<f32>(stored.y);
    return vec3f(unpack2x16snorm(stored.x) * depth, depth);
}

fn grass_trail_press(xz: vec2f, previous: bool) -> vec4f {
    let corner = select(grass_trampling.corners.xy, grass_trampling.corners.zw, previous);
    let layer = grass_trampling.layer ^ u32(previous);
    let texel = (xz - corner) / grass_trampling.texel_size - 0.5;
    let to_edge = min(texel, f32(GRASS_TRAMPLE_TEXELS - 1) - texel);
    let inside = saturate(min(to_edge.x, to_edge.y) / 32.0);
    if inside <= 0.0 {
        return vec4f(0.0);
    }
    let low = vec2i(texel);
    let blend = fract(texel);
    let near = mix(grass_trail_texel(low, layer), grass_trail_texel(low + vec2i(1, 0), layer), blend.x);
    let far = mix(grass_trail_texel(low + vec2i(0, 1), layer), grass_trail_texel(low + 1, layer), blend.x);
    let press = mix(near, far, blend.y);
    return vec4f(vec3f(press.x, 0.0, press.y) / max(press.z, 1e-6), press.z * inside);
}

// A mesh has no plane to scroll a texture over, so its plants look through the recent stamps.
fn grass_listed_press(root: vec3f, up: vec3f, stamps: vec2u, previous: bool) -> vec4f {
    let ago = select(0.0, grass_field.time_step, previous);
    var direction = vec3f(0.0);
    var weight = 1e-9;
    var deepest = 0.0;
    for (var index = stamps.x; index < stamps.y; index++) {
        let press = grass_stamp_press(grass_trampling.stamps[index], root, up, ago);
        let say = pow(max(press.w, 1e-6), 8.0);
        direction += press.xyz * say;
        weight += say;
        deepest = max(deepest, press.w);
    }
    return vec4f(direction / weight, deepest);
}

// `stamps` is the range of listed stamps that may touch the plant.
fn grass_press(root: vec3f, up: vec3f, stamps: vec2u, previous: bool) -> vec4f {
    var press = vec4f(0.0);
    if grass_is_on_mesh() {
        press = grass_listed_press(root, up, stamps, previous);
    } else if grass_trampling.in_use != 0u {
        press = grass_trail_press(root.xz, previous);
    }
    // It lies flat for a while, then rises and eases to a stop.
    return vec4f(press.xyz, smoothstep(0.0, 0.8, press.w));
}

// The share of its height that grass stands at, or a little less.
fn grass_standing(habitat: GrassHabitat, press: vec4f) -> f32 {
    return habitat.height * (1.0 - press.w);
}
