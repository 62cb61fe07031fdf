// Trees are lit at their corners: a crown is many layers deep, and its pixels only cut out leaves.

const BARK = 2u;
const BARK_COLOR = vec3f(0.16, 0.125, 0.09);
const FULL_DETAIL_METRES = 40.0;
const LEAST_DETAIL_METRES = 800.0;
const SWAY_METRES = 300.0;
// Cards shrink away between these distances from the eye, or one would fill the picture from inside a crown.
const PARTING_METRES = vec2f(2.5, 5.0);
const TURNS = 6.2831853;

struct TreeCorner {
    position: vec3f,
    centre: vec3f,
    normal: vec3f,
    uv: vec2f,
    layer: u32,
    openness: f32,
    size: f32,
}

fn sway(prop: Prop, local: vec3f, range: f32) -> vec3f {
    if range > SWAY_METRES {
        return vec3f(0.0);
    }
    let wind = wind_velocity(scene.map_centre + prop.position + vec3f(0.0, 5.0, 0.0)).xz;
    // Saturates, so that no storm takes a tree out of its bounds.
    let push = wind / (length(wind) + 9.0) * (1.0 - range / SWAY_METRES);
    let trunk = 0.8 + 0.2 * sin(scene.time * 0.27 * TURNS + prop.turn.x * 9.0);
    let bough = sin(scene.time * 0.8 * TURNS + dot(local, vec3f(1.3, 0.9, 1.1))) * length(local.xz) * 0.07;
    let bend = push * (local.y * local.y * 0.011 * trunk + bough);
    return vec3f(bend.x, bough * length(push), bend.y);
}

fn tree_corner(prop: Prop, index: u32) -> TreeCorner {
    let corner = model_corner(prop, index);
    let root = scene.map_centre + prop.position;
    let range = distance(root, scene.eye);
    let apparent_range = range / prop.scale;
    let coarseness = pow(saturate((apparent_range - FULL_DETAIL_METRES) / LEAST_DETAIL_METRES), 0.8);
    let local = turned(prop, mix(corner.near, corner.far, coarseness));
    let scale = drawn_scale(prop, range);
    let centre = root + (local + sway(prop, local, apparent_range)) * scale;

    let remaining = saturate(5.0 - 5.0 * apparent_range / corner.vanishes_at);
    let size = mix(corner.card_sizes.x, corner.card_sizes.y, coarseness) * remaining * scale;
    let across = scene.right * corner.card_direction.x + scene.up * corner.card_direction.y;
    let facing = cross(scene.right, scene.up);
    // One large card stands for a whole lobe, and is rounded like one.
    let normal = mix(turned(prop, corner.normal), across * 1.3 + facing * 0.35, 0.1 + 0.7 * coarseness);
    let uv = vec2f(f32(index & 1u), f32((index >> 1u) & 1u));
    let openness = mix(corner.openness, 0.72 + 0.35 * across.y, coarseness);
    return TreeCorner(centre + across * size, centre, normalize(normal), uv, corner.layer, openness, size);
}

struct TreePoint {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
    @location(1) @interpolate(flat) layer: u32,
    // At the centroid, or multisampling would extrapolate a thin trunk's light to below zero.
    @location(2) @interpolate(perspective, centroid) light: vec3f,
    @location(3) @interpolate(perspective, centroid) haze: vec3f,
}

fn tree_light(corner: TreeCorner, color: vec3f) -> vec3f {
    let light = scene.daylight;
    let facing = dot(corner.normal, light.to_sun);
    let ambient = scene_ambient(corner.normal) * corner.openness;
    if corner.layer == BARK {
        let sunlight = scene_sunlight(corner.position, corner.normal);
        return BARK_COLOR * (light.sun * saturate(facing) * sunlight + ambient);
    }
    // Light gets some way into a crown, so look for shadow from nearer the sun.
    let probe = mix(corner.centre, corner.position, 0.6) + light.to_sun * (0.5 + corner.size);
    // In a distant wood, the lower the sun the more the trees shade one another.
    let in_a_wood = saturate(0.15 + 1.2 * light.to_sun.y) * corner.openness;
    let sunlight = light.sun * scene_sunlight_or(probe, light.to_sun, in_a_wood);
    let backlit = saturate(dot(normalize(corner.position - scene.eye), light.to_sun));
    let through = vec3f(1.15, 1.05, 0.4) * (0.12 + 0.5 * backlit * backlit) * corner.openness;
    return color * (sunlight * (saturate(0.3 + 0.7 * facing) * (0.25 + 0.75 * corner.openness) + through) + ambient * 1.2);
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> TreePoint {
    let prop = drawn_prop(instance);
    let corner = tree_corner(prop, index);
    let haze = scene_haze(corner.centre);
    let light = tree_light(corner, prop.color) * haze.transmittance;
    let kept = smoothstep(PARTING_METRES.x, PARTING_METRES.y, distance(corner.centre, scene.eye));
    let position = corner.position + (corner.centre - corner.position) * (1.0 - kept);
    return TreePoint(scene_clip(position), corner.uv, corner.layer, light, haze.light);
}

@fragment
fn fragment(point: TreePoint) -> @location(0) vec4f {
    let texel = textureSample(foliage, scene_sampler, point.uv, point.layer);
    let coverage = saturate((texel.a - 0.36) / max(fwidth(texel.a), 1e-3) + 0.5);
    if coverage < 0.3 {
        discard;
    }
    let hue = mix(vec3f(1.0, 1.25, 1.35), vec3f(1.65, 1.45, 1.2), texel.g);
    return vec4f(point.light * hue * texel.r + point.haze, coverage);
}

struct TreeOutline {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
    @location(1) @interpolate(flat) layer: u32,
}

@vertex
fn depth_vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> TreeOutline {
    let corner = tree_corner(drawn_prop(instance), index);
    return TreeOutline(scene_clip(corner.position), corner.uv, corner.layer);
}

@fragment
fn depth_fragment(point: TreeOutline) {
    if textureSampleLevel(foliage, scene_sampler, point.uv, point.layer, 3.0).a < 0.45 {
        discard;
    }
}
