// A grown strip (a blade, a stem, a petal or one quad of a tuft) and its shape. Both rasterisers,
// and hosts with pipelines of their own, get every vertex and every colour from here.

// 48 bytes.
struct GrassBlade {
    root: vec3f,
    // The spine is a quadratic Bezier from the root. Its control point and tip are six snorm16
    // in units of the field's reach: x and y here, z in `spine_z`.
    control: u32,
    tip: u32,
    spine_z: u32,
    // Half the width is a quadratic Bezier too. Its first two coefficients are f16. From its lowest
    // bit, `end` has the canopy's top above the root in units of reach (8 bits), segments in sixteenths
    // (8), the third coefficient as a share of the second (4), `start` (6), species (3) and ring (3).
    widths: u32,
    end: u32,
    // Root and tip: square roots of albedo, and occlusion. Then the side vector and sunlight as
    // snorm8, and the ground's normal and detail likewise.
    paint: vec4u,
}

// How far the root, control point and tip have moved since the last frame, as f16.
struct GrassBladeMotion {
    root: vec2u,
    control: vec2u,
    tip: vec2u,
}

// The side vector can be longer than 1 after thickening.
const GRASS_SIDE_SCALE = 1.5;
const GRASS_RUNG_BIAS = 0.4;
const GRASS_START_STEPS = 64.0;

struct GrassSpine {
    root: vec3f,
    // Both relative to the root.
    control: vec3f,
    tip: vec3f,
}

struct GrassShape {
    spine: GrassSpine,
    side: vec3f,
    half_widths: vec3f,
    // Not a whole number: the last segment shrinks away, so detail changes without a jump.
    segments: f32,
    // The share of the segments that is left out at the root, where other grass hides it.
    start: f32,
}

fn grass_spine_point(spine: GrassSpine, along: f32) -> vec3f {
    return spine.root + along * mix(2.0 * spine.control, spine.tip, along);
}

fn grass_spine_tangent(spine: GrassSpine, along: f32) -> vec3f {
    return mix(spine.control, spine.tip - spine.control, along);
}

fn grass_half_width(half_widths: vec3f, along: f32) -> f32 {
    let inner = mix(half_widths.xy, half_widths.yz, along);
    return mix(inner.x, inner.y, along);
}

fn grass_side(paint: vec4u) -> vec3f {
    return unpack4x8snorm(paint.z).xyz * GRASS_SIDE_SCALE;
}

fn grass_shape(blade: GrassBlade) -> GrassShape {
    let z = unpack2x16snorm(blade.spine_z);
    let control = vec3f(unpack2x16snorm(blade.control), z.x) * grass_field.reach;
    let tip = vec3f(unpack2x16snorm(blade.tip), z.y) * grass_field.reach;
    let widths = unpack2x16float(blade.widths);
    let half_widths = vec3f(widths, widths.y * f32((blade.end >> 16u) & 15u) / 15.0);
    let segments = f32((blade.end >> 8u) & 0xffu) / 16.0;
    let start = f32((blade.end >> 20u) & 63u) / GRASS_START_STEPS;
    return GrassShape(GrassSpine(blade.root, control, tip), grass_side(blade.paint), half_widths, segments, start);
}

fn grass_species(blade: GrassBlade) -> u32 {
    return (blade.end >> 26u) & 7u;
}

fn grass_ring(blade: GrassBlade) -> u32 {
    return blade.end >> 29u;
}

fn grass_below_canopy(blade: GrassBlade, position: vec3f) -> f32 {
    return max(unpack4x8unorm(blade.end).x * grass_field.reach - dot(position - blade.root, grass_up(blade.root)), 0.0);
}

// Of those that are drawn.
fn grass_segment_count(shape: GrassShape) -> u32 {
    return u32(ceil(shape.segments) - floor(shape.start * shape.segments));
}

// Where a pair of vertices lies.
struct GrassRung {
    // From 0 at the root to 1 at the tip.
    along: f32,
    centre: vec3f,
    half_width: f32,
}

// Rungs gather towards the tip, which is what shows. The first lies at `start`, on the straight segment
// that it shortens, so trimming moves no edge. Any past the last lie at the tip.
fn grass_rung(shape: GrassShape, index: u32) -> GrassRung {
    let first = shape.start * shape.segments;
    let even = min((floor(first) + f32(index) + vec2f(0.0, 1.0)) / shape.segments, vec2f(1.0));
    let ends = even + GRASS_RUNG_BIAS * even * (1.0 - even);
    let share = select(0.0, fract(first), index == 0u);
    let along = mix(ends.x, ends.y, share);
    let square = mix(ends.x * ends.x, ends.y * ends.y, share);
    let weights = vec3f(1.0 - 2.0 * along + square, 2.0 * (along - square), square);
    let centre = shape.spine.root + weights.y * shape.spine.control + weights.z * shape.spine.tip;
    return GrassRung(along, centre, dot(weights, shape.half_widths));
}

// Not normalised, and on either side.
fn grass_shape_normal(shape: GrassShape, along: f32) -> vec3f {
    return cross(grass_spine_tangent(shape.spine, along), shape.side);
}

// Albedo and occlusion between a strip's two ends.
fn grass_gradient(root: vec4f, tip: vec4f, along: f32) -> vec4f {
    return mix(root, tip, vec4f(vec3f(along), along * along));
}

fn grass_pack_colour(colour: vec4f) -> u32 {
    return pack4x8unorm(vec4f(sqrt(max(colour.rgb, vec3f(0.0))), colour.a));
}

fn grass_unpack_colour(bits: u32) -> vec4f {
    let stored = unpack4x8unorm(bits);
    return vec4f(stored.rgb * stored.rgb, stored.a);
}

// How much darker the midrib is than the edges.
fn grass_rib(paint: vec4u) -> f32 {
    return select(0.3 * unpack4x8snorm(paint.w).w, 0.0, grass_field.stylised != 0u);
}

fn grass_ribbed(rib: f32, across: f32) -> f32 {
    return 1.0 + rib * (abs(across) - 0.5);
}

fn grass_colour(paint: vec4u, along: f32, across: f32) -> vec4f {
    let colour = grass_gradient(grass_unpack_colour(paint.x), grass_unpack_colour(paint.y), along);
    return vec4f(colour.rgb * grass_ribbed(grass_rib(paint), across), colour.a);
}

fn grass_look(paint: vec4u, position: vec3f, flat_normal: vec3f, along: f32, across: f32) -> GrassLook {
    let ground = unpack4x8snorm(paint.w);
    let facing = select(-1.0, 1.0, dot(flat_normal, grass_view.viewer.xyz - position * grass_view.viewer.w) > 0.0);
    let flat = flat_normal * (facing * inverseSqrt(max(dot(flat_normal, flat_normal), 1e-20)));
    let rounded = normalize(flat + grass_side(paint) * (0.55 * across) + 1e-5);
    return GrassLook(
        grass_colour(paint, along, across),
        rounded * ground.w,
        normalize(ground.xyz),
        unpack4x8snorm(paint.z).w,
    );
}
