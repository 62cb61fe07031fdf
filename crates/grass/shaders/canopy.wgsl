// The mean look of a stand of grass from a given direction, read from the table that
// `bake_canopy.wgsl` fills. Distant blades and the turf both become this colour.

@group(GRASS_GROUP) @binding(8) var grass_canopy_table: texture_2d<f32>;

// The share of a leaf's area that a viewer sees, over all the ways it may face.
const GRASS_SHOWN_AREA = 0.57;
// Tips curl over, so they stop more steep rays (y) than low ones (x), and fewer of either when they
// gather in clumps. Fitted to the reference picture.
const GRASS_TIP_STOPPING = vec2f(1.1, 1.5);
const GRASS_CLUMP_GAPS = 0.3;

struct GrassCanopy {
    // Albedo and occlusion.
    colour: vec4f,
    // The ground shows through with probability exp(-thickness).
    thickness: f32,
}

fn grass_canopy(habitat: GrassHabitat, ground_normal: vec3f, to_viewer: vec3f) -> GrassCanopy {
    let most = max(habitat.weights.xy, habitat.weights.zw);
    let pair = select(habitat.painted.zw, habitat.painted.xy, habitat.weights.xy >= habitat.weights.zw);
    let stand = select(pair.y, pair.x, most.x >= most.y);

    let elevation = max(abs(dot(ground_normal, to_viewer)), 1e-3);
    let path = GRASS_SHOWN_AREA / elevation * habitat.density * habitat.height;
    let size = vec2f(textureDimensions(grass_canopy_table));
    let stopping = mix(GRASS_TIP_STOPPING.x, GRASS_TIP_STOPPING.y, elevation) * (1.0 - GRASS_CLUMP_GAPS * grass_field.clump_likeness);
    let column = grass_column_of_path(path * stopping) + 0.5;
    let row = f32(2u * stand) + 0.5;
    let lush = textureSampleLevel(grass_canopy_table, grass_clamping, vec2f(column, row) / size, 0.0);
    let dry = textureSampleLevel(grass_canopy_table, grass_clamping, vec2f(column, row + 1.0) / size, 0.0);
    return GrassCanopy(vec4f(mix(lush.rgb, dry.rgb, habitat.dryness), lush.a), dry.a * path);
}
