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

// Straight segments cut the corners off a curved outline. This gives their area back.
fn grass_area_gain(half_widths: vec3f, segments: f32) -> f32 {
    let area = (half_widths.x + half_widths.y + half_widths.z) / 3.0;
    let last = fract(segments);
    let cubes = (floor(segments) + last * last * last) / (segments * segments * segments);
    return area / max(area + (half_widths.x - 2.0 * half_widths.y + half_widths.z) * cubes / 6.0, 1e-9);
}

fn grass_strip_shape(plant: GrassPlant, strip: u32, pose: GrassPose, to_viewer: vec3f, half_widths: vec3f, segments: f32) -> GrassShape {
    let side = grass_thickened(pose, to_viewer, select(0.4, 0.9, grass_is_round(plant, strip)));
    return GrassShape(pose.spine, side, half_widths * grass_area_gain(half_widths, segments), segments);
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
    // The rays that meet a blade meet it near the top, which matters when they are low.
    let top = site.stance.root + site.stance.up * (0.8 * grass_field.canopy_height * site.habitat.height);
    let mean = grass_canopy(site.habitat, site.stance.ground_normal, grass_towards(grass_view.detail_viewer, top)).colour;
    // A flower is too bright to lose its colour as early as a blade does.
    let kept = select(fidelity.detail, sqrt(fidelity.detail), grass_is_head(plant, strip));
    let shade = vec4f(mix(vec3f(1.0), plant.clump_shade, select(fidelity.clump_detail, 0.0, grass_is_head(plant, strip))), 1.0);
    // Few segments sharpen the tips and lost coverage opens gaps. Both let the eye deeper in than
    // it would see, so the colour of the depths is raised to match.
    let depth = (1.0 - 0.22 / (shape.segments * shape.segments)) * pow(clamp(fidelity.coverage, 1e-4, 1.0), 0.4);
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

fn grass_pack_blade(shape: GrassShape, paint: vec4u, species: u32, ring: u32) -> GrassBlade {
    let control = shape.spine.control / grass_field.reach;
    let tip = shape.spine.tip / grass_field.reach;
    let tags = u32(shape.segments * 16.0) | (species << 8u) | (ring << 12u);
    return GrassBlade(
        shape.spine.root,
        pack2x16snorm(control.xy),
        pack2x16snorm(tip.xy),
        pack2x16snorm(vec2f(control.z, tip.z)),
        pack2x16float(shape.half_widths.xy),
        pack2x16float(vec2f(shape.half_widths.z, 0.0)) | (tags << 16u),
        paint,
    );
}
