// What the painted maps, the limits and the natural patches say about one place.
// Blades and turf both ask here, which is why they agree.

// Height, density, sunlight and species.
@group(GRASS_GROUP) @binding(3) var grass_amounts: texture_2d<f32>;
@group(GRASS_GROUP) @binding(4) var grass_tints: texture_2d<f32>;
// Four unrelated noises that tile.
@group(GRASS_GROUP) @binding(5) var grass_patches: texture_2d<f32>;
@group(GRASS_GROUP) @binding(6) var grass_clamping: sampler;
@group(GRASS_GROUP) @binding(7) var grass_repeating: sampler;

struct GrassHabitat {
    density: f32,
    height: f32,
    sunlight: f32,
    dryness: f32,
    tint: vec3f,
    noise: vec4f,
    // The four nearest texels: 0 for the natural mix or a species plus one, and their weights.
    painted: vec4u,
    weights: vec4f,
}

fn grass_map_texel(xz: vec2f) -> vec2f {
    return xz * grass_field.map_transform.xy + grass_field.map_transform.zw;
}

fn grass_noise_uv(position: vec3f) -> vec2f {
    // Shearing by height keeps the sides of a planet from showing streaks.
    let sheared = position.xz + (position.y - grass_field.gravity.y) * grass_field.gravity.w * 0.7;
    return sheared * grass_field.patch_transform.xy + grass_field.patch_transform.zw;
}

fn grass_noise(uv: vec2f) -> vec4f {
    return textureSampleLevel(grass_patches, grass_repeating, uv, 0.0);
}

fn grass_within_limits(position: vec3f, normal: vec3f) -> f32 {
    let from_centre = distance(position, grass_field.gravity.xyz);
    let altitude = select(position.y + grass_field.origin_altitude, from_centre, grass_field.gravity.w > 0.0);
    let clearance = min(altitude - grass_field.altitude_limit.x, grass_field.altitude_limit.y - altitude);
    let slope = grass_field.slope_limit;
    let level = saturate((dot(normal, grass_up(position)) - slope.y) / (slope.x - slope.y));
    return level * saturate(clearance / grass_field.altitude_fade);
}

// `presence` is the ground's own: 0 in a hole.
fn grass_habitat(position: vec3f, normal: vec3f, presence: f32) -> GrassHabitat {
    let size = vec2f(textureDimensions(grass_amounts));
    let texel = clamp(grass_map_texel(position.xz) - 0.5, vec2f(0.0), size - 1.0);
    let low = vec2i(texel);
    let high = min(low + 1, vec2i(size) - 1);
    let corners = mat4x4f(
        textureLoad(grass_amounts, low, 0),
        textureLoad(grass_amounts, vec2i(high.x, low.y), 0),
        textureLoad(grass_amounts, vec2i(low.x, high.y), 0),
        textureLoad(grass_amounts, high, 0),
    );
    let blend = vec4f(1.0 - fract(texel), fract(texel));
    let weights = blend.xzxz * blend.yyww;
    let amounts = corners * weights;
    let painted = vec4u(round(transpose(corners)[3] * 255.0));

    let noise = grass_noise(grass_noise_uv(position));
    let allowed = presence * grass_within_limits(position, normal);
    let tint = textureSampleLevel(grass_tints, grass_clamping, (texel + 0.5) / size, 0.0).rgb * (255.0 / 128.0);
    let hue = (noise.z - 0.5) * vec3f(0.8, 0.35, -0.1) + (noise.w - 0.5) * 0.45;
    let dry_from = 0.8 - 1.5 * grass_field.dryness;

    var habitat: GrassHabitat;
    habitat.density = amounts.y * allowed;
    habitat.height = amounts.x * mix(0.4, 1.0, allowed);
    habitat.sunlight = amounts.z;
    habitat.dryness = smoothstep(0.0, 0.8, noise.x - dry_from) * saturate(20.0 * grass_field.dryness);
    habitat.tint = tint * (1.0 + hue * grass_field.variation);
    habitat.noise = noise;
    habitat.painted = select(painted, vec4u(0u), painted > vec4u(grass_field.species_count));
    habitat.weights = weights;
    return habitat;
}

// The share of the field's density that one species has here.
fn grass_species_share(habitat: GrassHabitat, index: u32) -> f32 {
    let species = grass_field.species[index];
    // Each species reads the noises along its own direction, so their drifts do not coincide.
    let drift = dot(habitat.noise.zw - 0.5, grass_heading(f32(index) * 0.382));
    let natural = species.share * (1.0 + species.patchiness * clamp(8.0 * drift, -1.0, 1.0));
    let planted = select(vec4f(0.0), vec4f(1.0), habitat.painted == vec4u(index + 1u));
    let shares = select(planted, vec4f(natural), habitat.painted == vec4u(0u));
    return habitat.density * dot(shares, habitat.weights);
}

// A gust turns up the blades' pale, waxy backs. Short grass hardly bends.
fn grass_sheen(habitat: GrassHabitat, wind: vec3f) -> f32 {
    return grass_field.sheen * habitat.height * smoothstep(3.0, 10.0, length(wind));
}

// Applies the place to a colour and its occlusion. Linear in both, so it commutes with averaging.
fn grass_weathered(colour: vec4f, habitat: GrassHabitat, sheen: f32) -> vec4f {
    let albedo = colour.rgb * habitat.tint;
    let pale = albedo * 1.35 + dot(albedo, vec3f(0.15, 0.3, 0.05));
    // Short or sparse grass lets the light down to its roots.
    let depth = sqrt(habitat.height * mix(0.3, 1.0, habitat.density));
    return vec4f(mix(albedo, pale, sheen), mix(0.8, colour.a, depth));
}
