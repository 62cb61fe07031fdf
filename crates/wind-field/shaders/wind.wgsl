// The wind, as `src/field.rs` computes it, function for function.

// Four travelling waves, one to a lane. Phases are in cycles, at the render origin.
struct WindWaves {
    along_x: vec4f,
    along_z: vec4f,
    phase: vec4f,
    amplitude: vec4f,
}

struct WindBlow {
    centre: vec3f,
    inverse_radius: f32,
    flow: vec3f,
    outward: f32,
    swirl: f32,
}

struct WindAmbient {
    swells: WindWaves,
    fronts: WindWaves,
    eddies: WindWaves,
    mean: vec2f,
    gustiness: f32,
    turbulence: f32,
    lift: f32,
}

struct WindField {
    current: WindAmbient,
    previous: WindAmbient,
    // This frame's sources come first and end at x. The last frame's follow and end at y.
    source_ends: vec2u,
    sources: array<WindBlow, 64>,
}

@group(WIND_GROUP) @binding(0) var<uniform> wind_field: WindField;

const WIND_FRONT_BEND = 0.36;
const WIND_EDDY_BEND = 0.5;
const WIND_SWELL_SHARE = 0.24;
const WIND_FRONT_SHARE = 0.48;

// A cubic through each cycle: smooth, cheaper than a sine, and steeper on its downwind side.
fn wind_heights(waves: WindWaves, position: vec3f, bend: vec4f) -> vec4f {
    let phase = waves.along_x * position.x + waves.along_z * position.z + (waves.phase + bend);
    let t = phase - round(phase);
    return waves.amplitude * t * (0.25 - t * t);
}

fn wind_ambient(ambient: WindAmbient, position: vec3f) -> vec3f {
    let swells = wind_heights(ambient.swells, position, vec4f());
    let fronts = wind_heights(ambient.fronts, position, WIND_FRONT_BEND * (swells + swells.yzwx));
    let eddies = wind_heights(ambient.eddies, position, WIND_EDDY_BEND * (fronts + swells.zwxy));
    let pattern = dot(WIND_SWELL_SHARE * swells + WIND_FRONT_SHARE * fronts, vec4f(1.0));
    let level = clamp(pattern, -1.0, 1.0);
    let gust = 1.0 + ambient.gustiness * level * (1.5 - 0.5 * level * level);
    // Three sums with different signs are uncorrelated.
    let sums = eddies.xy + eddies.zw;
    let differences = eddies.xy - eddies.zw;
    let stirred = ambient.turbulence * gust;
    let along = gust + stirred * (sums.x + sums.y);
    let across = stirred * (sums.x - sums.y);
    let horizontal = along * ambient.mean + across * vec2f(-ambient.mean.y, ambient.mean.x);
    let up = ambient.lift * gust * (differences.x + differences.y);
    return vec3f(horizontal.x, up, horizontal.y);
}

fn wind_sources(first: u32, end: u32, position: vec3f) -> vec3f {
    var sum = vec3f();
    if first < end {
        for (var index = first; index < end; index++) {
            let blow = wind_field.sources[index];
            let offset = (position - blow.centre) * blow.inverse_radius;
            let inside = max(1.0 - dot(offset, offset), 0.0);
            let around = vec3f(offset.z, 0.0, -offset.x);
            sum += inside * inside * (blow.flow + blow.outward * offset + blow.swirl * around);
        }
    }
    return sum;
}

// Metres a second, at a position relative to the render origin.
fn wind_velocity(position: vec3f) -> vec3f {
    return wind_ambient(wind_field.current, position) + wind_sources(0u, wind_field.source_ends.x, position);
}

// One frame ago, at a position relative to this frame's origin.
fn wind_velocity_previous(position: vec3f) -> vec3f {
    let ends = wind_field.source_ends;
    return wind_ambient(wind_field.previous, position) + wind_sources(ends.x, ends.y, position);
}
