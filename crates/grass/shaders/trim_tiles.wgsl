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

// Threads that share a run's samples. There are too few tiles to fill a GPU, so only latency counts.
const GRASS_RUN_LANES = 4u;
const GRASS_TRIM_THREADS = 64u;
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

// Thinning goes by the rays of the camera that decides detail, which may be far lower than the sun's.
fn grass_thinning_elevation(run: GrassRun, screen: GrassScreen) -> f32 {
    if all(grass_view.trim_viewer == grass_view.detail_viewer) {
        return clamp(screen.climb, 1e-3, 1.0);
    }
    return grass_elevation_of_top(run.tile_centre, run.tile_normal, screen.standing);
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

var<workgroup> grass_screens: array<GrassScreen, GRASS_TRIM_THREADS>;

@compute @workgroup_size(GRASS_TRIM_THREADS)
fn grass_trim_tiles(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) local: u32) {
    let tile = id.x / GRASS_RUN_LANES;
    let lane = id.x % GRASS_RUN_LANES;
    let first_candidate = select(grass_tile_ends[max(tile, 1u) - 1u], 0u, tile == 0u);
    let grows = tile < grass_view.tile_count && grass_tile_ends[tile] > first_candidate;
    var run: GrassRun;
    var screen = GRASS_BEST_SCREEN;
    if grows {
        run = grass_run_before(grass_tiles[tile]);
        for (var index = lane; index < GRASS_RUN_SAMPLES; index += GRASS_RUN_LANES) {
            screen = grass_worse(screen, grass_screen_at(run, index));
        }
    }
    grass_screens[local] = screen;
    workgroupBarrier();
    if grows && lane == 0u {
        for (var other = 1u; other < GRASS_RUN_LANES; other++) {
            screen = grass_worse(screen, grass_screens[local + other]);
        }
        grass_tiles[tile].hidden = grass_hidden_height(run, screen);
        grass_tiles[tile].standing = screen.standing;
    }
}
