// The colour of the ground: grass's turf, over rock, soil and shore.

override HAS_HOLES: bool;

const SOIL = vec3f(0.15, 0.105, 0.06);
const ROCK = vec3f(0.16, 0.15, 0.135);
const SAND = vec3f(0.26, 0.215, 0.14);
// Beyond this many metres a gust front is thinner than a pixel, and would only shimmer.
const GUST_RANGE = 450.0;

fn bare_albedo(position: vec3f, normal: vec3f, broad: vec4f, fine: vec4f) -> vec3f {
    let above_water = position.y - scene.water_level;
    let sand = SAND * mix(0.45, 1.0, smoothstep(0.0, 0.25, above_water));
    let rock = ROCK * (0.3 + 0.8 * broad.r + 0.7 * broad.g);
    let land = mix(rock, SOIL, smoothstep(0.8, 0.92, normal.y));
    return mix(sand, land, smoothstep(0.4, 1.2, above_water)) * (0.3 + 0.5 * fine.r + 0.9 * fine.b);
}

@fragment
fn fragment(point: GroundPoint) -> @location(0) vec4f {
    let position = point.position;
    let on_map = position.xz - scene.map_centre.xz;
    let broad = textureSample(scene_noise_texture, scene_sampler, on_map / 310.0);
    let fine = textureSample(scene_noise_texture, scene_sampler, on_map / 3.7);
    if HAS_HOLES && ground_presence(position.xz) <= 0.0 {
        discard;
    }
    let normal = ground_normal(position.xz);
    let gusts = saturate(2.0 - 2.0 * distance(position, scene.eye) / GUST_RANGE);
    let turf = grass_turf(position, normal, mix(scene.mean_wind, wind_velocity(position), gusts));

    var color = lit_grass(turf.surface);
    if turf.amount < 0.999 {
        let bare = scene_light_matt(position, normal, bare_albedo(position, normal, broad, fine));
        color = mix(bare, color, turf.amount);
    }
    return vec4f(scene_hazed(color + brush_outline(position), position), 1.0);
}

@fragment
fn cut_holes(point: GroundPoint) {
    if ground_presence(point.position.xz) <= 0.0 {
        discard;
    }
}
