// What the visibility buffer says of one pixel.

fn grass_sample_index(pixel: vec2u, sample: u32) -> u32 {
    return ((pixel.y - grass_band.first_row) * grass_samples() + sample) * grass_view.size.x + pixel.x;
}

fn grass_sample_words(pixel: vec2u, sample: u32) -> vec2u {
    return grass_visibility[grass_sample_index(pixel, sample)];
}

fn grass_sample_in_raster(pixel: vec2u, sample: u32, hit: GrassHit) -> vec4f {
    let offset = vec2f(grass_sample_x(sample), (f32(sample) + 0.5) / f32(grass_samples()));
    return vec4f(vec2f(pixel) + offset, hit.nearness, 1.0);
}

// The samples that have a hit, as a bit each: the near ones, then those well behind them. A prop or
// a shadow's edge may lie between the two, so they cannot share a depth or a colour.
fn grass_layers(pixel: vec2u) -> vec2u {
    if grass_samples() == 1u {
        return vec2u(u32(grass_sample_words(pixel, 0u).y != 0u), 0u);
    }
    let highs = vec4u(
        grass_sample_words(pixel, 0u).y,
        grass_sample_words(pixel, 1u).y,
        grass_sample_words(pixel, 2u).y,
        grass_sample_words(pixel, 3u).y,
    );
    let is_hit = highs != vec4u(0u);
    let nearness = bitcast<vec4f>(highs >> vec4u(1u));
    let metres = select(-nearness, 1.0 / max(nearness, vec4f(1e-9)), grass_view.viewer.w > 0.0);
    let nearest = grass_least(select(vec4f(1e30), metres, is_hit));
    let farthest = grass_most(select(vec4f(-1e30), metres, is_hit));
    let is_far = metres > vec4f(nearest + max(0.3 + 0.02 * max(nearest, 0.0), 0.4 * (farthest - nearest)));
    let bits = select(vec4u(0u), vec4u(1u, 2u, 4u, 8u), is_hit);
    return vec2u(dot(bits, vec4u(!is_far)), dot(bits, vec4u(is_far)));
}

// The nearest hit among some of a pixel's samples.
struct GrassFront {
    hit: GrassHit,
    position: vec3f,
    depth: f32,
    covered: u32,
}

fn grass_front_at(pixel: vec2u, sample: u32, words: vec2u, covered: u32) -> GrassFront {
    let hit = grass_unpack_hit(words);
    let raster = grass_sample_in_raster(pixel, sample, hit);
    let world = grass_view.world_from_raster * raster;
    return GrassFront(hit, world.xyz / world.w, dot(grass_view.depth_from_raster, raster), covered);
}

fn grass_front(pixel: vec2u, covered: u32) -> GrassFront {
    var nearest_sample = countTrailingZeros(covered);
    var nearest = grass_sample_words(pixel, nearest_sample);
    for (var left = covered & (covered - 1u); left != 0u; left &= left - 1u) {
        let sample = countTrailingZeros(left);
        let words = grass_sample_words(pixel, sample);
        nearest_sample = select(nearest_sample, sample, words.y > nearest.y);
        nearest = select(nearest, words, words.y > nearest.y);
    }
    return grass_front_at(pixel, nearest_sample, nearest, covered);
}

// The mean of the front's samples, so that the lighting runs once however many blades share them.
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
