// How a plant stands at one moment, under its own weight, the wind and feet.
//
// A bend is a vector in the ground's plane: about its length in radians for small bends, and flat
// at a length of 2. Bends add, and turn into directions by stereographic projection, which needs
// no trigonometry and has no direction in which it breaks down.

struct GrassStance {
    root: vec3f,
    up: vec3f,
    ground_normal: vec3f,
    // Towards the camera that decides detail.
    to_viewer: vec3f,
    // Multiplies the plant's length, and its head's.
    scale: vec2f,
}

struct GrassForces {
    wind: vec3f,
    time: f32,
    // The direction that the plant is pressed in, and how far, from 0 to 1.
    press: vec4f,
}

struct GrassPose {
    spine: GrassSpine,
    side: vec3f,
}

fn grass_bent(up: vec3f, bend: vec3f) -> vec3f {
    let square = 0.25 * dot(bend, bend);
    return (up * (1.0 - square) + bend) / (1.0 + square);
}

// Carries a vector in the ground's plane through the same rotation.
fn grass_carried(up: vec3f, bend: vec3f, vector: vec3f) -> vec3f {
    return vector - (0.5 * bend + up) * (dot(bend, vector) / (1.0 + 0.25 * dot(bend, bend)));
}

fn grass_flattened(vector: vec3f, up: vec3f) -> vec3f {
    return vector - up * dot(vector, up);
}

// The spine that starts and ends in the given directions and is exactly `size` long.
fn grass_spine(root: vec3f, start: vec3f, end: vec3f, size: f32) -> GrassSpine {
    let sine = clamp(0.5 * distance(start, end), 0.02, 0.999);
    let arc = 1.0 + (1.0 - sine * sine) / sine * 0.5 * log((1.0 + sine) / (1.0 - sine));
    let leg = size / arc;
    return GrassSpine(root, start * leg, (start + end) * leg);
}

fn grass_wind_bend(plant: GrassPlant, up: vec3f, forces: GrassForces) -> vec3f {
    let wind = grass_flattened(forces.wind, up);
    let push = wind * (3.4 * plant.compliance / (length(wind) + GRASS_HALF_BENDING_WIND));
    let sway = grass_heading(fract(forces.time * plant.frequency) + plant.phase);
    let flutter = 2.0 * sway.x * sway.y;
    return push * (1.0 + 0.2 * sway.x) + cross(up, push) * (0.1 * sway.y + 0.05 * flutter);
}

// Two perpendicular directions in the plane across `up`, which are x and z on level ground.
fn grass_in_plane(up: vec3f, heading: vec2f) -> vec3f {
    let mirror = select(-1.0, 1.0, up.y > -0.9999);
    let level = vec3f(heading.x, 0.0, heading.y);
    return level - (up + vec3f(0.0, mirror, 0.0)) * (dot(level, up) / (1.0 + mirror * up.y));
}

fn grass_turned(heading: vec2f, turns: f32) -> vec2f {
    let turn = grass_heading(turns);
    return heading * turn.x + vec2f(-heading.y, heading.x) * turn.y;
}

fn grass_pose(plant: GrassPlant, strip: u32, stance: GrassStance, forces: GrassForces) -> GrassPose {
    let species = grass_field.species[plant.species];
    let is_tuft = species.shape == GRASS_TUFT;
    // Tufts sit square on the ground and lean a little to the camera. Other plants grow upwards.
    let tuft_up = stance.ground_normal + 0.12 * grass_flattened(stance.to_viewer, stance.ground_normal);
    let standing = select(mix(stance.up, stance.ground_normal, 0.25), tuft_up, is_tuft);
    let up = normalize(mix(standing, stance.ground_normal, forces.press.w));
    // A third of a turn apart, so the quads cross at 60 degrees and lean away from each other.
    let facing = grass_in_plane(up, grass_turned(plant.facing, select(0.0, f32(strip) / 3.0, is_tuft)));

    let wind = grass_wind_bend(plant, up, forces) * min(2.0 * stance.scale.x, 1.0);
    let pressed = grass_flattened(forces.press.xyz, up) + 0.3 * facing;
    let low = mix(facing * plant.lean + 0.3 * wind, 1.45 * pressed, forces.press.w);
    let high = mix(facing * (plant.lean + plant.curl) + 1.25 * wind, 1.8 * pressed, forces.press.w);
    let end = grass_bent(up, high);
    let stalk = grass_spine(stance.root, grass_bent(up, low), end, plant.length * stance.scale.x);
    let side = cross(up, facing);
    if !grass_is_head(plant, strip) {
        return GrassPose(stalk, grass_carried(up, 0.5 * (low + high), side));
    }

    // Petals open to the sky, whatever the stem does. Seeds carry on from it and hang.
    let is_flower = species.shape == GRASS_FLOWER;
    let nod = high * select(1.0, 0.6, is_flower);
    let axis = grass_bent(up, nod);
    let heading = grass_turned(plant.facing, f32(strip) / f32(species.strips - 1u));
    let outward = grass_carried(up, nod, grass_in_plane(up, heading)) * species.head_spread;
    let droop = select(0.35 * plant.curl * grass_flattened(facing - up, axis), vec3f(0.0), is_flower);
    let head_start = grass_bent(axis, 0.75 * outward);
    let head_end = grass_bent(axis, 1.25 * outward + droop);
    let head = grass_spine(
        stalk.root + stalk.tip,
        head_start,
        head_end,
        species.head_size.x * plant.girth * stance.scale.y,
    );
    return GrassPose(head, cross(axis, grass_carried(up, nod, grass_in_plane(up, heading))));
}

// The direction across a strip on screen. Seen from its tip a strip has none, and this fades out.
fn grass_sideways(spine: GrassSpine, to_viewer: vec3f) -> vec3f {
    let crossing = cross(spine.tip, to_viewer);
    return crossing * inverseSqrt(dot(crossing, crossing) + 0.05 * dot(spine.tip, spine.tip) + 1e-12);
}

// The least share of its width that a flat strip shows.
const GRASS_LEAST_SHOWN = 0.4;

// Turns a flat strip that would be seen edge-on until some of it shows, and a round one until all does.
fn grass_thickened(pose: GrassPose, to_viewer: vec3f, is_round: bool) -> vec3f {
    let sideways = grass_sideways(pose.spine, to_viewer);
    let shown = dot(pose.side, sideways);
    let sign = select(-1.0, 1.0, shown >= 0.0);
    let wanted = sign * sqrt(mix(shown * shown, 1.0, GRASS_LEAST_SHOWN * GRASS_LEAST_SHOWN));
    let flat = pose.side + sideways * (wanted - shown);
    return select(flat, sideways * (0.93 * sign) + pose.side * (1.0 - dot(sideways, sideways)), is_round);
}

// As a thickened strip passes edge-on, it swaps the face that it shows. This is 0 at that moment,
// and keeps its lighting from jumping.
fn grass_shows_one_face(shape: GrassShape, to_viewer: vec3f) -> f32 {
    let sideways = grass_sideways(shape.spine, to_viewer);
    let shown = abs(dot(shape.side, sideways));
    return mix(1.0, saturate((shown - GRASS_LEAST_SHOWN) / 0.06), smoothstep(0.5, 0.8, dot(sideways, sideways)));
}
