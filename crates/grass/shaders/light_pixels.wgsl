// The built-in lighting of the compute rasteriser's samples, for GPUs whose fragment shaders are the
// slower. The radiance replaces each sample's low word, so it takes no memory.

@group(0) @binding(20) var<storage, read_write> grass_visibility: array<vec2u>;

@compute @workgroup_size(16, 16)
fn light_pixels(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= grass_view.size.x || id.y >= grass_band.rows {
        return;
    }
    let pixel = vec2u(id.x, grass_band.first_row + id.y);
    let sample = id.z;
    if grass_sample_words(pixel, sample).y != 0u {
        let surface = grass_pixel_surface(pixel, grass_front(pixel, 1u << sample));
        grass_visibility[grass_sample_index(pixel, sample)].x = grass_pack_radiance(grass_light(surface, 1.0));
    }
}
