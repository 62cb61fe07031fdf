// A strip's colours: its own nearby, and the canopy's mean far away.

struct GrassSite {
    stance: GrassStance,
    habitat: GrassHabitat,
    // Of the rays that meet the plant, and the stand as they see it.
    elevation: f32,
    canopy: GrassCanopy,
    wind: vec3f,
    trampled: f32,
}

// Clumps keep their own colour for as long as they are several pixels wide.
fn grass_clump_detail(distance: f32) -> f32 {
    return smoothstep(1.0, 8.0, grass_field.clump_size / grass_thinnest_width(distance)) * grass_range_fade(distance);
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

fn grass_paint(plant: GrassPlant, strip: u32, site: GrassSite, shape: GrassShape, thinning: GrassThinning) -> vec4u {
    let distance = grass_distance(site.stance.root);
    let detail = grass_detail(grass_field.species[plant.species].visible_width, site.elevation, distance, thinning.cut);
    let own = grass_colours(plant, strip, site.habitat.dryness);
    let lift = grass_lift(site, thinning.coverage, shape.segments);
    // A head owes nothing to its clump, and a petal is too bright to fade as early as a blade.
    let is_head = grass_is_head(plant, strip);
    let kept = select(detail, sqrt(detail), grass_is_petal(plant, strip));
    let lifted = select(lift.share, 0.0, is_head);
    let clump_shade = mix(vec3f(1.0), plant.clump_shade, select(grass_clump_detail(distance), 0.0, is_head));
    // Lifting flattens the gradient, so the plant's own shade makes up the contrast.
    let missing = saturate(1.0 - thinning.coverage);
    let own_shade = mix(1.0, plant.shade.g, 5.0 * lifted * detail * missing);
    // The last blades take on the grain of the turf that follows them.
    let grain = mix(1.0, grass_grain(site.stance.root, distance, site.elevation), missing);
    let shade = vec4f(clump_shade * own_shade * grain, 1.0);
    let sheen = max(grass_sheen(site.habitat, site.wind), 0.75 * grass_field.sheen * site.trampled);
    let root_colour = mix(site.canopy.colour, mix(own.root, lift.colour, lifted), kept);
    let tip_colour = mix(site.canopy.colour, mix(own.tip, lift.colour, lifted), kept);
    var root = grass_weathered(root_colour * shade, site.habitat, sheen);
    let tip = grass_weathered(tip_colour * shade, site.habitat, sheen);
    // Lying flat, the whole blade is in the light.
    root.a = mix(root.a, tip.a, 0.55 * site.trampled);
    // A round strip always faces the viewer, which the lighting's mean does not expect of a leaf.
    let own_normal = select(grass_shows_one_face(shape, site.stance.to_viewer), 0.3, grass_is_round(plant, strip));
    return vec4u(
        grass_pack_colour(root),
        grass_pack_colour(tip),
        pack4x8snorm(vec4f(shape.side / GRASS_SIDE_SCALE, site.habitat.sunlight)),
        pack4x8snorm(vec4f(site.stance.ground_normal, detail * own_normal)),
    );
}
