// The lists that strips are sorted into. Mirrors `bins.rs`.

// The compute rasteriser gives a small strip one thread, and shares larger ones among several.
const GRASS_SMALL_BIN = 0u;
const GRASS_MEDIUM_BIN = 1u;
const GRASS_LARGE_BIN = 2u;
const GRASS_BINS = 8u;

// In samples, above which one strip would keep its threads busy while their neighbours wait.
const GRASS_MOST_WORK = vec2f(250.0, 2500.0);
// Starting a row costs as much as this many samples.
const GRASS_ROW_WORK = 3.0;

// `size` is a strip's width and length in pixels.
fn grass_compute_bin(size: vec2f) -> u32 {
    let work = (size.x + GRASS_ROW_WORK) * size.y * f32(grass_view.samples);
    return dot(vec2u(vec2f(work) > GRASS_MOST_WORK), vec2u(1u));
}

// The pixels that the commonest blade has where strips start to join each of the bins drawn earlier.
const GRASS_EARLY_AREAS = vec3f(500.0, 2500.0, 17000.0);

// The rest are drawn by the hardware, with 1, 2, 4, 7 and 13 segments, the last bin first. A near strip
// takes more segments than it needs, which cost little beside the fragments that it then hides.
fn grass_hardware_bin(segments: u32, pixel_size: f32) -> u32 {
    let area = grass_field.typical_width * grass_field.canopy_height;
    let is_near = vec3f(area) > GRASS_EARLY_AREAS * pixel_size * pixel_size;
    return 3u + dot(vec4u((vec4u(segments) > vec4u(1u, 2u, 4u, 7u)) | is_near.xxyz), vec4u(1u));
}
