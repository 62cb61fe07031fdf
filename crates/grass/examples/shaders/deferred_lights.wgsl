// The host's lighting pass, which cannot tell grass from anything else.

@group(0) @binding(0) var albedos: texture_2d<f32>;
@group(0) @binding(1) var normals: texture_2d<f32>;
@group(0) @binding(2) var depths: texture_depth_2d;

const LANTERNS = array(
    vec3f(-1.2, 1.15, -3.4),
    vec3f(2.3, 1.25, -5.5),
    vec3f(-0.6, 1.3, -9.5),
    vec3f(-6.5, 1.7, -12.0),
    vec3f(4.0, 1.9, -16.0),
    vec3f(-3.5, 2.1, -25.0),
    vec3f(15.0, 1.7, -24.0),
);
const FLAME = vec3f(1.0, 0.55, 0.2);
const LANTERN_POWER = 4.0;

// The normal's w is the share of light that comes through from behind.
fn diffuse(normal: vec4f, to_light: vec3f) -> f32 {
    let facing = dot(normal.xyz, to_light);
    return saturate(facing) + normal.w * (0.3 + saturate(-facing));
}

@fragment
fn fragment(screen: Screen) -> @location(0) vec4f {
    let pixel = vec2u(screen.pixel.xy);
    let albedo = textureLoad(albedos, pixel, 0);
    let normal = textureLoad(normals, pixel, 0);
    let depth = textureLoad(depths, pixel, 0);
    let position = unproject(screen, max(depth, 1e-5));
    let direction = ray(screen);

    var light = 2.0 * scene.sky_colour + 0.25 * scene.sun_colour * diffuse(normal, scene.to_sun);
    var glow = 0.0;
    for (var index = 0; index < 7; index++) {
        let offset = LANTERNS[index] - position;
        light += FLAME * LANTERN_POWER * diffuse(normal, normalize(offset)) / (dot(offset, offset) + 0.3);
        let off_ray = cross(LANTERNS[index] - scene.eye, direction);
        glow += 0.0012 / (dot(off_ray, off_ray) + 1e-4);
    }
    let surface = haze(albedo.rgb * albedo.a * light, position);
    return vec4f(select(sky(direction), surface, depth > 0.0) + FLAME * glow, 1.0);
}
