// The built-in lighting of the compute rasteriser's pixels, for GPUs whose fragment shaders are the
// slower. The radiance replaces the low word of the pixel's first sample, so it takes no memory.

@group(0) @binding(20) var<storage, read_write> grass_visibility: array<vec2u>;

@compute @workgroup_size(16, 16)
fn light_pixels(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= grass_view.size.x || id.y >= grass_band.rows {
        return;
    }
    let pixel = vec2u(id.x, grass_band.first_row + id.y);
    let front = grass_front(pixel);
    if front.covered != 0u {
        let radiance = grass_light(grass_pixel_surface(pixel, front), 1.0);
        grass_visibility[grass_sample_index(pixel, 0u)].x = grass_pack_radiance(radiance);
    }
}
