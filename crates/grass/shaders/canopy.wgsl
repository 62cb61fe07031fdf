// The mean look and thickness of a stand of grass from a given direction, read from the table that
// `bake_canopy.wgsl` fills. Distant blades and the turf both become this colour.

@group(GRASS_GROUP) @binding(8) var grass_canopy_table: texture_2d<f32>;

// The share of a leaf's area that a viewer sees, over all the ways it may face.
const GRASS_SHOWN_AREA = 0.57;

// Real tips stop more rays than evenly scattered leaves would: steep ones because they curl over,
// unless the plants are stiff, and the lowest because the tallest patches take them all. They stop
// fewer when they gather in clumps. A tussock hides its roots from above, but shows them from the side.
// The numbers are fitted to the reference picture.
fn grass_tip_stopping(elevation: f32) -> f32 {
    let curled = (1.18 + pow(elevation, 4.0) + 0.011 / (elevation + 0.005)) * mix(1.0, grass_field.arching, elevation);
    let pull = grass_field.clump_pull;
    let tussock = mix(1.0, 4.2 * elevation - 0.3, smoothstep(0.15, 0.45, pull));
    return curled * (1.0 - 0.35 * grass_field.clump_likeness) * (1.0 + 1.8 * pull * pull * tussock);
}

struct GrassCanopy {
    // Albedo and occlusion.
    colour: vec4f,
    // The ground shows through with probability exp(-thickness).
    thickness: f32,
}

// The sine of the angle between the ground and a ray.
fn grass_elevation(ground_normal: vec3f, to_viewer: vec3f) -> f32 {
    return max(abs(dot(ground_normal, to_viewer)), 1e-3);
}

// The rays that meet a blade meet it well above its root, which matters when they are low.
// `standing` is the share of its height that the stand has.
fn grass_elevation_of_top(root: vec3f, ground_normal: vec3f, standing: f32) -> f32 {
    let top = root + ground_normal * (0.42 * grass_field.canopy_height * standing);
    return grass_elevation(ground_normal, grass_towards(grass_view.detail_viewer, top));
}

// What is painted on the nearest texel: 0 for the natural mix, or a species plus one.
fn grass_stand(habitat: GrassHabitat) -> u32 {
    let most = max(habitat.weights.xy, habitat.weights.zw);
    let pair = select(habitat.painted.zw, habitat.painted.xy, habitat.weights.xy >= habitat.weights.zw);
    return select(pair.y, pair.x, most.x >= most.y);
}

// The width that a stand thins by.
fn grass_stand_width(stand: u32) -> f32 {
    return select(grass_field.species[max(stand, 1u) - 1u].visible_width, grass_field.typical_width, stand == 0u);
}

// For a square metre of ground, the leaf area above a height that faces a low ray.
fn grass_area_above(stand: u32, wind_speed: f32, height: f32) -> f32 {
    let column = height / grass_field.reach * f32(GRASS_CANOPY_COLUMNS);
    let row = f32(grass_first_row(stand) + GRASS_COLOUR_ROWS) + grass_row_of_wind(wind_speed);
    let uv = (vec2f(column, row) + 0.5) / vec2f(textureDimensions(grass_canopy_table));
    return GRASS_SHOWN_AREA * textureSampleLevel(grass_canopy_table, grass_clamping, uv, 0.0).x;
}

// `coverage` is the share of the stand that is there.
fn grass_canopy(habitat: GrassHabitat, elevation: f32, coverage: f32) -> GrassCanopy {
    let path = GRASS_SHOWN_AREA / elevation * habitat.density * habitat.height * coverage;
    let size = vec2f(textureDimensions(grass_canopy_table));
    let column = grass_column_of_path(path * grass_tip_stopping(elevation)) + 0.5;
    let row = f32(grass_first_row(grass_stand(habitat))) + 0.5;
    let lush = textureSampleLevel(grass_canopy_table, grass_clamping, vec2f(column, row) / size, 0.0);
    let dry = textureSampleLevel(grass_canopy_table, grass_clamping, vec2f(column, row + 1.0) / size, 0.0);
    return GrassCanopy(vec4f(mix(lush.rgb, dry.rgb, habitat.dryness), lush.a), dry.a * path);
}

fn grass_sight(habitat: GrassHabitat, elevation: f32, canopy: GrassCanopy) -> GrassSight {
    return GrassSight(habitat.height * habitat.density, elevation, canopy.thickness);
}

// The mottling of clumps too far away to grow. It is fixed to the world, in whichever two octaves
// are a few pixels across here, and averages 1.
fn grass_grain(position: vec3f, distance: f32, elevation: f32) -> f32 {
    let footprint = grass_thinnest_width(distance) / sqrt(max(elevation, 0.01));
    let octave = clamp(-log2(70.0 * footprint * grass_field.patch_transform.x), 0.0, 10.0);
    let uv = grass_noise_uv(position) * exp2(floor(octave));
    let coarse = grass_noise(uv.yx).w - 0.5;
    let fine = grass_noise(2.0 * uv.yx).w - 0.5;
    let visible = saturate(octave) * saturate(10.0 * grass_field.canopy_height / footprint);
    let amplitude = select(0.8, 0.25, grass_field.stylised != 0u) * visible;
    return 1.0 + amplitude * mix(coarse, fine, fract(octave));
}
