// A capsule swept along a straight path, and what it does to a plant. Mirrors `field/trampling.rs`.

struct GrassStamp {
    // The capsule's axis where the sweep ends.
    start: vec3f,
    radius: f32,
    axis: vec3f,
    // Seconds since the sweep ended, and how long it took.
    age: f32,
    motion: vec3f,
    duration: f32,
}

const GRASS_TRAMPLE_TEXELS = 512;
// Blades beyond the capsule's skin still lean away from it.
const GRASS_PARTING = 0.25;

struct GrassTrampling {
    // The window's low corner this frame in xy, and last frame in zw.
    corners: vec4f,
    // Texels that the window has moved by.
    scroll: vec2i,
    texel_size: f32,
    recovery: f32,
    // Of the texture, that holds this frame.
    layer: u32,
    // Whether anything is still pressed.
    in_use: u32,
    count: u32,
    stamps: array<GrassStamp, 1024>,
}

@group(0) @binding(9) var<uniform> grass_trampling: GrassTrampling;

fn grass_stamp_touches(stamp: GrassStamp, low: vec3f, high: vec3f) -> bool {
    let margin = stamp.radius + GRASS_PARTING;
    let least = stamp.start + min(stamp.axis, vec3f(0.0)) - max(stamp.motion, vec3f(0.0)) - margin;
    let most = stamp.start + max(stamp.axis, vec3f(0.0)) - min(stamp.motion, vec3f(0.0)) + margin;
    return all(least <= high) && all(most >= low);
}

// From the capsule's axis, `back` of the way along its sweep, to the nearest of the plant's lower half.
fn grass_stamp_gap(stamp: GrassStamp, back: f32, root: vec3f, up: vec3f) -> vec3f {
    let start = stamp.start - stamp.motion * back;
    let square = max(dot(stamp.axis, stamp.axis), 1e-9);
    let on_axis = start + stamp.axis * saturate(dot(root - start, stamp.axis) / square);
    return root + up * clamp(dot(on_axis - root, up), 0.0, 0.6 * grass_field.canopy_height) - on_axis;
}

fn grass_stamp_depth(stamp: GrassStamp, back: f32, gap: vec3f, ago: f32) -> f32 {
    let contact = saturate((stamp.radius + GRASS_PARTING - length(gap)) / (0.35 * stamp.radius + GRASS_PARTING));
    return contact - (stamp.age - ago + back * stamp.duration) / grass_trampling.recovery;
}

// The direction pressed in, and how much pressing was left `ago` seconds before this frame.
fn grass_stamp_press(stamp: GrassStamp, root: vec3f, up: vec3f, ago: f32) -> vec4f {
    let latest = max(ago - stamp.age, 0.0) / max(stamp.duration, 1e-6);
    if latest >= 0.999 {
        return vec4f(0.0);
    }
    // Along its own axis a capsule's travel changes nothing, so only the rest finds the closest pass.
    let square = max(dot(stamp.motion, stamp.motion), 1e-12);
    var back = latest;
    for (var refinement = 0; refinement < 3; refinement++) {
        back = clamp(back - dot(grass_stamp_gap(stamp, back, root, up), stamp.motion) / square, latest, 1.0);
    }
    let gap = grass_stamp_gap(stamp, back, root, up);
    let latest_gap = grass_stamp_gap(stamp, latest, root, up);
    let depth = max(grass_stamp_depth(stamp, back, gap, ago), grass_stamp_depth(stamp, latest, latest_gap, ago));

    // Standing, it parts the grass all round. Moving, it parts it to the sides and lays it forwards.
    let moving = smoothstep(0.05, 0.6, sqrt(square) / max(stamp.duration, 1e-6));
    let forwards = stamp.motion * inverseSqrt(square) * moving;
    let aside = (gap - forwards * dot(gap, forwards)) / (stamp.radius + GRASS_PARTING);
    let direction = 1.3 * aside + forwards;
    let level = direction - up * dot(direction, up);
    return vec4f(level * inverseSqrt(dot(level, level) + 1e-4), depth);
}
