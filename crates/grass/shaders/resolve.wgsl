// What the visibility buffer says of one pixel.

fn grass_sample_index(pixel: vec2u, sample: u32) -> u32 {
    return ((pixel.y - grass_band.first_row) * grass_view.samples + sample) * grass_view.size.x + pixel.x;
}

fn grass_sample_words(pixel: vec2u, sample: u32) -> vec2u {
    return grass_visibility[grass_sample_index(pixel, sample)];
}

fn grass_sample_in_raster(pixel: vec2u, sample: u32, hit: GrassHit) -> vec4f {
    let offset = vec2f(grass_sample_x(sample), (f32(sample) + 0.5) / f32(grass_view.samples));
    return vec4f(vec2f(pixel) + offset, hit.nearness, 1.0);
}

// A pixel's nearest hit, and which of its samples have one at all.
struct GrassFront {
    hit: GrassHit,
    position: vec3f,
    depth: f32,
    covered: u32,
}

fn grass_front(pixel: vec2u) -> GrassFront {
    var nearest = grass_sample_words(pixel, 0u);
    var nearest_sample = 0u;
    var front: GrassFront;
    front.covered = u32(nearest.y != 0u);
    for (var sample = 1u; sample < grass_view.samples; sample++) {
        let words = grass_sample_words(pixel, sample);
        front.covered |= u32(words.y != 0u) << sample;
        nearest_sample = select(nearest_sample, sample, words.y > nearest.y);
        nearest = select(nearest, words, words.y > nearest.y);
    }
    front.hit = grass_unpack_hit(nearest);
    let raster = grass_sample_in_raster(pixel, nearest_sample, front.hit);
    let world = grass_view.world_from_raster * raster;
    front.position = world.xyz / world.w;
    front.depth = dot(grass_view.depth_from_raster, raster);
    return front;
}

// The mean of the pixel's samples, so that the lighting runs once however many blades share it.
// The nearest blade lends its normal, which counts for its share of the light.
fn grass_pixel_surface(pixel: vec2u, front: GrassFront) -> GrassSurface {
    let blade = grass_blades[front.hit.blade];
    let normal = grass_shape_normal(grass_shape(blade), front.hit.along);
    var look = grass_look(blade.paint, front.position, normal, front.hit.along, front.hit.across);
    let covered = f32(countOneBits(front.covered));
    if covered > 1.0 {
        var sum = vec4f(0.0);
        var nearest_light = 0.0;
        for (var left = front.covered; left != 0u; left &= left - 1u) {
            let hit = grass_unpack_hit(grass_sample_words(pixel, countTrailingZeros(left)));
            let colour = grass_colour(grass_blades[hit.blade].paint, hit.along, hit.across);
            let light = colour.a + 1e-4;
            sum += vec4f(colour.rgb, 1.0) * light;
            nearest_light += select(0.0, light, hit.blade == front.hit.blade);
        }
        look.colour = sum / vec4f(sum.aaa, covered);
        look.leaf *= nearest_light / sum.a;
    }
    var surface = grass_surface(look, front.position);
    surface.below_canopy = grass_below_canopy(blade, front.position);
    surface.ring = grass_ring(blade);
    return surface;
}

// Three mantissas of eight bits and the exponent byte of an f32, so that any exposure fits.
fn grass_pack_radiance(radiance: vec3f) -> u32 {
    let exponent = bitcast<u32>(max(max(radiance.r, radiance.g), max(radiance.b, 1e-20))) >> 23u;
    return pack4x8unorm(vec4f(radiance / bitcast<f32>((exponent + 1u) << 23u), 0.0)) | (exponent << 24u);
}

fn grass_unpack_radiance(bits: u32) -> vec3f {
    return unpack4x8unorm(bits).rgb * bitcast<f32>(((bits >> 24u) + 1u) << 23u);
}
