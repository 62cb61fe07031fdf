// The grass between a tile and the viewer, sampled for `trim_tiles.wgsl`.

// The samples form a lattice, so that a path in any direction meets one.
const GRASS_RUN_SAMPLES = 12u;
const GRASS_RUN_STRIDE = 5.0;

// A rectangle of ground that holds a tile and what lies in front of it.
struct GrassRun {
    tile_centre: vec3f,
    tile_normal: vec3f,
    // Towards the viewer.
    heading: vec2f,
    // Metres that a ray rises for each metre along the heading.
    climb: f32,
    // Of the tile with the plants that lean out of it, and from there towards the viewer.
    side: f32,
    length: f32,
}

// The worst that a run's samples found.
struct GrassScreen {
    standing: f32,
    density: f32,
    vigour: f32,
    wind_speed: f32,
    // As the run's, but over the ground.
    climb: f32,
    // The least and greatest height that the ground's slopes do not explain, as at a terrace.
    steps: vec2f,
    stand: u32,
}

fn grass_run_before(tile: GrassTile) -> GrassRun {
    let size = f32(1u << tile.ring);
    let xz = grass_relative_xz(tile.cell << vec2u(tile.ring), vec2f(0.5 * size));
    let centre = vec3f(xz.x, ground_height(xz), xz.y);
    let ray = grass_towards(grass_view.trim_viewer, centre + vec3f(0.0, 0.5 * grass_field.canopy_height, 0.0));
    let level = max(length(ray.xz), 1e-6);
    let climb = ray.y / level;
    let in_canopy = grass_field.canopy_height / max(climb, 1e-6);
    let side = size + 0.6 * grass_field.reach;
    return GrassRun(centre, ground_normal(xz), ray.xz / level, climb, side, min(3.0 * size + 1.0, in_canopy));
}

fn grass_ground_slope(normal: vec3f) -> vec2f {
    return -normal.xz / max(normal.y, 1e-3);
}

fn grass_screen_at(run: GrassRun, index: u32) -> GrassScreen {
    let unit = fract((f32(index) + 0.5) * vec2f(1.0, GRASS_RUN_STRIDE) / f32(GRASS_RUN_SAMPLES));
    let in_run = unit * vec2f(run.side + run.length, run.side) - 0.5 * run.side;
    let offset = run.heading * in_run.x + vec2f(-run.heading.y, run.heading.x) * in_run.y;
    let xz = run.tile_centre.xz + offset;
    let position = vec3f(xz.x, ground_height(xz), xz.y);
    let normal = ground_normal(xz);
    let slope = grass_ground_slope(normal);
    let habitat = grass_habitat(position, normal, ground_presence(xz));
    let near = grass_view.trim_near_plane;
    let is_clipped = dot(near, vec4f(position, 1.0)) + min(near.y, 0.0) * grass_field.canopy_height < 0.0;
    return GrassScreen(
        grass_standing(habitat, grass_press(position, normal, vec2u(0u), false)),
        select(habitat.density, 0.0, is_clipped),
        habitat.noise.y,
        length(wind_velocity(position)),
        run.climb - dot(slope, run.heading),
        vec2f(position.y - run.tile_centre.y - 0.5 * dot(grass_ground_slope(run.tile_normal) + slope, offset)),
        grass_stand(habitat),
    );
}

const GRASS_NO_STAND = 0xffffffffu;
const GRASS_BEST_SCREEN = GrassScreen(1.0, 1.0, 0.5, 0.0, 0.0, vec2f(0.0), GRASS_NO_STAND);

fn grass_worse(worst: GrassScreen, other: GrassScreen) -> GrassScreen {
    let is_unlike = worst.stand != GRASS_NO_STAND && other.stand != worst.stand;
    return GrassScreen(
        min(worst.standing, other.standing),
        min(worst.density, select(other.density, 0.0, is_unlike)),
        min(worst.vigour, other.vigour),
        max(worst.wind_speed, other.wind_speed),
        max(worst.climb, other.climb),
        vec2f(min(worst.steps.x, other.steps.x), max(worst.steps.y, other.steps.y)),
        other.stand,
    );
}
