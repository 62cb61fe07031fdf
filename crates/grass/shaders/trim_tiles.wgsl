// Finds the height below which the grass in front hides everything on a tile.
//
// A low ray crosses many times more leaf than it takes to stop it, so from eye level only the upper
// part of a stand shows. This samples the run of ground that a tile's rays pass over, takes the poorest
// growth, the strongest wind and the steepest view found there, and asks the canopy table how deep a
// ray could get if the whole run were like that. A crest, a path, a trail or a blast of wind therefore
// keeps the blades behind it whole. One too small to be sampled only lets a few more rays through.
// Clumps are not sampled: the wider they are, or the gaps between them, the less is trimmed anywhere.

@group(0) @binding(20) var<storage, read_write> grass_tiles: array<GrassTile>;
@group(0) @binding(21) var<storage, read_write> grass_tile_ends: array<u32>;

// The samples form a lattice, so that a path in any direction meets one.
const GRASS_RUN_SAMPLES = 12u;
const GRASS_RUN_STRIDE = 5.0;
const GRASS_TRIM_BISECTIONS = 5;
// The leaves that a ray must expect to meet on the worst run. About one in a hundred gets through a real one.
const GRASS_OPAQUE = 3.3;
// The same among upright plants. The table counts these in full, so a real run is no better than the worst.
const GRASS_OPAQUE_UPRIGHT = 6.0;
// How much of `variation` goes into the height of a patch.
const GRASS_VIGOUR_IN_HEIGHT = 0.35;
// The share of a species' range of heights by which `plant.wgsl` shortens the poorest clump.
const GRASS_CLUMP_IN_HEIGHT = 0.375;
// In heights of the stand, from harmless to fully felt: the bare ground between clumps, which leaves
// arch over while it is narrow, and a clump, several of which a ray crosses while they are small.
const GRASS_OPEN_GAPS = vec2f(0.3, 0.7);
const GRASS_BROAD_CLUMPS = vec2f(1.5, 4.0);

// A rectangle of ground that holds a tile and what lies in front of it.
struct GrassRun {
    tile_centre: vec3f,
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
    return GrassRun(centre, ray.xz / level, climb, size + 0.6 * grass_field.reach, min(3.0 * size + 1.0, in_canopy));
}

fn grass_ground_slope(normal: vec3f) -> vec2f {
    return -normal.xz / max(normal.y, 1e-3);
}

fn grass_screen_of(run: GrassRun) -> GrassScreen {
    let centre_slope = grass_ground_slope(ground_normal(run.tile_centre.xz));
    let near = grass_view.trim_near_plane;
    var worst = GrassScreen(1.0, 1.0, 0.5, 0.0, 0.0, vec2f(0.0), 0u);
    for (var index = 0u; index < GRASS_RUN_SAMPLES; index++) {
        let unit = fract((f32(index) + 0.5) * vec2f(1.0, GRASS_RUN_STRIDE) / f32(GRASS_RUN_SAMPLES));
        let in_run = unit * vec2f(run.side + run.length, run.side) - 0.5 * run.side;
        let offset = run.heading * in_run.x + vec2f(-run.heading.y, run.heading.x) * in_run.y;
        let xz = run.tile_centre.xz + offset;
        let position = vec3f(xz.x, ground_height(xz), xz.y);
        let normal = ground_normal(xz);
        let slope = grass_ground_slope(normal);
        let habitat = grass_habitat(position, normal, ground_presence(xz));
        let step = position.y - run.tile_centre.y - 0.5 * dot(centre_slope + slope, offset);
        let is_clipped = dot(near, vec4f(position, 1.0)) + min(near.y, 0.0) * grass_field.canopy_height < 0.0;
        let is_unlike = index > 0u && grass_stand(habitat) != worst.stand;
        worst = GrassScreen(
            min(worst.standing, grass_standing(habitat, grass_press(position, normal, vec2u(0u), false))),
            min(worst.density, select(habitat.density, 0.0, is_clipped || is_unlike)),
            min(worst.vigour, habitat.noise.y),
            max(worst.wind_speed, length(wind_velocity(position))),
            max(worst.climb, run.climb - dot(slope, run.heading)),
            vec2f(min(worst.steps.x, step), max(worst.steps.y, step)),
            grass_stand(habitat),
        );
    }
    return worst;
}

