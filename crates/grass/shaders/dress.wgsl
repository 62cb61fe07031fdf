// Turns a posed strip into the record that is drawn.

// The most that a distant head lengthens. The field's reach allows for it.
const GRASS_HEAD_GROWTH = 2.0;

struct GrassSite {
    stance: GrassStance,
    habitat: GrassHabitat,
    wind: vec3f,
    trampled: f32,
}

struct GrassStripSize {
    // As in `GrassStance`.
    scale: vec2f,
    half_widths: vec3f,
}

// `widening` multiplies the strip's area. A blade takes it in width, and a head in both directions.
fn grass_strip_size(plant: GrassPlant, strip: u32, habitat: GrassHabitat, widening: f32) -> GrassStripSize {
    // Mowing takes the heads off.
    let head = smoothstep(0.3, 0.7, habitat.height) * min(sqrt(widening), GRASS_HEAD_GROWTH);
    let width = select(widening, head * max(sqrt(widening) / GRASS_HEAD_GROWTH, 1.0), grass_is_head(plant, strip));
    return GrassStripSize(vec2f(habitat.height, head), grass_profile(plant, strip) * width);
}

// Clumps keep their own colour for as long as they are several pixels wide.
fn grass_clump_detail(distance: f32) -> f32 {
    return smoothstep(1.0, 8.0, grass_field.clump_size / grass_thinnest_width(distance)) * grass_range_fade(distance);
}

// The segments that keep a strip within the allowed error on screen.
fn grass_segments(spine: GrassSpine, half_widths: vec3f, pixel_size: f32) -> f32 {
    let bulge = abs(half_widths.x - 2.0 * half_widths.y + half_widths.z);
    let sagitta = 0.25 * (length(spine.tip - 2.0 * spine.control) + bulge);
    let segments = sqrt(sagitta / (pixel_size * grass_view.curve_error));
    // A strip that is widest in the middle needs a vertex there.
    let least = select(1.0, 2.0, half_widths.y > 3.0 * half_widths.x);
    return round(16.0 * max(min(segments, grass_view.max_segments), least)) / 16.0;
}

// Straight segments cut the corners off a curve, always on its inner side. Moving their ends out
// by the mean of that leaves less than half the error, and the outline keeps its area.
fn grass_strip_shape(plant: GrassPlant, strip: u32, pose: GrassPose, to_viewer: vec3f, half_widths: vec3f, segments: f32) -> GrassShape {
    let last = fract(segments);
    let mean_cut = (floor(segments) + last * last * last) / (6.0 * segments * segments * segments);
    let area = (half_widths.x + half_widths.y + half_widths.z) / 3.0;
    let lost = (2.0 * half_widths.y - half_widths.x - half_widths.z) * mean_cut;
    // The root stays where it is, and so does a stem's tip, which carries a head.
    let outwards = (2.0 * pose.spine.control - pose.spine.tip) * mean_cut;
    let tip = pose.spine.tip + outwards * select(0.35, 0.0, half_widths.z > 0.0);
    let spine = GrassSpine(pose.spine.root, pose.spine.control + 1.7 * outwards, tip);
    let side = grass_thickened(pose, to_viewer, select(0.4, 0.9, grass_is_round(plant, strip)));
    return GrassShape(spine, side, half_widths * area / max(area - lost, 1e-9), segments);
}

struct GrassFidelity {
    // The shares of its own contrast and its clump's that a strip keeps.
    detail: f32,
    clump_detail: f32,
    // As in `GrassThinning`.
    coverage: f32,
}

fn grass_paint(plant: GrassPlant, strip: u32, site: GrassSite, shape: GrassShape, fidelity: GrassFidelity) -> vec4u {
    let own = grass_colours(plant, strip, site.habitat.dryness);
    let mean = grass_canopy(site.habitat, grass_elevation_of_top(site.stance.root, site.stance.ground_normal, site.habitat)).colour;
    // Gaps left by thinning would show dark roots that the whole stand hides. So the gradient goes
    // with the coverage, and the plant keeps only its own shade. A flower is too bright to fade as early.
    let is_head = grass_is_head(plant, strip);
    let whole = sqrt(saturate(fidelity.coverage));
    let kept = select(fidelity.detail, sqrt(fidelity.detail), is_head) * whole;
    let own_shade = mix(vec3f(1.0), plant.shade, 2.0 * fidelity.detail * (1.0 - whole));
    let shade = vec4f(own_shade * mix(vec3f(1.0), plant.clump_shade, select(fidelity.clump_detail, 0.0, is_head)), 1.0);
    // Few segments sharpen the tips and let the eye in deeper, so the depths are lightened to match.
    let depth = mix(0.8, 1.0, whole) - 0.12 / (shape.segments * shape.segments);
    var root = grass_weathered(mix(mean, mix(own.tip, own.root, depth), kept) * shade, site.habitat, site.wind);
    let tip = grass_weathered(mix(mean, own.tip, kept) * shade, site.habitat, site.wind);
    // Lying flat, the whole blade is in the light.
    root.a = mix(root.a, tip.a, 0.55 * site.trampled);
    return vec4u(
        grass_pack_colour(root),
        grass_pack_colour(tip),
        pack4x8snorm(vec4f(shape.side / GRASS_SIDE_SCALE, site.habitat.sunlight)),
        pack4x8snorm(vec4f(site.stance.ground_normal, fidelity.detail)),
    );
}

fn grass_pack_blade(shape: GrassShape, paint: vec4u, canopy_top: f32, species: u32, ring: u32) -> GrassBlade {
    let control = shape.spine.control / grass_field.reach;
    let tip = shape.spine.tip / grass_field.reach;
    let tags = u32(shape.segments * 16.0) | (species << 8u) | (ring << 12u);
    return GrassBlade(
        shape.spine.root,
        pack2x16snorm(control.xy),
        pack2x16snorm(tip.xy),
        pack2x16snorm(vec2f(control.z, tip.z)),
        pack2x16float(shape.half_widths.xy),
        pack4x8unorm(vec4f(shape.half_widths.z / max(shape.half_widths.y, 1e-9), canopy_top / grass_field.reach, 0.0, 0.0)) | (tags << 16u),
        paint,
    );
}
