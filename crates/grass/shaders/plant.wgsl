// What never changes about a plant: its size, its lean and its colours.

struct GrassPlant {
    species: u32,
    length: f32,
    // Multiplies the species' widths.
    girth: f32,
    // In the ground's plane.
    facing: vec2f,
    lean: f32,
    curl: f32,
    compliance: f32,
    // Of its own sway, in turns and in turns a second.
    phase: f32,
    frequency: f32,
    // Its own shade and its clump's. Both average 1.
    shade: vec3f,
    clump_shade: vec3f,
    withered: f32,
    // How much light reaches its tip among its neighbours.
    openness: f32,
}

// `vigour` in [0, 1] is how tall the surroundings grow.
fn grass_plant(index: u32, seed: u32, clump: GrassClump, vigour: f32) -> GrassPlant {
    let species = grass_field.species[index];
    let size = grass_random(seed + 1u);
    let bend = grass_random(seed + 2u);
    let colour = grass_random(seed + 3u);
    let likeness = grass_field.clump_likeness;

    let dome = 0.5 - 1.2 * dot(clump.offset, clump.offset);
    let shared_height = 0.7 * clump.random.x + 0.3 * saturate(dome + 0.25);
    let own_height = mix(size.x, shared_height, 0.6 * likeness);
    let standing = 0.5 + 1.25 * (own_height - 0.5);
    let tallness = saturate(standing + 0.7 * grass_field.variation * (vigour - 0.5));
    let facing = grass_heading(size.y) + likeness * (0.7 * grass_heading(clump.random.y) + 2.2 * clump.offset);
    let variation = select(1.0, 0.0, grass_field.stylised != 0u);

    var plant: GrassPlant;
    plant.species = index;
    plant.length = mix(species.height.x, species.height.y, tallness);
    plant.girth = mix(0.7, 1.3, size.z);
    plant.facing = normalize(facing + 1e-5);
    plant.lean = species.lean * mix(0.1, 1.9, bend.x);
    plant.curl = species.curl * mix(0.35, 2.3, bend.y * bend.y);
    plant.compliance = mix(0.7, 1.3, bend.z) * (1.0 - species.stiffness);
    plant.phase = clump.random.w + 0.45 * bend.w;
    // Whole turns per wrap of the clock, so that the wrap does not show.
    plant.frequency = round((mix(0.8, 1.3, clump.random.z) + 0.3 * size.w) * GRASS_TIME_WRAP) / GRASS_TIME_WRAP;
    plant.shade = 1.0 + variation * ((colour.x - 0.5) * 0.4 + (colour.y - 0.5) * vec3f(0.45, 0.1, -0.1));
    let clump_hue = (clump.random.z - 0.5) * vec3f(0.7, 0.3, -0.1) + (clump.random.w - 0.5) * 0.3;
    plant.clump_shade = 1.0 + variation * likeness * clump_hue;
    plant.withered = variation * smoothstep(0.0, 0.1, colour.z - 1.0 + 0.35 * grass_field.dryness);
    let among_neighbours = mix(species.height.x, species.height.y, standing) / grass_field.canopy_height;
    plant.openness = saturate(0.05 + among_neighbours) * mix(0.75, 1.0, colour.w);
    return plant;
}

fn grass_is_head(plant: GrassPlant, strip: u32) -> bool {
    return strip > 0u && grass_field.species[plant.species].shape >= GRASS_FLOWER;
}

fn grass_is_petal(plant: GrassPlant, strip: u32) -> bool {
    return strip > 0u && grass_field.species[plant.species].shape == GRASS_FLOWER;
}

// Stems and ears look as wide from every side.
fn grass_is_round(plant: GrassPlant, strip: u32) -> bool {
    let shape = grass_field.species[plant.species].shape;
    return shape == GRASS_SEED_HEAD || (shape == GRASS_FLOWER && strip == 0u);
}

// Albedo and occlusion at a strip's two ends.
struct GrassColours {
    root: vec4f,
    tip: vec4f,
}

const GRASS_ROOT_OCCLUSION = 0.06;

fn grass_colours(plant: GrassPlant, strip: u32, dryness: f32) -> GrassColours {
    let species = grass_field.species[plant.species];
    let dry = mix(dryness, 1.0, plant.withered);
    var root = vec4f(mix(species.lush.root, species.dry.root, dry) * plant.shade, GRASS_ROOT_OCCLUSION);
    var tip = vec4f(mix(species.lush.tip, species.dry.tip, dry) * plant.shade, plant.openness);
    if grass_is_head(plant, strip) {
        root = vec4f(species.head.root * plant.shade.g, 0.85 * plant.openness);
        tip = vec4f(species.head.tip * plant.shade.g, plant.openness);
    }
    // The same gradient on every blade, steep enough to show among the tips.
    if grass_field.stylised != 0u {
        root.a = 0.45;
        tip.a = 1.0;
    }
    return GrassColours(root, tip);
}

fn grass_strip_width(plant: GrassPlant, strip: u32) -> f32 {
    let species = grass_field.species[plant.species];
    return plant.girth * select(species.width, species.head_size.y, grass_is_head(plant, strip));
}

// Half a strip's width, as the three coefficients of a quadratic Bezier.
fn grass_profile(plant: GrassPlant, strip: u32) -> vec3f {
    let shape = grass_field.species[plant.species].shape;
    var profile = vec3f(0.85, 1.4, 0.0);
    if shape == GRASS_TUFT {
        profile = vec3f(1.0, 0.55, 0.1);
    } else if grass_is_head(plant, strip) {
        profile = select(vec3f(0.25, 1.85, 0.0), vec3f(0.25, 1.65, 0.45), shape == GRASS_FLOWER);
    } else if shape != GRASS_BLADE {
        profile = vec3f(1.0, 0.9, 0.6);
    }
    return 0.5 * grass_strip_width(plant, strip) * profile;
}
