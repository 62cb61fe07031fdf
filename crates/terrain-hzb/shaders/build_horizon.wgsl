// The fence horizon: for each fence and sector, the slope below which every ray has met the ground
// by then. A workgroup takes a group of four sectors; each thread takes a run of one sector's fences.
// The ground is in group 1.

@group(0) @binding(0) var<uniform> view: HzbView;
// For each group, the depth in cells of the nearest hole.
@group(0) @binding(1) var<storage, read> hole_depths: array<f32>;
@group(0) @binding(2) var<storage, read_write> horizon: array<f32>;

const RUNS = 64u;
const SECTOR_WIDTH = 2.0 / f32(HZB_SECTORS_PER_FACE);
const OPEN = -3e38;
// A fence nearer than this, in cells, would divide by almost nothing.
const NEAREST_FENCE = 1e-3;

var<workgroup> steepest_of_run: array<array<f32, 4>, RUNS>;

fn lines_to_fence(fence: u32) -> u32 {
    let doublings = max(fence >> HZB_FENCE_BITS, 1u) - 1u;
    return (fence - (doublings << HZB_FENCE_BITS)) << doublings;
}

fn is_held(vertex: vec2i) -> bool {
    return all(vec2u(vertex) < hzb_ground.ring);
}

fn rise_to(vertex: vec2i) -> f32 {
    return bitcast<f32>(hzb_ground_vertex(vec2u(vertex)).x) - view.fences.eye_height;
}

// The slope to the lowest point of one fence in one sector.
fn slope_to_fence(sector: u32, fence: u32, hole_depth: f32) -> f32 {
    let face = sector / HZB_SECTORS_PER_FACE;
    let forward = select(vec2i(1, 0), vec2i(0, 1), face % 2u == 1u) * select(1, -1, face >= 2u);
    let sideways = vec2i(-forward.y, forward.x);
    let lines = lines_to_fence(fence);
    let depth = view.fences.gaps[face] + f32(lines);
    let line = view.fences.eye_vertex + max(forward, vec2i(0)) + forward * i32(lines);

    let edges = (f32(sector % HZB_SECTORS_PER_FACE) + vec2f(0.0, 1.0)) * SECTOR_WIDTH - 1.0;
    let ends = dot(view.fences.eye_in_cell, vec2f(sideways)) + depth * edges;
    let before = vec2i(floor(ends));
    let first = line + sideways * before.x;
    let last = line + sideways * (before.y + 1);
    if depth < NEAREST_FENCE || depth >= hole_depth || !is_held(first) || !is_held(last) {
        return OPEN;
    }

    let weights = ends - floor(ends);
    let second = rise_to(first + sideways);
    let penultimate = rise_to(last - sideways);
    var lowest = min(mix(rise_to(first), second, weights.x), mix(penultimate, rise_to(last), weights.y));
    if before.y > before.x {
        lowest = min(lowest, min(second, penultimate));
    }
    for (var along = before.x + 2; along < before.y; along += 2) {
        let vertex = line + sideways * along;
        lowest = min(lowest, min(rise_to(vertex), rise_to(vertex + sideways)));
    }
    let error = (abs(lowest) + depth * view.fences.cell_diagonal) * view.fences.error_per_metre;
    return (lowest - error) / depth;
}

@compute @workgroup_size(4, RUNS)
fn build_horizon(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) thread: vec3u) {
    let sector = (view.fences.first_group + group.x) % HZB_GROUPS * 4u + thread.x;
    let run_length = (view.fences.count + RUNS - 1u) / RUNS;
    let start = thread.y * run_length;
    let end = min(start + run_length, view.fences.count);
    let column = group.x * 4u + thread.x;

    var steepest = OPEN;
    for (var fence = start; fence < end; fence++) {
        steepest = max(steepest, slope_to_fence(sector, fence, hole_depths[group.x]));
        horizon[fence * HZB_GROUPS * 4u + column] = steepest;
    }
    steepest_of_run[thread.y][thread.x] = steepest;
    workgroupBarrier();

    var nearer = OPEN;
    for (var run = 0u; run < thread.y; run++) {
        nearer = max(nearer, steepest_of_run[run][thread.x]);
    }
    for (var fence = start; fence < end; fence++) {
        let index = fence * HZB_GROUPS * 4u + column;
        horizon[index] = max(horizon[index], nearer);
    }
}
