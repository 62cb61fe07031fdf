// The layout of the canopy table. Each stand (the natural mix, then each species alone) has six rows.
//
// The first two are lush albedo with occlusion, and dry albedo with leaf area per square metre of
// ground. Their columns run from a short path through the leaves to a long one.
//
// The other four are for winds from a calm to a storm. Their columns run from the ground to the
// field's reach, and hold the least leaf area above that height which a low ray may count on.

const GRASS_CANOPY_COLUMNS = 16u;
const GRASS_SHORTEST_PATH_LOG2 = -3.0;
const GRASS_COLUMNS_PER_DOUBLING = 1.25;
const GRASS_COLOUR_ROWS = 2u;
const GRASS_WIND_ROWS = 4u;
// The second wind is the one in which colours are worked out: 4 metres a second.
const GRASS_TYPICAL_WIND = 1u;
const GRASS_WIND_ROWS_TO_FULL_BEND = 3.25;

fn grass_first_row(stand: u32) -> u32 {
    return stand * (GRASS_COLOUR_ROWS + GRASS_WIND_ROWS);
}

fn grass_column_of_path(path: f32) -> f32 {
    return (log2(max(path, 1e-6)) - GRASS_SHORTEST_PATH_LOG2) * GRASS_COLUMNS_PER_DOUBLING;
}

fn grass_path_of_column(column: u32) -> f32 {
    return exp2(f32(column) / GRASS_COLUMNS_PER_DOUBLING + GRASS_SHORTEST_PATH_LOG2);
}

// The winds are evenly spaced in how far they bend a plant.
fn grass_row_of_wind(speed: f32) -> f32 {
    return min(GRASS_WIND_ROWS_TO_FULL_BEND * speed / (speed + GRASS_HALF_BENDING_WIND), f32(GRASS_WIND_ROWS - 1u));
}

fn grass_wind_of_row(row: u32) -> f32 {
    return GRASS_HALF_BENDING_WIND * f32(row) / (GRASS_WIND_ROWS_TO_FULL_BEND - f32(row));
}
