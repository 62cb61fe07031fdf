// The mean look of a stand of grass from a given direction, read from the table that
// `bake_canopy.wgsl` fills. Distant blades and the turf both become this colour.

@group(GRASS_GROUP) @binding(8) var grass_canopy_table: texture_2d<f32>;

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
    let path = grass_path_through_leaves(elevation) * habitat.density * habitat.height;
    let size = vec2f(textureDimensions(grass_canopy_table));
    let column = grass_column_of_path(path) + 0.5;
    let row = f32(2u * stand) + 0.5;
    let lush = textureSampleLevel(grass_canopy_table, grass_clamping, vec2f(column, row) / size, 0.0);
    let dry = textureSampleLevel(grass_canopy_table, grass_clamping, vec2f(column, row + 1.0) / size, 0.0);
    return GrassCanopy(vec4f(mix(lush.rgb, dry.rgb, habitat.dryness), lush.a), dry.a * path);
}
