// Numbers the tiles' candidates, in one workgroup. When they exceed the budget, it first searches
// for the scale at which they fit, which thins the distance and leaves the foreground whole.

@group(0) @binding(20) var<storage, read_write> tiles: array<GrassTile>;
// Counts on the way in, and running totals on the way out. Four to a load, since each is waited for.
@group(0) @binding(21) var<storage, read_write> tile_counts: array<vec4u>;
@group(0) @binding(22) var<storage, read_write> fit: GrassFit;
// Reset here, between `clear_samples.wgsl`, which reads it, and `rasterise.wgsl`.
@group(0) @binding(23) var<storage, read_write> touched: vec2u;

const THREADS = GPU_SCAN_THREADS;
const LEAST_SCALE_LOG2 = -24.0;
const BISECTIONS = 14;
// A thread's sum stops here, above any budget, so that the workgroup's cannot wrap.
const TOO_MANY = 0xffffffu;

// Read back through `workgroupUniformLoad`, which lets barriers follow a branch on it.
var<workgroup> shared_total: u32;

fn quad_count() -> u32 {
    return (grass_view.tile_count + 3u) / 4u;
}

fn counts_in(quad: u32) -> vec4u {
    let exists = 4u * quad + vec4u(0u, 1u, 2u, 3u) < vec4u(grass_view.tile_count);
    return select(vec4u(0u), min(tile_counts[quad], vec4u(TOO_MANY)), exists);
}

fn candidates_at(local: u32, scale: f32) -> u32 {
    var sum = 0u;
    for (var index = local; index < grass_view.tile_count; index += THREADS) {
        if tile_counts[index / 4u][index % 4u] > 0u {
            sum = min(sum + grass_candidate_ends(tiles[index], scale)[1].w, TOO_MANY);
        }
    }
    return sum;
}

fn thin_quad(quad: u32, scale: f32) {
    var counts = counts_in(quad);
    for (var part = 0u; part < 4u; part++) {
        if counts[part] > 0u {
            let ends = grass_candidate_ends(tiles[4u * quad + part], scale);
            tiles[4u * quad + part].ends = ends;
            counts[part] = ends[1].w;
        }
    }
    tile_counts[quad] = counts;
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
    storageBarrier();
    for (var quad = local; quad < quad_count(); quad += THREADS) {
        thin_quad(quad, exp2(fits));
    }
    storageBarrier();
    return exp2(fits);
}

fn count_run(run: vec2u) -> u32 {
    var sum = 0u;
    for (var quad = run.x; quad < run.y; quad++) {
        sum = min(sum + dot(counts_in(quad), vec4u(1u)), TOO_MANY);
    }
    return sum;
}

@compute @workgroup_size(THREADS)
fn fit_tiles(@builtin(local_invocation_index) local: u32) {
    let each = (quad_count() + THREADS - 1u) / THREADS;
    let run = min(vec2u(local, local + 1u) * each, vec2u(quad_count()));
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

    var total = min(sums.before, grass_view.budget);
    for (var quad = run.x; quad < run.y; quad++) {
        let counts = counts_in(quad);
        let pairs = counts + vec4u(0u, counts.xyz);
        let ends = min(total + pairs + vec4u(0u, 0u, pairs.xy), vec4u(grass_view.budget));
        tile_counts[quad] = ends;
        total = ends.w;
    }
    if local == 0u {
        fit = GrassFit(min(sums.total, grass_view.budget), wanted, scale);
        touched = vec2u(0u);
    }
}
