// A posed strip's width and segments, and the record that is drawn.

// The most that a distant petal lengthens. The field's reach allows for it.
const GRASS_HEAD_GROWTH = 2.0;

struct GrassStripSize {
    // As in `GrassStance`.
    scale: vec2f,
    half_widths: vec3f,
}

// `widening` multiplies the strip's area. A petal takes it in both directions, and the rest in width.
fn grass_strip_size(plant: GrassPlant, strip: u32, habitat: GrassHabitat, widening: f32) -> GrassStripSize {
    let growth = select(1.0, min(sqrt(widening), GRASS_HEAD_GROWTH), grass_is_petal(plant, strip));
    // Mowing takes the heads off.
    let unmown = select(1.0, smoothstep(0.3, 0.7, habitat.height), grass_is_head(plant, strip));
    let head = unmown * growth;
    let width = unmown * widening / max(growth, 1e-6);
    return GrassStripSize(vec2f(habitat.height, head), grass_profile(plant, strip) * width);
}

// The segments that keep a strip within the allowed error on screen.
// A wide strip hides more of it, and one that stands for several has no true place to miss.
fn grass_segments(spine: GrassSpine, half_widths: vec3f, pixel_size: f32, cut: f32) -> f32 {
    let leeway = clamp(max(0.25 * half_widths.y / pixel_size, 1.0 / max(cut, 1e-6)), 1.0, 3.0);
    let bulge = abs(half_widths.x - 2.0 * half_widths.y + half_widths.z);
    let sagitta = 0.25 * (length(spine.tip - 2.0 * spine.control) + bulge);
    let segments = sqrt(sagitta / (pixel_size * grass_view.curve_error * grass_field.coarseness * leeway));
    // A strip that is widest in the middle needs a vertex there.
    let least = select(1.0, 2.0, half_widths.y > 3.0 * half_widths.x);
    return round(16.0 * max(min(segments, grass_view.max_segments), least)) / 16.0;
}

// Straight segments cut the corners off a curve, always on its inner side. Moving their ends out
// by the mean of that leaves less than half the error, and the outline keeps its area.
fn grass_strip_shape(
    plant: GrassPlant,
    strip: u32,
    pose: GrassPose,
    to_viewer: vec3f,
    half_widths: vec3f,
    segments: f32,
) -> GrassShape {
    let last = fract(segments);
    let mean_cut = (floor(segments) + last * last * last) / (6.0 * segments * segments * segments);
    let area = (half_widths.x + half_widths.y + half_widths.z) / 3.0;
    let lost = (2.0 * half_widths.y - half_widths.x - half_widths.z) * mean_cut;
    // The root stays where it is, and so does a stem's tip, which carries a head.
    let outwards = (2.0 * pose.spine.control - pose.spine.tip) * mean_cut;
    let tip = pose.spine.tip + outwards * select(0.35, 0.0, half_widths.z > 0.0);
    let spine = GrassSpine(pose.spine.root, pose.spine.control + 1.7 * outwards, tip);
    let side = grass_thickened(pose, to_viewer, grass_is_round(plant, strip));
    return GrassShape(spine, side, half_widths * area / max(area - lost, 1e-9), segments, 0.0);
}

fn grass_pack_blade(shape: GrassShape, paint: vec4u, canopy_top: f32, species: u32, ring: u32) -> GrassBlade {
    let control = shape.spine.control / grass_field.reach;
    let tip = shape.spine.tip / grass_field.reach;
    let bluntness = saturate(shape.half_widths.z / max(shape.half_widths.y, 1e-9));
    let fields = vec3u(vec3f(shape.segments * 16.0, round(bluntness * 15.0), shape.start * GRASS_START_STEPS));
    let tags = (fields.x << 8u) | (fields.y << 16u) | (fields.z << 20u) | (species << 26u) | (ring << 29u);
    return GrassBlade(
        shape.spine.root,
        pack2x16snorm(control.xy),
        pack2x16snorm(tip.xy),
        pack2x16snorm(vec2f(control.z, tip.z)),
        pack2x16float(shape.half_widths.xy),
        pack4x8unorm(vec4f(canopy_top / grass_field.reach, 0.0, 0.0, 0.0)) | tags,
        paint,
    );
}
