// Whether the depth pyramid hides a box, given in metres from the eye.

// Covers the rasteriser's snapping of vertices to its subpixel grid.
const HZB_PIXEL_MARGIN = 0.125;
const HZB_DEPTH_ROUNDING = 1e-6;

// The greatest signed depth in a rectangle of pixels, read from at most 4 x 4 texels. It stops at
// the first texel that reaches `enough`.
fn hzb_farthest_in(low: vec2f, high: vec2f, enough: f32) -> f32 {
    let last_pixel = vec2f(hzb_view.pyramid.size - 1u);
    let shift = vec2u(hzb_view.pyramid.shift);
    var first = vec2u(clamp(low, vec2f(0.0), last_pixel)) >> shift;
    var last = vec2u(clamp(high, vec2f(0.0), last_pixel)) >> shift;
    let span = max(last.x - first.x, last.y - first.y);
    var level = firstLeadingBit(span | 2u) - 1u;
    level += u32(any((last >> vec2u(level)) - (first >> vec2u(level)) > vec2u(3u)));
    first >>= vec2u(level);
    last >>= vec2u(level);
    let place = hzb_view.pyramid.levels[level];
    var farthest = -1.0;
    for (var row = first.y; row <= last.y && farthest < enough; row++) {
        // Repeating the last column costs less than a loop whose loads wait for each other.
        let at = place.z + row * place.x + min(first.x + vec4u(0u, 1u, 2u, 3u), vec4u(last.x));
        let left = max(hzb_pyramid[at.x], hzb_pyramid[at.y]);
        let right = max(hzb_pyramid[at.z], hzb_pyramid[at.w]);
        farthest = max(farthest, max(left, right));
    }
    return farthest;
}

fn hzb_depth_hides(centre: vec3f, half: vec3f) -> bool {
    if hzb_view.pyramid.level_count == 0u {
        return false;
    }
    let grown = half + hzb_view.pyramid.occluder_error;
    let middle = hzb_view.eye_to_clip * vec4f(centre, 1.0);
    let x = hzb_view.eye_to_clip[0] * grown.x;
    let y = hzb_view.eye_to_clip[1] * grown.y;
    let z = hzb_view.eye_to_clip[2] * grown.z;
    if middle.w <= 1.0001 * (abs(x.w) + abs(y.w) + abs(z.w)) {
        return false;
    }

    // Bounds of the eight corners: rightwards, downwards, and in signed depth.
    let along_x = vec4f(-1.0, 1.0, -1.0, 1.0);
    let along_y = vec4f(-1.0, -1.0, 1.0, 1.0);
    let signs = vec3f(1.0, -1.0, hzb_view.pyramid.sign);
    var low = vec3f(3e38);
    var high = vec2f(-3e38);
    for (var corner = 0; corner < 4; corner++) {
        let edge = middle + x * along_x[corner] + y * along_y[corner];
        let a = (edge.xyz - z.xyz) * signs / (edge.w - z.w);
        let b = (edge.xyz + z.xyz) * signs / (edge.w + z.w);
        low = min(low, min(a, b));
        high = max(high, max(a.xy, b.xy));
    }
    // Clamped to the far plane, so that where nothing was drawn, nothing is hidden.
    let rounded = low.z - abs(low.z) * HZB_DEPTH_ROUNDING - hzb_view.pyramid.quantum;
    let nearest = min(rounded, max(hzb_view.pyramid.sign, 0.0));

    let half_size = vec2f(hzb_view.pyramid.size) / 2.0;
    let first = (low.xy + 1.0) * half_size - HZB_PIXEL_MARGIN;
    let last = (high + 1.0) * half_size + HZB_PIXEL_MARGIN;
    var farthest = hzb_farthest_in(first, last, nearest);
    if farthest < nearest && hzb_view.pyramid.occluder_error > 0.0 {
        // The occluder is nearer than the box, so its error covers more pixels than the box's growth.
        let depth = farthest * hzb_view.pyramid.sign;
        let margin = hzb_view.pyramid.error_pixels * dot(hzb_view.pyramid.inverse_w, vec2f(depth, 1.0));
        farthest = hzb_farthest_in(first - margin, last + margin, nearest);
    }
    return farthest < nearest;
}