// Thinning goes by the rays of the camera that decides detail, which may be far lower than the sun's.
fn grass_thinning_elevation(run: GrassRun, screen: GrassScreen) -> f32 {
    if all(grass_view.trim_viewer == grass_view.detail_viewer) {
        return clamp(screen.climb, 1e-3, 1.0);
    }
    return grass_elevation_of_top(run.tile_centre, ground_normal(run.tile_centre.xz), screen.standing);
}

// The share of the screen's leaves that thinning has left.
fn grass_screen_coverage(run: GrassRun, screen: GrassScreen) -> f32 {
    let fullness = screen.standing * screen.density;
    let elevation = grass_thinning_elevation(run, screen);
    let sight = GrassSight(fullness, elevation, fullness * grass_area_above(screen.stand, 0.0, 0.0) / elevation);
    // Towards the sun, a run may lead away from the camera that decides detail.
    let end = run.tile_centre + vec3f(run.heading.x, 0.0, run.heading.y) * run.length;
    let farthest = max(grass_distance(run.tile_centre), grass_distance(end)) + run.side;
    return grass_thinning(grass_stand_width(screen.stand), sight, farthest, grass_fit.scale).coverage;
}

// The table has the mean over all clumps. This is the share of its hidden height that holds behind any.
fn grass_evenness(heights: vec2f, standing: f32) -> f32 {
    let size = grass_field.clump_size / max(heights.y * standing, 1e-6);
    let open = smoothstep(GRASS_OPEN_GAPS.x, GRASS_OPEN_GAPS.y, size * grass_field.clump_pull);
    let broad = smoothstep(GRASS_BROAD_CLUMPS.x, GRASS_BROAD_CLUMPS.y, size);
    let shortened = GRASS_CLUMP_IN_HEIGHT * grass_field.clump_likeness * (heights.y - heights.x);
    return (1.0 - open) * (1.0 - broad * shortened / (0.5 * (heights.x + heights.y)));
}

fn grass_hidden_height(run: GrassRun, screen: GrassScreen) -> f32 {
    let species = grass_field.species[select(screen.stand - 1u, grass_field.commonest, screen.stand == 0u)];
    let opaque = mix(GRASS_OPAQUE_UPRIGHT, GRASS_OPAQUE, saturate(species.lean + species.curl));
    let scale = screen.standing * (1.0 + GRASS_VIGOUR_IN_HEIGHT * grass_field.variation * (screen.vigour - 0.5));
    // A level ray is taken to rise a little, since the table has only the area between two heights.
    let rise = max(screen.climb * run.length, 0.03 * grass_field.reach);
    let leaves_per_area = scale * screen.density * grass_screen_coverage(run, screen) * run.length / rise;
    var hidden = 0.0;
    var step = 0.5 * grass_field.reach;
    for (var round = 0; round < GRASS_TRIM_BISECTIONS; round++) {
        let passed = grass_area_above(screen.stand, screen.wind_speed, hidden + step);
        let beyond = grass_area_above(screen.stand, screen.wind_speed, hidden + step + rise / max(scale, 1e-3));
        hidden += select(0.0, step, (passed - beyond) * leaves_per_area > opaque);
        step *= 0.5;
    }
    let evenness = grass_evenness(species.height, screen.standing);
    return max(hidden * scale * evenness - (screen.steps.y - screen.steps.x), 0.0);
}

@compute @workgroup_size(64)
fn grass_trim_tiles(@builtin(global_invocation_id) id: vec3u) {
    let first_candidate = select(grass_tile_ends[max(id.x, 1u) - 1u], 0u, id.x == 0u);
    if id.x < grass_view.tile_count && grass_tile_ends[id.x] > first_candidate {
        let run = grass_run_before(grass_tiles[id.x]);
        let screen = grass_screen_of(run);
        grass_tiles[id.x].hidden = grass_hidden_height(run, screen);
        grass_tiles[id.x].standing = screen.standing;
    }
}
