// The compute rasteriser. A hardware rasteriser spends most of its time on a thin blade setting up
// triangles and shading the empty corners of 2 x 2 quads. This walks each segment's rows instead,
// and records only which blade is nearest at each sample. `composite.wgsl` then shades a pixel once,
// or twice where its samples lie far apart.

// The rows touched, as two maxima that start from zero: from the bottom up, and from the top down.
@group(0) @binding(22) var<storage, read_write> touched: array<atomic<u32>, 2>;

const THREADS = 128u;
// Threads to a strip, in the medium bin and the large one. Both are powers of two.
override MEDIUM_LANES = 8u;
const LARGE_LANES = 32u;

// `side` is the strip's, in homogeneous raster space. Projecting both ends at once takes one division,
// and keeps the direction of a rung that is far shorter than a pixel.
fn project(rung: GrassRung, raster_from_world: mat4x4f, side: vec4f) -> Rung {
    let centre = raster_from_world * vec4f(rung.centre, 1.0);
    let half = side * rung.half_width;
    let scale = vec3f(1.0, f32(grass_view.samples), 1.0) * (1.0 / (centre.w * centre.w - half.w * half.w));
    return Rung(
        (centre.xyz * centre.w - half.xyz * half.w) * scale,
        (half.xyz * centre.w - centre.xyz * half.w) * scale,
        rung.along,
    );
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

fn fill_strip(canvas: Canvas, raster_from_world: mat4x4f, blade: u32, lane: u32, lanes: u32) {
    let shape = grass_shape(grass_blades[blade]);
    let side = raster_from_world * vec4f(shape.side, 0.0);
    var low = project(grass_rung(shape, 0u), raster_from_world, side);
    var covered = extent(low);
    var index = 0u;
    loop {
        index++;
        let high = project(grass_rung(shape, index), raster_from_world, side);
        fill_segment(canvas, low, high, blade, lane, lanes);
        covered = joined(covered, extent(high));
        low = high;
        if index >= grass_segment_count(shape) {
            break;
        }
    }
    if lane == 0u {
        touch(covered.yw);
    }
}

// The threads stride over every lane of every strip. The medium bin comes last, since it ends in the
// shortest jobs.
@compute @workgroup_size(THREADS)
fn rasterise(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let rows = vec2f(vec2u(grass_band.first_row, grass_band.first_row + grass_band.rows) * grass_view.samples);
    let canvas = Canvas(vec2f(0.0, rows.x), vec2f(f32(grass_view.size.x), rows.y), grass_view.size.x);
    let raster_from_world = grass_view.raster_from_world;
    let large_end = grass_bin_count(GRASS_LARGE_BIN) * LARGE_LANES;
    let small_end = large_end + grass_bin_count(GRASS_SMALL_BIN);
    // So that no strip's lanes straddle two subgroups.
    let medium_start = (small_end + MEDIUM_LANES - 1u) & ~(MEDIUM_LANES - 1u);
    let end = medium_start + grass_bin_count(GRASS_MEDIUM_BIN) * MEDIUM_LANES;
    for (var job = id.x; job < end; job += groups.x * THREADS) {
        // Its bin, the first job there, and the base 2 logarithm of its lanes.
        var work = vec3u(GRASS_MEDIUM_BIN, medium_start, countTrailingZeros(MEDIUM_LANES));
        work = select(work, vec3u(GRASS_SMALL_BIN, large_end, 0u), job < medium_start);
        work = select(work, vec3u(GRASS_LARGE_BIN, 0u, countTrailingZeros(LARGE_LANES)), job < large_end);
        if job < small_end || job >= medium_start {
            let in_bin = job - work.y;
            let lanes = 1u << work.z;
            fill_strip(canvas, raster_from_world, grass_listed(work.x, in_bin >> work.z), in_bin & (lanes - 1u), lanes);
        }
    }
}
