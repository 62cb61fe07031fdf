// The compute rasteriser. A hardware rasteriser spends most of its time on a thin blade setting up
// triangles and shading the empty corners of 2 x 2 quads. This walks each segment's rows instead,
// and records only which blade is nearest at each sample. `composite.wgsl` then shades a pixel once,
// or twice where its samples lie far apart.

// The rows touched, as two maxima that start from zero: from the bottom up, and from the top down.
@group(0) @binding(22) var<storage, read_write> touched: array<atomic<u32>, 2>;

const THREADS = 128u;
// Threads to a strip, in the medium bin and the large one.
const MEDIUM_LANES = 8u;
const LARGE_LANES = 32u;

// The two edges of a strip at one point along it, in raster space.
struct Rung {
    centre: vec3f,
    half: vec3f,
    along: f32,
}

fn project(position: vec3f) -> vec3f {
    let raster = grass_view.raster_from_world * vec4f(position, 1.0);
    return raster.xyz * vec3f(1.0, f32(grass_view.samples), 1.0) / raster.w;
}

fn rung(shape: GrassShape, index: u32) -> Rung {
    let rung = grass_rung(shape, index);
    let left = project(rung.centre - shape.side * rung.half_width);
    let right = project(rung.centre + shape.side * rung.half_width);
    return Rung(0.5 * (left + right), 0.5 * (right - left), rung.along);
}

fn fill_segment(low: Rung, high: Rung, blade: u32, lane: u32, lanes: u32) {
    let sides = vec2f(-1.0, 1.0);
    let xs = vec4f(low.centre.x + low.half.x * sides, high.centre.x - high.half.x * sides);
    let ys = vec4f(low.centre.y + low.half.y * sides, high.centre.y - high.half.y * sides);
    let rises = ys.yzwx - ys;
    let slopes = (xs.yzwx - xs) / select(rises, vec4f(1.0), rises == vec4f(0.0));

    // A sample is low.centre + step * axis + offset * side, and both are linear on screen.
    let axis = high.centre - low.centre;
    let side = low.half + high.half;
    let area = axis.x * side.y - axis.y * side.x;
    let per_area = select(1.0 / area, 0.0, abs(area) < 1e-9);
    let step_gradient = vec2f(side.y, -side.x) * per_area;
    let offset_gradient = vec2f(-axis.y, axis.x) * per_area;
    let low_share = dot(low.half.xy, side.xy) / max(dot(side.xy, side.xy), 1e-12);

    let band = vec2f(vec2u(grass_band.first_row, grass_band.first_row + grass_band.rows) * grass_view.samples);
    let rows = vec2u(clamp(ceil(vec2f(grass_least(ys), grass_most(ys)) - 0.5), band.xx, band.yy));
    for (var row = rows.x + lane; row < rows.y; row += lanes) {
        let y = f32(row) + 0.5;
        let crossed = (ys <= vec4f(y)) != (ys.yzwx <= vec4f(y));
        let crossings = xs + (y - ys) * slopes;
        let span = vec2f(
            grass_least(select(vec4f(1e9), crossings, crossed)),
            grass_most(select(vec4f(-1e9), crossings, crossed)),
        );
        let sample_x = grass_sample_x(row);
        let columns = vec2u(clamp(ceil(span - sample_x), vec2f(0.0), vec2f(f32(grass_view.size.x))));
        let row_start = (row - u32(band.x)) * grass_view.size.x;
        for (var column = columns.x; column < columns.y; column++) {
            let from_low = vec2f(f32(column) + sample_x, y) - low.centre.xy;
            let step = saturate(dot(from_low, step_gradient));
            let offset = clamp(dot(from_low, offset_gradient), -1.0, 1.0);
            let across = clamp(offset / max(mix(low_share, 1.0 - low_share, step), 1e-4), -1.0, 1.0);
            let nearness = low.centre.z + step * axis.z + offset * side.z;
            let hit = GrassHit(nearness, across, blade, mix(low.along, high.along, step));
            keep_nearest(row_start + column, grass_pack_hit(hit));
        }
    }
}

fn touch(sample_rows: vec2f) {
    let height = f32(grass_view.size.y);
    let rows = sample_rows / f32(grass_view.samples);
    let reach = vec2u(clamp(ceil(vec2f(height - rows.x, rows.y)), vec2f(0.0), vec2f(height)));
    // Nearly every strip lies within the rows so far, and reading is cheaper than a contended atomic.
    if reach.x > atomicLoad(&touched[0]) || reach.y > atomicLoad(&touched[1]) {
        atomicMax(&touched[0], reach.x);
        atomicMax(&touched[1], reach.y);
    }
}

fn rows_of(rung: Rung) -> vec2f {
    return rung.centre.y + vec2f(-1.0, 1.0) * abs(rung.half.y);
}

// The strip's `lanes` threads take turns at its rows.
fn fill_strip(blade: u32, lane: u32, lanes: u32) {
    let shape = grass_shape(grass_blades[blade]);
    var low = rung(shape, 0u);
    var rows = rows_of(low);
    for (var index = 1u; index <= grass_segment_count(shape); index++) {
        let high = rung(shape, index);
        fill_segment(low, high, blade, lane, lanes);
        rows = vec2f(min(rows.x, rows_of(high).x), max(rows.y, rows_of(high).y));
        low = high;
    }
    if lane == 0u {
        touch(rows);
    }
}

// The threads stride over every lane of every strip, the largest strips first so that none is left for last.
@compute @workgroup_size(THREADS)
fn rasterise(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let large_end = grass_bin_count(GRASS_LARGE_BIN) * LARGE_LANES;
    let medium_end = large_end + grass_bin_count(GRASS_MEDIUM_BIN) * MEDIUM_LANES;
    let end = medium_end + grass_bin_count(GRASS_SMALL_BIN);
    for (var job = id.x; job < end; job += groups.x * THREADS) {
        let bin = u32(job < medium_end) + u32(job < large_end);
        let lanes = select(select(1u, MEDIUM_LANES, job < medium_end), LARGE_LANES, job < large_end);
        let in_bin = job - select(select(medium_end, large_end, job < medium_end), 0u, job < large_end);
        fill_strip(grass_listed(bin, in_bin >> firstLeadingBit(lanes)), in_bin & (lanes - 1u), lanes);
    }
}
