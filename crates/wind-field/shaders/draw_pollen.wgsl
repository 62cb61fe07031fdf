// Each mote is a soft dot, drawn out along its motion as a camera's shutter would.

@group(0) @binding(1) var<storage, read> motes: array<Mote>;

const SHUTTER_SECONDS = 1.0 / 150.0;
// A dot that is any smaller shimmers, so it is drawn this large and fainter.
const LEAST_RADIUS_PIXELS = 1.5;
// Motes nearer than the focus blur into faint discs, as through a lens of this radius.
const LENS_METRES = 0.022;
const FOCUS_METRES = 7.0;
// How much brighter a mote is with the sun straight behind it.
const BACKLIGHT = 1.2;

struct PollenVertex {
    @builtin(position) clip: vec4f,
    // Along and across the motion, from -1 to 1.
    @location(0) place: vec2f,
    @location(1) @interpolate(flat, either) colour: vec4f,
}

@vertex
fn pollen_vertex(@builtin(vertex_index) vertex: u32) -> PollenVertex {
    let mote = motes[vertex / 6u];
    if mote.scale == 0.0 {
        return PollenVertex(vec4f(0.0, 0.0, -1.0, 1.0), vec2f(), vec4f());
    }
    let centre = to_view(mote.position);
    let sight = line_of_sight(centre);
    // The dot fades towards its rim, so it looks about half as wide as it is drawn.
    let true_radius = effects.pollen.size * mote.scale;
    let blur = LENS_METRES * saturate(1.0 - length(centre) / FOCUS_METRES);
    let radius = length(vec3f(true_radius, blur, LEAST_RADIUS_PIXELS * pixel_metres(centre)));

    let motion = (camera.view * vec4f(mote.velocity * SHUTTER_SECONDS, 0.0)).xyz;
    let sideways = cross(motion, sight);
    // The nudge gives a mote at rest a direction.
    let across = unit_or_zero(sideways + cross(vec3f(1e-4, 0.0, 0.0), sight));
    let stretch = length(vec2f(1.0, 0.8 * length(sideways) / radius));
    let corner = vec2u(0x32u, 0x2cu) >> vec2u(vertex % 6u);
    let place = 2.0 * vec2f(corner & vec2u(1u)) - 1.0;
    let position = centre + radius * (place.x * stretch * cross(sight, across) + place.y * across);

    let coverage = true_radius * true_radius / (radius * radius * sqrt(stretch));
    let towards_sun = max(dot(sight, camera.to_sun), 0.0);
    let glow = mote.brightness * (1.0 + BACKLIGHT * towards_sun * towards_sun * towards_sun);
    let colour = premultiplied(effects.pollen.colour * glow, coverage * clear_of_lens(centre));
    return PollenVertex(to_clip(position), place, colour);
}

@fragment
fn pollen_fragment(in: PollenVertex) -> @location(0) vec4f {
    let inside = saturate(1.0 - dot(in.place, in.place));
    return in.colour * inside * inside;
}
