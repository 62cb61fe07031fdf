// Works out what a stand looks like from afar and how much it hides, whenever the settings change.
//
// For each wind, one workgroup grows a sample of the stand's real plants and sorts their area and colour
// into slices by height. A ray then meets the slices from the top down by the Beer-Lambert law: a low
// ray sees only sunlit tips and heads, and a steep one sees down to the dark roots.

@group(0) @binding(20) var table: texture_storage_2d<rgba16float, write>;

const SLICES = 64u;
const PLANTS_EACH = 4u;
const POINTS = 12u;
// A round stem shows its whole width from every side, which a flat blade does not.
const ROUND_AREA = 1.35;
const GREATEST_F16 = 65504.0;
// The share of its area that a level leaf shows to a low ray, beside an upright one.
const LEVEL_SHOWN = 0.3;
// A species that spans fewer columns is no screen: blending them would lift its leaves above its tips.
const FEWEST_COLUMNS = 4.0;

// Per slice: lush light and occlusion, then dry light and area.
var<workgroup> slices: array<array<atomic<u32>, 8>, SLICES>;
// Per slice: the area that stands up to a low ray, where the drifts of each species are thinnest.
var<workgroup> screens: array<atomic<u32>, SLICES>;

// Steps per square metre: as many as the stand's whole area leaves room for.
var<private> fixed_point: f32;

// As many as show on average, and the fewest that screen anywhere.
fn plants_per_m2(index: u32, stand: u32) -> vec2f {
    // Plants that grow in drifts hide each other, and show less than their share.
    let species = grass_field.species[index];
    let in_mix = species.share * (1.0 - species.patchiness * vec2f(0.3 * species.patchiness, 1.0));
    let is_screen = species.height.y / grass_field.reach * f32(GRASS_CANOPY_COLUMNS) >= FEWEST_COLUMNS;
    let share = select(vec2f(f32(stand == index + 1u)), in_mix, stand == 0u);
    return grass_field.density * share * vec2f(1.0, f32(is_screen));
}

fn most_area(stand: u32) -> f32 {
    var area = 1e-6;
    for (var index = 0u; index < grass_field.species_count; index++) {
        let species = grass_field.species[index];
        let heads = f32(species.strips) * species.head_size.x * species.head_size.y;
        let each = 3.0 * species.width * species.height.y + heads;
        area += 2.0 * ROUND_AREA * each * plants_per_m2(index, stand).x;
    }
    return area;
}

fn add_to_slice(slice: u32, first: u32, values: vec4f) {
    let fixed = vec4u(values * fixed_point + 0.5);
    for (var channel = 0u; channel < 4u; channel++) {
        atomicAdd(&slices[slice][first + channel], fixed[channel]);
    }
}

fn read_slice(slice: u32, first: u32) -> vec4f {
    var values: vec4f;
    for (var channel = 0u; channel < 4u; channel++) {
        values[channel] = f32(atomicLoad(&slices[slice][first + channel])) / fixed_point;
    }
    return values;
}

fn add_strip(plant: GrassPlant, strip: u32, wind: vec3f, weights: vec2f, jitter: f32) {
    let up = vec3f(0.0, 1.0, 0.0);
    let stance = GrassStance(vec3f(0.0), up, up, up, vec2f(1.0));
    let spine = grass_pose(plant, strip, stance, GrassForces(wind, 0.0, vec4f(0.0))).spine;
    let lush = grass_colours(plant, strip, 0.0);
    let dry = grass_colours(plant, strip, 1.0);
    let half_widths = grass_profile(plant, strip) * select(1.0, ROUND_AREA, grass_is_round(plant, strip));
    for (var point = 0u; point < POINTS; point++) {
        let along = (f32(point) + jitter) / f32(POINTS);
        let tangent = grass_spine_tangent(spine, along);
        let lengths = vec2f(length(tangent), length(tangent * mix(vec3f(LEVEL_SHOWN), vec3f(1.0), up)));
        let areas = weights * lengths * 4.0 * grass_half_width(half_widths, along) / f32(POINTS);
        let slice = u32(saturate(grass_spine_point(spine, along).y / grass_field.reach) * (f32(SLICES) - 0.01));
        let colour = grass_gradient(lush.root, lush.tip, along);
        add_to_slice(slice, 0u, vec4f(colour.rgb, 1.0) * colour.a * areas.x);
        add_to_slice(slice, 4u, vec4f(grass_gradient(dry.root, dry.tip, along).rgb * colour.a, 1.0) * areas.x);
        atomicAdd(&screens[slice], u32(areas.y * fixed_point));
    }
}

fn write_colours(column: u32, stand: u32) {
    let path = grass_path_of_column(column);
    var lush = vec4f(0.0);
    var dry = vec4f(0.0);
    var area_above = 0.0;
    for (var slice = SLICES; slice > 0u; slice--) {
        let dry_slice = read_slice(slice - 1u, 4u);
        let hit = exp(-area_above * path) * (1.0 - exp(-dry_slice.a * path));
        let weight = hit / max(dry_slice.a, 1e-9);
        lush += read_slice(slice - 1u, 0u) * weight;
        dry += dry_slice * weight;
        area_above += dry_slice.a;
    }
    let light = max(lush.a, 1e-9);
    let row = grass_first_row(stand);
    textureStore(table, vec2u(column, row), vec4f(lush.rgb / light, lush.a / max(dry.a, 1e-9)));
    textureStore(table, vec2u(column, row + 1u), vec4f(dry.rgb / light, min(area_above, GREATEST_F16)));
}

fn write_area_above(column: u32, row: u32) {
    var area = 0.0;
    for (var slice = column * SLICES / GRASS_CANOPY_COLUMNS; slice < SLICES; slice++) {
        area += f32(atomicLoad(&screens[slice])) / fixed_point;
    }
    textureStore(table, vec2u(column, row), vec4f(min(area, GREATEST_F16)));
}

@compute @workgroup_size(256)
fn bake_canopy(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local: u32) {
    let stand = group.x;
    let wind = vec3f(grass_wind_of_row(group.y), 0.0, 0.0);
    fixed_point = 2e9 / most_area(stand);
    for (var index = 0u; index < grass_field.species_count; index++) {
        let species = grass_field.species[index];
        let weights = plants_per_m2(index, stand) / f32(256u * PLANTS_EACH);
        for (var sample = 0u; sample < PLANTS_EACH && weights.x > 0.0; sample++) {
            let seed = grass_hash(local + 256u * (sample + PLANTS_EACH * index));
            let random = grass_random(seed);
            let clump = grass_clump(vec2i(vec2u(seed & 0xfffu, seed >> 20u)), random.xy);
            let plant = grass_plant(index, seed, clump, 0.5);
            for (var strip = 0u; strip < species.strips; strip++) {
                add_strip(plant, strip, wind, weights, random.x);
            }
        }
    }
    workgroupBarrier();
    if local < GRASS_CANOPY_COLUMNS {
        write_area_above(local, grass_first_row(stand) + GRASS_COLOUR_ROWS + group.y);
        if group.y == GRASS_TYPICAL_WIND {
            write_colours(local, stand);
        }
    }
}
