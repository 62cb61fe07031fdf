// For an output that ends partway through a vector.
@group(0) @binding(106) var<storage, read_write> output: array<GpuScanValue>;

fn store_item(item: u32, value: GpuScanValue) {
    output[item] = value;
}

fn store_quad(quad: u32, values: vec4<GpuScanValue>) {
    output[quad * 4u] = values.x;
    output[quad * 4u + 1u] = values.y;
    output[quad * 4u + 2u] = values.z;
    output[quad * 4u + 3u] = values.w;
}
