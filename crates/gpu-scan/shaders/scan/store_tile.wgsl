// Bound so that it ends with the total.
@group(0) @binding(110) var<storage, read_write> total: array<GpuScanValue>;

fn store_total(value: GpuScanValue) {
    total[arrayLength(&total) - 1u] = value;
}

fn scan_quad(before: GpuScanValue, values: Quad) -> Quad {
    let x = gpu_scan_combine(before, values.x);
    let y = gpu_scan_combine(x, values.y);
    let z = gpu_scan_combine(y, values.z);
    return select(Quad(before, x, y, z), Quad(x, y, z, gpu_scan_combine(z, values.w)), INCLUSIVE);
}

// `carry` is what comes before the tile.
fn store_tile(thread: u32, tile: u32, length: u32, carry: GpuScanValue) {
    // The vector that the length ends in, if it ends partway through one.
    let partial_quad = length / 4u;
    var partial = Quad();
    for (var row = 0u; row < THREAD_QUADS; row++) { // unrolled
        let within = row * GPU_SCAN_THREADS + thread;
        let values = scan_quad(gpu_scan_combine(carry, quad_sums[padded(within)]), quads[row]);
        let quad = tile * TILE_QUADS + within;
        if quad < partial_quad {
            store_quad(quad, values);
        }
        partial = select(partial, values, quad == partial_quad);
    }
    if tile == partial_quad / TILE_QUADS && thread == partial_quad % GPU_SCAN_THREADS {
        for (var part = 0u; part < length % 4u; part++) {
            store_item(partial_quad * 4u + part, partial.x);
            partial = partial.yzwx;
        }
    }
}
