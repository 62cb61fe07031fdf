// Records one segment of a strip in the visibility buffer, row by row.
//
// A strip's rungs are parallel, so a segment is convex on screen: a row's span runs from the last of
// its left edges to the first of its right ones, with no test of which edges the row crosses.
// The rasteriser's inner loops test at their ends, since lavapipe runs a `for` loop's body once too often.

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

// A sample lies at the low rung's centre + step * axis + (offset - 0.5) * side, which is linear on screen.
struct Segment {
    blade: u32,
    step_gradient: vec2f,
    offset_gradient: vec2f,
    // Each at the low rung, then its change by step. Nearness also changes by offset.
    nearness: vec3f,
    along: vec2f,
    width: vec2f,
}

fn hit_at(segment: Segment, x: f32, y: f32) -> vec2u {
    let step = saturate(x * segment.step_gradient.x + y * segment.step_gradient.y);
    let offset = saturate(x * segment.offset_gradient.x + (y * segment.offset_gradient.y + 0.5));
    let across = (offset - 0.5) / (segment.width.x + step * segment.width.y) + 0.5;
    let nearness = segment.nearness.x + step * segment.nearness.y + offset * segment.nearness.z;
    return grass_pack_hit(nearness, across, segment.blade, segment.along.x + step * segment.along.y);
}

// Every `stride`th sample, from the one at `start` up to an x of `right`.
fn fill_span(segment: Segment, first_sample: u32, start: vec2f, right: f32, stride: u32) {
    var sample = first_sample;
    var x = start.x;
    if x < right {
        loop {
            keep_nearest(sample, hit_at(segment, x, start.y));
            sample += stride;
            x += f32(stride);
            if x >= right {
                break;
            }
        }
    }
}

// The `lanes` threads take turns at its rows.
fn fill_segment(canvas: Canvas, low: Rung, high: Rung, blade: u32, lane: u32, lanes: u32) {
    let axis = high.centre - low.centre;
    let side = 2.0 * (low.half + high.half);
    let area = axis.x * side.y - axis.y * side.x;
    let has_area = abs(area) > 1e-9;
    let per_area = 1.0 / select(1.0, area, has_area);
    let low_share = clamp(2.0 * dot(low.half.xy, side.xy) / max(dot(side.xy, side.xy), 1e-12), 1e-4, 0.9999);
    let segment = Segment(
        blade,
        vec2f(side.y, -side.x) * per_area,
        vec2f(-axis.y, axis.x) * per_area,
        vec3f(low.centre.z - 0.5 * side.z, axis.z, side.z),
        vec2f(low.along, high.along - low.along),
        vec2f(low_share, 1.0 - 2.0 * low_share),
    );
    let edges = edges_of(low.half.xy, axis.xy, high.half.xy, area);

    let bounds = clamp(joined(extent(low), extent(high)), canvas.low.xyxy, canvas.high.xyxy);
    let reach = bounds.xz - low.centre.x;
    let rows = vec2u(ceil(bounds.yw - 0.5));
    let mean_span = 0.5 * abs(area) / max(bounds.w - bounds.y, 1.0);
    let sharers_log2 = firstLeadingBit(clamp(u32(mean_span / SAMPLES_PER_SHARER), 1u, min(lanes, MOST_SHARERS)));
    let sharers = 1u << sharers_log2;
    let turn = f32(lane & (sharers - 1u));
    var row = rows.x + (lane >> sharers_log2);
    if has_area && row < rows.y {
        loop {
            let y = f32(row) + 0.5 - low.centre.y;
            let left = max(grass_most(edges.left_at + y * edges.slopes), reach.x);
            let right = min(grass_least(edges.right_at + y * edges.slopes), reach.y);
            let first_x = grass_sample_x(row) - low.centre.x;
            let column = ceil(left - first_x) + turn;
            let sample = (row - u32(canvas.low.y)) * canvas.width + u32(column);
            fill_span(segment, sample, vec2f(first_x + column, y), right, sharers);
            row += lanes >> sharers_log2;
            if row >= rows.y {
                break;
            }
        }
    }
}
