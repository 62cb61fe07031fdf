// Brings the compute rasteriser's strips into the host's pass, with their depth.

@group(0) @binding(17) var<storage> grass_visibility: array<vec2u>;

// The rows that have any hit: see `rasterise.wgsl`.
@group(0) @binding(18) var<uniform> grass_touched: vec2u;

override GRASS_TARGET_SAMPLES = 1u;
override GRASS_TARGET_BLENDS = false;

struct GrassCover {
    @builtin(position) clip: vec4f,
    // In the viewport, wherever that lies in the target.
    @location(0) pixel: vec2f,
}

// Four vertices of a triangle strip over the rows of the band that have grass, which spares the sky.
@vertex
fn grass_cover_band(@builtin(vertex_index) index: u32) -> GrassCover {
    let top = max(grass_view.size.y - grass_touched.x, grass_band.first_row);
    let bottom = max(min(grass_touched.y, grass_band.first_row + grass_band.rows), top);
    let pixel = vec2f(vec2u((index & 1u) * grass_view.size.x, select(top, bottom, index > 1u)));
    let clip = pixel / vec2f(grass_view.size) * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0);
    return GrassCover(vec4f(clip, 0.5, 1.0), pixel);
}

fn grass_sample_words(pixel: vec2u, sample: u32) -> vec2u {
    let row = (pixel.y - grass_band.first_row) * grass_view.samples + sample;
    return grass_visibility[row * grass_view.size.x + pixel.x];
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
    // For the target's own samples. Zero when the pixel is not drawn.
    mask: u32,
}

fn grass_front(pixel: vec2u) -> GrassFront {
    var nearest = vec2u(0u);
    var nearest_sample = 0u;
    var front: GrassFront;
    for (var sample = 0u; sample < grass_view.samples; sample++) {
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

    // A one-sample target takes partial coverage by blending, or else by an ordered dither.
    let dither = ((pixel.x ^ pixel.y) & 1u) * 2u + (pixel.y & 1u);
    let needed = select(dither, 0u, GRASS_TARGET_BLENDS || grass_view.samples == 1u);
    front.mask = select(0u, 0xffu, countOneBits(front.covered) > needed);
    front.mask = select(front.mask, front.covered, GRASS_TARGET_SAMPLES == 4u && grass_view.samples == 4u);
    front.mask = select(0u, front.mask, front.depth >= 0.0 && front.depth <= 1.0);
    return front;
}

// The mean of the pixel's samples, so that the lighting runs once however many blades share it.
// The nearest blade lends its normal, which counts for its share of the light.
fn grass_pixel_surface(cover: GrassCover, front: GrassFront) -> GrassSurface {
    let blade = grass_blades[front.hit.blade];
    let normal = grass_shape_normal(grass_shape(blade), front.hit.along);
    var look = grass_look(blade.paint, front.position, normal, front.hit.along, front.hit.across);
    let covered = f32(countOneBits(front.covered));
    if covered > 1.0 {
        var sum = vec4f(0.0);
        var nearest_light = 0.0;
        for (var left = front.covered; left != 0u; left &= left - 1u) {
            let hit = grass_unpack_hit(grass_sample_words(vec2u(cover.pixel), countTrailingZeros(left)));
            let colour = grass_colour(grass_blades[hit.blade].paint, hit.along, hit.across);
            let light = colour.a + 1e-4;
            sum += vec4f(colour.rgb, 1.0) * light;
            nearest_light += select(0.0, light, hit.blade == front.hit.blade);
        }
        look.colour = sum / vec4f(sum.aaa, covered);
        look.leaf *= nearest_light / sum.a;
    }
    var surface = grass_surface(look, front.position);
    if GRASS_TARGET_BLENDS && GRASS_TARGET_SAMPLES == 1u {
        surface.coverage = covered / f32(grass_view.samples);
    }
    surface.below_canopy = grass_below_canopy(blade, front.position);
    surface.motion = grass_motion(front.hit.blade, front.position, front.hit.along);
    surface.pixel = vec4f(cover.clip.xy, front.depth, 1.0 / (grass_view.clip_from_world * vec4f(front.position, 1.0)).w);
    surface.ring = grass_ring(blade);
    return surface;
}
