// The host's camera, light and sky. Nothing here knows about grass.

struct Scene {
    clip_from_world: mat4x4f,
    world_from_clip: mat4x4f,
    eye: vec3f,
    to_sun: vec3f,
    sun_colour: vec3f,
    sky_colour: vec3f,
}

@group(1) @binding(0) var<uniform> scene: Scene;

const UP = vec3f(0.0, 1.0, 0.0);
const SOIL = vec3f(0.24, 0.16, 0.09);
// Two triangles that meet where x + y = 1.
const QUAD = array(vec2f(0, 0), vec2f(0, 1), vec2f(1, 0), vec2f(1, 0), vec2f(0, 1), vec2f(1, 1));

struct Point {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(perspective, centroid) position: vec3f,
    @location(1) @interpolate(perspective, centroid) normal: vec3f,
}

fn place(position: vec3f, normal: vec3f) -> Point {
    return Point(scene.clip_from_world * vec4f(position, 1.0), position, normal);
}

// Six vertices of level ground, out to the horizon.
@vertex
fn plain_vertex(@builtin(vertex_index) index: u32) -> Point {
    let xz = (QUAD[index] - 0.5) * 4000.0;
    return place(vec3f(xz.x, 0.0, xz.y), UP);
}

struct Screen {
    @builtin(position) pixel: vec4f,
    @location(0) clip: vec2f,
}

// Three vertices over the viewport, at the far plane.
@vertex
fn screen_vertex(@builtin(vertex_index) index: u32) -> Screen {
    let clip = QUAD[index] * 4.0 - 1.0;
    return Screen(vec4f(clip, 0.0, 1.0), clip);
}

fn unproject(screen: Screen, depth: f32) -> vec3f {
    let position = scene.world_from_clip * vec4f(screen.clip, depth, 1.0);
    return position.xyz / position.w;
}

fn ray(screen: Screen) -> vec3f {
    return normalize(unproject(screen, 0.001) - scene.eye);
}

fn matte(albedo: vec3f, normal: vec3f, shadow: f32) -> vec3f {
    let sun = scene.sun_colour * shadow * saturate(dot(normal, scene.to_sun));
    return albedo * (sun + scene.sky_colour * (0.75 + 0.25 * normal.y));
}

fn random(cell: vec2f) -> f32 {
    var bits = dot(vec2u(vec2i(cell)), vec2u(0x9e3779b1u, 0x85ebca77u));
    bits = (bits ^ (bits >> 15u)) * 0xc2b2ae3du;
    return f32(bits >> 8u) / 16777216.0;
}

// Five octaves of value noise, from 0 to 1.
fn noise(at: vec2f) -> f32 {
    var sum = 0.0;
    for (var scale = 1.0; scale < 32.0; scale *= 2.1) {
        let cell = floor(at * scale);
        let blend = smoothstep(vec2f(0.0), vec2f(1.0), at * scale - cell);
        let left = vec2f(random(cell), random(cell + vec2f(0.0, 1.0)));
        let right = vec2f(random(cell + vec2f(1.0, 0.0)), random(cell + 1.0));
        let edge = mix(left, right, blend.x);
        sum += mix(edge.x, edge.y, blend.y) / scale;
    }
    return sum * 0.53;
}

fn clear_sky(direction: vec3f) -> vec3f {
    let glow = pow(saturate(dot(direction, scene.to_sun)), 5.0);
    let horizon = 0.75 * scene.sky_colour + scene.sun_colour * (0.13 + 0.16 * glow);
    return mix(scene.sky_colour * vec3f(0.25, 0.5, 0.95), horizon, exp(-4.5 * abs(direction.y)));
}

fn sky(direction: vec3f) -> vec3f {
    let density = noise(direction.xz / (abs(direction.y) + 0.12) * 1.1 + 7.0);
    let cloud = smoothstep(0.52, 0.78, density) * smoothstep(0.01, 0.15, direction.y);
    return mix(clear_sky(direction), 0.55 * scene.sky_colour + 0.31 * scene.sun_colour, cloud);
}

// It starts about where blades end, so that they need no hook for it.
fn haze(colour: vec3f, position: vec3f) -> vec3f {
    let offset = position - scene.eye;
    let air = max(length(offset) - 100.0, 0.0);
    return mix(clear_sky(normalize(offset)), colour, exp(-air / 1500.0));
}

@fragment
fn sky_fragment(screen: Screen) -> @location(0) vec4f {
    let direction = ray(screen);
    let land = matte(vec3f(0.135, 0.19, 0.04), UP, 1.0) * mix(0.08, 1.0, exp(12.0 * direction.y));
    let on_land = scene.eye + direction * scene.eye.y / max(-direction.y, 1e-6);
    return vec4f(select(haze(land, on_land), sky(direction), direction.y > 0.0), 1.0);
}
