@group(0) @binding(106) var<storage, read_write> output: array<vec4<GpuScanValue>>;

fn store_item(item: u32, value: GpuScanValue) {
    output[item / 4u][item % 4u] = value;
}

fn store_quad(quad: u32, values: vec4<GpuScanValue>) {
    output[quad] = values;
}
