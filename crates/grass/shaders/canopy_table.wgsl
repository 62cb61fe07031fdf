// The layout of the canopy table. Each stand (the natural mix, then each species alone) has two
// rows: lush albedo with occlusion, and dry albedo with leaf area per square metre of ground.
// Columns run from a short path through the leaves to a long one.

const GRASS_CANOPY_COLUMNS = 16u;
const GRASS_SHORTEST_PATH_LOG2 = -3.0;
const GRASS_COLUMNS_PER_DOUBLING = 1.25;

fn grass_column_of_path(path: f32) -> f32 {
    return (log2(max(path, 1e-6)) - GRASS_SHORTEST_PATH_LOG2) * GRASS_COLUMNS_PER_DOUBLING;
}

fn grass_path_of_column(column: u32) -> f32 {
    return exp2(f32(column) / GRASS_COLUMNS_PER_DOUBLING + GRASS_SHORTEST_PATH_LOG2);
}
