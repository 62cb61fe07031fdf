// Numbers the tiles' candidates, in one workgroup. When they exceed the budget, it first searches
// for the scale at which they fit, which thins the distance and leaves the foreground whole.

@group(0) @binding(20) var<storage, read_write> tiles: array<GrassTile>;
// Counts on the way in, and running totals on the way out.
@group(0) @binding(21) var<storage, read_write> tile_counts: array<u32>;
@group(0) @binding(22) var<storage, read_write> fit: GrassFit;

const THREADS = GPU_SCAN_THREADS;
const GROW_THREADS = 64u;
const LEAST_SCALE_LOG2 = -24.0;
const BISECTIONS = 14;
// A thread's sum stops here, above any budget, so that the workgroup's cannot wrap.
const TOO_MANY = 0xffffffu;

// Read back through `workgroupUniformLoad`, which lets barriers follow a branch on it.
var<workgroup> shared_total: u32;

fn candidates_at(local: u32, scale: f32) -> u32 {
    var sum = 0u;
    for (var index = local; index < grass_view.tile_count; index += THREADS) {
        if tile_counts[index] > 0u {
            sum = min(sum + grass_candidate_ends(tiles[index], scale)[1].w, TOO_MANY);
        }
    }
    return sum;
}

fn thin_to_budget(local: u32) -> f32 {
    var fits = LEAST_SCALE_LOG2;
    var overflows = 0.0;
    for (var step = 0; step < BISECTIONS; step++) {
        let middle = 0.5 * (fits + overflows);
        let is_over = gpu_scan_exclusive(local, candidates_at(local, exp2(middle))).total > grass_view.budget;
        overflows = select(overflows, middle, is_over);
        fits = select(middle, fits, is_over);
    }
    for (var index = local; index < grass_view.tile_count; index += THREADS) {
        if tile_counts[index] > 0u {
            let ends = grass_candidate_ends(tiles[index], exp2(fits));
            tiles[index].ends = ends;
            tile_counts[index] = ends[1].w;
        }
    }
    storageBarrier();
    return exp2(fits);
}

fn count_run(run: vec2u) -> u32 {
    var sum = 0u;
    for (var index = run.x; index < run.y; index++) {
        sum = min(sum + tile_counts[index], TOO_MANY);
    }
    return sum;
}

@compute @workgroup_size(THREADS)
fn fit_tiles(@builtin(local_invocation_index) local: u32) {
    let each = (grass_view.tile_count + THREADS - 1u) / THREADS;
    let run = min(vec2u(local, local + 1u) * each, vec2u(grass_view.tile_count));
    var sums = gpu_scan_exclusive(local, count_run(run));
    if local == 0u {
        shared_total = sums.total;
    }
    let wanted = workgroupUniformLoad(&shared_total);
    var scale = 1.0;
    if wanted > grass_view.budget {
        scale = thin_to_budget(local);
        sums = gpu_scan_exclusive(local, count_run(run));
    }

    var total = sums.before;
    for (var index = run.x; index < run.y; index++) {
        total = min(total + tile_counts[index], grass_view.budget);
        tile_counts[index] = total;
    }
    if local == 0u {
        let candidates = min(sums.total, grass_view.budget);
        fit = GrassFit(vec3u((candidates + GROW_THREADS - 1u) / GROW_THREADS, 1u, 1u), candidates, wanted, scale);
    }
}
