// Records one segment of a strip in the visibility buffer, row by row.
//
// A strip's rungs are parallel, so a segment is convex on screen: a row's span runs from the last of
// its left edges to the first of its right ones, with no test of which edges the row crosses.

// Lanes share a long row, so that their atomics coalesce: one for each of so many samples, up to a limit.
const SAMPLES_PER_SHARER = 2.0;
const MOST_SHARERS = 8u;
const UNBOUNDED = 1e30;

// The two edges of a strip at one point along it, in raster space with a row to each sample.
struct Rung {
    centre: vec3f,
    half: vec3f,
    along: f32,
}

// The part of raster space that may be written.
struct Canvas {
    low: vec2f,
    high: vec2f,
    width: u32,
}

// The four edges as x = at + slope * y, from the low rung's centre. Each bounds one side at most.
struct Edges {
    left_at: vec4f,
    right_at: vec4f,
    slopes: vec4f,
}

// The least x and y, then the greatest.
fn extent(rung: Rung) -> vec4f {
    return vec4f(rung.centre.xy - abs(rung.half.xy), rung.centre.xy + abs(rung.half.xy));
}

fn joined(first: vec4f, second: vec4f) -> vec4f {
    return vec4f(min(first.xy, second.xy), max(first.zw, second.zw));
}

// `area` is signed, and tells which way round the corners go.
fn edges_of(low_half: vec2f, axis: vec2f, high_half: vec2f, area: f32) -> Edges {
    let taper = high_half - low_half;
    let corners = transpose(mat4x2f(-low_half, low_half, axis + high_half, axis - high_half));
    let runs = transpose(mat4x2f(low_half, taper + axis, -high_half, taper - axis));
    let is_level = abs(runs[1]) < vec4f(1e-6);
    let slopes = runs[0] / select(runs[1], vec4f(1.0), is_level);
    let at = corners[0] - corners[1] * slopes;
    let leftwards = select(runs[1] * area, vec4f(0.0), is_level);
    return Edges(
        select(vec4f(-UNBOUNDED), at, leftwards > vec4f(0.0)),
        select(vec4f(UNBOUNDED), at, leftwards < vec4f(0.0)),
        slopes,
    );
}

// The `lanes` threads take turns at its rows.
fn fill_segment(canvas: Canvas, low: Rung, high: Rung, blade: u32, lane: u32, lanes: u32) {
    // A sample is low.centre + step * axis + (offset - 0.5) * side, and both are linear on screen.
    let axis = high.centre - low.centre;
    let side = 2.0 * (low.half + high.half);
    let area = axis.x * side.y - axis.y * side.x;
    let is_flat = !(abs(area) > 1e-9);
    let per_area = 1.0 / select(area, 1.0, is_flat);
    let step_gradient = vec2f(side.y, -side.x) * per_area;
    let offset_gradient = vec2f(-axis.y, axis.x) * per_area;
    let low_share = clamp(2.0 * dot(low.half.xy, side.xy) / max(dot(side.xy, side.xy), 1e-12), 1e-4, 0.9999);
    let edges = edges_of(low.half.xy, axis.xy, high.half.xy, area);
    let edge_nearness = low.centre.z - 0.5 * side.z;

    let bounds = clamp(joined(extent(low), extent(high)), canvas.low.xyxy, canvas.high.xyxy);
    let reach = bounds.xz - low.centre.x;
    let rows = vec2u(ceil(select(bounds.yw, vec2f(0.0), is_flat) - 0.5));
    let mean_span = 0.5 * abs(area) / max(bounds.w - bounds.y, 1.0);
    let sharers_log2 = firstLeadingBit(clamp(u32(mean_span / SAMPLES_PER_SHARER), 1u, min(lanes, MOST_SHARERS)));
    let sharers = 1u << sharers_log2;
    let turn = f32(lane & (sharers - 1u));
    for (var row = rows.x + (lane >> sharers_log2); row < rows.y; row += lanes >> sharers_log2) {
        let y = f32(row) + 0.5 - low.centre.y;
        let left = max(grass_most(edges.left_at + y * edges.slopes), reach.x);
        let right = min(grass_least(edges.right_at + y * edges.slopes), reach.y);
        let first_x = grass_sample_x(row) - low.centre.x;
        let column = ceil(left - first_x) + turn;
        var sample = (row - u32(canvas.low.y)) * canvas.width + u32(column);
        for (var x = first_x + column; x < right; x += f32(sharers)) {
            let step = saturate(x * step_gradient.x + y * step_gradient.y);
            let offset = saturate(x * offset_gradient.x + (y * offset_gradient.y + 0.5));
            let across = (offset - 0.5) / (low_share + step * (1.0 - 2.0 * low_share)) + 0.5;
            let nearness = edge_nearness + step * axis.z + offset * side.z;
            let along = low.along + step * (high.along - low.along);
            keep_nearest(sample, grass_pack_hit(nearness, across, blade, along));
            sample += sharers;
        }
    }
}
