// Scans one tile, held in registers. Neighbouring threads read neighbouring vectors; only the vectors' sums
// pass through workgroup memory, where each thread takes a consecutive run of them.

override INCLUSIVE: bool;

// The host defines THREAD_QUADS: 8, or fewer where a single small tile holds everything.
const TILE_QUADS = THREAD_QUADS * GPU_SCAN_THREADS;
const TILE_ITEMS = TILE_QUADS * 4u;
const BANKS = 32u;

alias Quad = vec4<GpuScanValue>;

var<private> quads: array<Quad, THREAD_QUADS>;
var<workgroup> quad_sums: array<GpuScanValue, TILE_QUADS + TILE_QUADS / BANKS>;

fn padded(quad: u32) -> u32 {
    return quad + quad / BANKS;
}

fn load_quad(quad: u32, length: u32) -> Quad {
    let values = gpu_scan_load(quad, max(length, 1u) - 1u);
    return select(Quad(gpu_scan_identity()), values, quad * 4u + vec4u(0u, 1u, 2u, 3u) < vec4u(length));
}

fn sum_quad(values: Quad) -> GpuScanValue {
    return gpu_scan_combine(gpu_scan_combine(gpu_scan_combine(values.x, values.y), values.z), values.w);
}

// Loads a tile, leaves in `quad_sums` what comes before each vector within it, and returns its total.
// A barrier must follow before `store_tile`.
fn scan_tile(thread: u32, tile: u32, length: u32) -> GpuScanValue {
    for (var row = 0u; row < THREAD_QUADS; row++) { // unrolled
        quads[row] = load_quad(tile * TILE_QUADS + row * GPU_SCAN_THREADS + thread, length);
    }
    for (var row = 0u; row < THREAD_QUADS; row++) { // unrolled
        quad_sums[padded(row * GPU_SCAN_THREADS + thread)] = sum_quad(quads[row]);
    }
    workgroupBarrier();
    let run = padded(thread * THREAD_QUADS);
    var sum = gpu_scan_identity();
    for (var quad = 0u; quad < THREAD_QUADS; quad++) { // unrolled
        sum = gpu_scan_combine(sum, quad_sums[run + quad]);
    }
    let sums = gpu_scan_exclusive(thread, sum);
    var running = sums.before;
    for (var quad = 0u; quad < THREAD_QUADS; quad++) { // unrolled
        let quad_sum = quad_sums[run + quad];
        quad_sums[run + quad] = running;
        running = gpu_scan_combine(running, quad_sum);
    }
    return sums.total;
}

// The sum of the items that one thread would load.
fn sum_share_of_tile(thread: u32, tile: u32, length: u32) -> GpuScanValue {
    var sum = gpu_scan_identity();
    for (var row = 0u; row < THREAD_QUADS; row++) { // unrolled
        let values = load_quad(tile * TILE_QUADS + row * GPU_SCAN_THREADS + thread, length);
        sum = gpu_scan_combine(sum, sum_quad(values));
    }
    return sum;
}
