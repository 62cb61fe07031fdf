// The built-in lighting of the compute rasteriser's samples, for GPUs whose fragment shaders are the
// slower. The radiance replaces each sample's low word, so it takes no memory.

@group(0) @binding(20) var<storage, read_write> grass_visibility: array<vec2u>;
@group(0) @binding(22) var<storage, read_write> touched: vec2u;

@compute @workgroup_size(16, 16)
fn light_pixels(@builtin(global_invocation_id) id: vec3u) {
    let pixel = vec2u(id.x, grass_band.first_row + id.y);
    let rows = grass_touched_rows(touched);
    if pixel.x >= grass_view.size.x || pixel.y < rows.x || pixel.y >= rows.y {
        return;
    }
    let sample = id.z;
    let words = grass_sample_words(pixel, sample);
    if words.y != 0u {
        // Any one bit says that the sample is lit alone, and a constant drops the code for several.
        let surface = grass_pixel_surface(pixel, grass_front_at(pixel, sample, words, 1u));
        grass_visibility[grass_sample_index(pixel, sample)].x = grass_pack_radiance(grass_light(surface, 1.0));
    }
}
