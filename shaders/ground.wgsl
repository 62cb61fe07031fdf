// The colour of the ground: grass's turf, over rock, soil and shore.

override HAS_HOLES: bool;

const SOIL = vec3f(0.17, 0.13, 0.075);
const ROCK = vec3f(0.125, 0.135, 0.13);
const SCRUB = vec3f(0.04, 0.07, 0.025);
const SAND = vec3f(0.26, 0.215, 0.14);
// Beyond this many metres a gust front is thinner than a pixel, and would only shimmer.
const GUST_RANGE = 450.0;
const REMOTE_METRES = 650.0;

fn bare_albedo(position: vec3f, normal: vec3f, broad: vec4f, fine: vec4f) -> vec3f {
    let above_water = position.y - scene.water_level;
    let sand = SAND * mix(0.45, 1.0, smoothstep(0.0, 0.25, above_water));
    let rock = ROCK * (0.3 + 0.8 * broad.r + 0.7 * broad.g);
    let land = mix(rock, SOIL, smoothstep(0.85, 0.95, normal.y));
    return mix(sand, land, smoothstep(0.4, 1.2, above_water)) * (0.3 + 0.5 * fine.r + 0.9 * fine.b);
}

@fragment
fn fragment(point: GroundPoint) -> @location(0) vec4f {
    let position = scene.eye + point.from_eye;
    let on_map = position.xz - scene.map_centre.xz;
    let broad = textureSample(scene_noise_texture, scene_sampler, on_map / 730.0);
    let fine = textureSample(scene_noise_texture, scene_sampler, on_map / 3.7);
    if HAS_HOLES && ground_presence(position.xz) <= 0.0 {
        discard;
    }
    let normal = ground_normal(position.xz);
    let range = length(point.from_eye);
    let gusts = saturate(2.0 - 2.0 * range / GUST_RANGE);
    let turf = grass_turf(position, normal, mix(scene.mean_wind, wind_velocity(position), gusts));

    var color = lit_grass(turf.surface);

    // Far beyond any blade, steep slopes turn to scrub and crags, which gives mountains their scale.
    let remoteness = saturate(range / REMOTE_METRES - 1.0);
    let roughness = 1.0 - normal.y + 0.3 * (broad.r - 0.5) + 0.14 * (broad.g - 0.5);
    let amount = turf.amount * (1.0 - remoteness * smoothstep(0.03, 0.12, roughness));
    if amount < 0.999 {
        let scrub = remoteness * (1.0 - smoothstep(0.2, 0.27, roughness));
        let albedo = mix(bare_albedo(position, normal, broad, fine), SCRUB * (0.5 + broad.b), scrub);
        let bumps = vec3f(broad.b - 0.5, 0.0, broad.a - 0.5) * 1.3;
        color = mix(scene_light_matt(position, normalize(normal + bumps), albedo), color, amount);
    }
    return vec4f(scene_hazed(color + brush_outline(position), position), 1.0);
}

@fragment
fn cut_holes(point: GroundPoint) {
    if ground_presence(scene.eye.xz + point.from_eye.xz) <= 0.0 {
        discard;
    }
}
