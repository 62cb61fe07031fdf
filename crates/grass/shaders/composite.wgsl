// Brings the compute rasteriser's strips into the host's pass, with their depth.

@group(GRASS_GROUP) @binding(17) var<storage> grass_visibility: array<vec2u>;

@group(GRASS_GROUP) @binding(18) var<uniform> grass_touched: vec2u;

override GRASS_TARGET_SAMPLES = 1u;
override GRASS_TARGET_BLENDS = false;

struct GrassCover {
    @builtin(position) clip: vec4f,
    // In the viewport, wherever that lies in the target.
    @location(0) pixel: vec2f,
    // Of `grass_layers`. A multisampled target is covered once for each.
    @location(1) @interpolate(flat, either) layer: u32,
}

// Four vertices of a triangle strip over the rows of the band that have grass, which spares the sky.
@vertex
fn grass_cover_band(@builtin(vertex_index) index: u32, @builtin(instance_index) layer: u32) -> GrassCover {
    let rows = grass_touched_rows(grass_touched);
    let pixel = vec2f(vec2u((index & 1u) * grass_view.size.x, select(rows.x, rows.y, index > 1u)));
    let clip = pixel / vec2f(grass_view.size) * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0);
    return GrassCover(vec4f(clip, 0.5, 1.0), pixel, layer);
}

fn grass_matches_target() -> bool {
    return GRASS_TARGET_SAMPLES == 4u && grass_samples() == 4u;
}

// The visibility buffer's samples that this fragment stands for.
fn grass_covered(cover: GrassCover) -> u32 {
    let layers = grass_layers(vec2u(cover.pixel));
    return select(layers.x | layers.y, select(layers.x, layers.y, cover.layer == 1u), grass_matches_target());
}

// The target's own samples that the pixel covers. A one-sample target takes partial coverage by
// blending, or else by an ordered dither.
fn grass_mask(cover: GrassCover, front: GrassFront) -> u32 {
    let pixel = vec2u(cover.pixel);
    let dither = ((pixel.x ^ pixel.y) & 1u) * 2u + (pixel.y & 1u);
    let needed = select(dither, 0u, GRASS_TARGET_BLENDS || grass_samples() == 1u);
    let whole = select(0u, 0xffu, countOneBits(front.covered) > needed);
    return select(whole, front.covered, grass_matches_target());
}

// Discards the fragment if it draws nothing.
fn grass_cover_front(cover: GrassCover) -> GrassFront {
    let covered = grass_covered(cover);
    if covered == 0u {
        discard;
    }
    // A discarded fragment may run on, so it is given a sample that exists.
    let front = grass_front(vec2u(cover.pixel), max(covered, 1u));
    if grass_mask(cover, front) == 0u || front.depth < 0.0 || front.depth > 1.0 {
        discard;
    }
    return front;
}

fn grass_blended_coverage(front: GrassFront) -> f32 {
    let covered = f32(countOneBits(front.covered)) / f32(grass_samples());
    return select(1.0, covered, GRASS_TARGET_BLENDS && GRASS_TARGET_SAMPLES == 1u);
}

fn grass_cover_surface(cover: GrassCover, front: GrassFront) -> GrassSurface {
    var surface = grass_pixel_surface(vec2u(cover.pixel), front);
    surface.coverage = grass_blended_coverage(front);
    surface.motion = grass_motion(front.hit.blade, front.position, front.hit.along);
    surface.pixel = vec4f(
        cover.clip.xy,
        front.depth,
        1.0 / (grass_view.clip_from_world * vec4f(front.position, 1.0)).w,
    );
    return surface;
}
