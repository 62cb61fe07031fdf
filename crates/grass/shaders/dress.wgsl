// Turns a posed strip into the record that is drawn.

// The most that a distant petal lengthens. The field's reach allows for it.
const GRASS_HEAD_GROWTH = 2.0;

struct GrassSite {
    stance: GrassStance,
    habitat: GrassHabitat,
    // Of the rays that meet the plant, and the stand as they see it.
    elevation: f32,
    canopy: GrassCanopy,
    wind: vec3f,
    trampled: f32,
}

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

// Clumps keep their own colour for as long as they are several pixels wide.
fn grass_clump_detail(distance: f32) -> f32 {
    return smoothstep(1.0, 8.0, grass_field.clump_size / grass_thinnest_width(distance)) * grass_range_fade(distance);
}

// The segments that keep a strip within the allowed error on screen.
// A wide strip hides more of it, and one that stands for several has no true place to miss.
fn grass_segments(spine: GrassSpine, half_widths: vec3f, pixel_size: f32, cut: f32) -> f32 {
    let leeway = clamp(max(0.35 * half_widths.y / pixel_size, 1.0 / max(cut, 1e-6)), 1.0, 3.0);
    let bulge = abs(half_widths.x - 2.0 * half_widths.y + half_widths.z);
    let sagitta = 0.25 * (length(spine.tip - 2.0 * spine.control) + bulge);
    let segments = sqrt(sagitta / (pixel_size * grass_view.curve_error * grass_field.coarseness * leeway));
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
    let side = grass_thickened(pose, to_viewer, grass_is_round(plant, strip));
    return GrassShape(spine, side, half_widths * area / max(area - lost, 1e-9), segments);
}

struct GrassLift {
    colour: vec4f,
    share: f32,
}

// Thinning opens gaps, and few segments sharpen the tips. Both let the eye in deeper than the whole
// stand would. Returns the colour of the very top, and how much of it makes the mean right again.
fn grass_lift(site: GrassSite, coverage: f32, segments: f32) -> GrassLift {
    let seen = grass_canopy(site.habitat, site.elevation, coverage * (1.0 - 0.3 / (segments * segments))).colour.a;
    let top = grass_canopy(site.habitat, site.elevation, 1e6).colour;
    return GrassLift(top, saturate((site.canopy.colour.a - seen) / max(top.a - seen, 0.02)));
}

fn grass_paint(plant: GrassPlant, strip: u32, site: GrassSite, shape: GrassShape, coverage: f32) -> vec4u {
    let distance = grass_distance(site.stance.root);
    let detail = grass_detail(grass_field.species[plant.species].visible_width, site.elevation, distance);
    let own = grass_colours(plant, strip, site.habitat.dryness);
    let lift = grass_lift(site, coverage, shape.segments);
    // A head owes nothing to its clump, and a petal is too bright to fade as early as a blade.
    let is_head = grass_is_head(plant, strip);
    let kept = select(detail, sqrt(detail), grass_is_petal(plant, strip));
    let lifted = select(lift.share, 0.0, is_head);
    let clump_shade = mix(vec3f(1.0), plant.clump_shade, select(grass_clump_detail(distance), 0.0, is_head));
    // Lifting flattens the gradient, so the plant's own shade makes up the contrast.
    let missing = saturate(1.0 - coverage);
    let own_shade = mix(1.0, plant.shade.g, 5.0 * lifted * detail * missing);
    // The last blades take on the grain of the turf that follows them.
    let grain = mix(1.0, grass_grain(site.stance.root, distance, site.elevation), missing);
    let shade = vec4f(clump_shade * own_shade * grain, 1.0);
    let sheen = max(grass_sheen(site.habitat, site.wind), 0.75 * grass_field.sheen * site.trampled);
    var root = grass_weathered(mix(site.canopy.colour, mix(own.root, lift.colour, lifted), kept) * shade, site.habitat, sheen);
    let tip = grass_weathered(mix(site.canopy.colour, mix(own.tip, lift.colour, lifted), kept) * shade, site.habitat, sheen);
    // Lying flat, the whole blade is in the light.
    root.a = mix(root.a, tip.a, 0.55 * site.trampled);
    return vec4u(
        grass_pack_colour(root),
        grass_pack_colour(tip),
        pack4x8snorm(vec4f(shape.side / GRASS_SIDE_SCALE, site.habitat.sunlight)),
        pack4x8snorm(vec4f(site.stance.ground_normal, detail * grass_shows_one_face(shape, site.stance.to_viewer))),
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
