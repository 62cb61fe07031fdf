// Empties the rows of the visibility buffer that the last frame touched, a workgroup to each. As a
// dispatch it runs beside the culling, which leaves most of a GPU idle. A buffer clear would be waited for.

@group(0) @binding(20) var<storage, read_write> visibility: array<vec2u>;
@group(0) @binding(22) var<storage, read_write> touched: vec2u;

const THREADS = 256u;

@compute @workgroup_size(THREADS)
fn clear_samples(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local: u32) {
    let rows = grass_touched_rows(touched) - grass_band.first_row;
    let row_samples = grass_view.size.x * grass_view.samples;
    let dirty = select(0u, row_samples, group.x >= rows.x && group.x < rows.y);
    for (var sample = local; sample < dirty; sample += THREADS) {
        visibility[group.x * row_samples + sample] = vec2u(0u);
    }
}
