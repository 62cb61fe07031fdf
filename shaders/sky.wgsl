// The sky, the sun, and ranges of hills beyond the edge of the map.

const SUN_COSINE = 0.99993;
const PLAIN_COLOR = vec3f(0.08, 0.12, 0.1);
const RANGES = 3;
const HIGHEST_RANGE = 0.11;

fn behind_ranges(sky: vec3f, direction: vec3f) -> vec3f {
    let bearing = normalize(direction.xz + 1e-6);
    let haze = scene_clear_sky(direction);
    var color = sky;
    for (var range = 0; range < RANGES; range++) {
        let nearness = f32(range + 1) / f32(RANGES);
        let noise = scene_noise(bearing * (0.42 - 0.12 * nearness) + nearness * 0.37);
        let crest = (noise.r - 0.22 - 0.08 * noise.g) * HIGHEST_RANGE * (1.45 - nearness);
        let below = crest - direction.y;
        // Mist lies in the valleys, so each range is darkest at its crest.
        let solidity = (0.14 + 0.2 * nearness) * exp2(-22.0 * max(below, 0.0));
        let hill = mix(haze, scene.daylight.zenith * 0.55, solidity);
        color = mix(color, hill, saturate(below * 900.0));
    }
    // Below them lies a plain, for maps whose edge is in sight.
    let plain = PLAIN_COLOR * (scene.daylight.sun * scene.daylight.to_sun.y + scene.daylight.sky_light);
    return mix(color, plain, 0.85 * (1.0 - exp2(7.0 * min(direction.y, 0.0))));
}

@fragment
fn fragment(point: ScreenPoint) -> @location(0) vec4f {
    let across = point.ndc * scene.lens;
    let direction = normalize(cross(scene.up, scene.right) + scene.right * across.x + scene.up * across.y);
    let facing = dot(direction, scene.daylight.to_sun);
    let disc = smoothstep(SUN_COSINE - 1.2e-4, SUN_COSINE + 4e-5, facing);
    // Stands in for the glare in a lens.
    let halo = 8e-4 / (1.0007 - facing);
    var color = cloudy_sky(direction) + scene.daylight.sun * (4.0 * disc * disc + halo);
    if direction.y < HIGHEST_RANGE {
        color = behind_ranges(color, direction);
    }
    return vec4f(color, 1.0);
}
