// How many plants grow at a distance, how wide, and with how much of their own contrast.
//
// Everything follows from a plant's `size`: its width on screen, in units of the thinnest blade
// worth drawing. Plants are ranked from 0 to 1 so that every prefix is evenly spread, and thinning
// moves the cut. Survivors widen to cover what the whole stand would have covered. Beyond a quarter
// of the thinnest width that would take giant blades, so the turf on the ground takes over instead,
// and the count falls fast enough that the total converges however far the range reaches.

// What fitting the tiles to the budget decided. Mirrors `Tally` in `view/stats.rs`.
struct GrassFit {
    workgroups: vec3u,
    candidates: u32,
    wanted: u32,
    // Multiplies every size. Below 1 when the budget is too small for the view.
    scale: f32,
}

// The last part of the prefix narrows to nothing, so that no blade appears at full width.
const GRASS_NARROWING = 0.3;
// The widest a widened blade gets, in units of the thinnest.
const GRASS_WIDEST = 3.0;
// The same when an overflow has lowered the scale. Culling allows for this much.
const GRASS_WIDEST_EVER = 12.0;

fn grass_thinnest_width(distance: f32) -> f32 {
    return grass_view.thinnest * grass_pixel_size(distance);
}

// 1 over most of the range and 0 at its end.
fn grass_range_fade(distance: f32) -> f32 {
    return 1.0 - smoothstep(0.6, 1.0, distance / grass_view.range);
}

// The rank at which plants of four sizes have narrowed to nothing. Above 1 when all are whole.
fn grass_cuts(sizes: vec4f) -> vec4f {
    let size = min(sizes, vec4f(4.0));
    return size * sqrt(size) * min(4.0 * size, vec4f(1.0)) / grass_view.density;
}

// The mean width of ranks 0 to 1 under a cut.
fn grass_width_kept(cut: f32) -> f32 {
    let bounded = clamp(cut, 1e-9, 1.0 / (1.0 - GRASS_NARROWING));
    let excess = max(bounded - 1.0, 0.0);
    return bounded * (1.0 - 0.5 * GRASS_NARROWING) - excess * excess / (2.0 * GRASS_NARROWING * bounded);
}

struct GrassThinning {
    cut: f32,
    widening: f32,
    // The share of the whole stand's area that the survivors have.
    coverage: f32,
    // The share of its own contrast that a blade keeps. A pixel that would average many blades
    // shows one of ours, which must be that much closer to the mean or it would shimmer.
    detail: f32,
}

fn grass_thinning(width: f32, distance: f32, scale: f32) -> GrassThinning {
    let unscaled = width / grass_thinnest_width(distance);
    let size = unscaled * scale;
    let fade = grass_range_fade(distance);
    let cut = grass_cuts(vec4f(size)).x;
    let widest = max(min(GRASS_WIDEST / size, GRASS_WIDEST_EVER / unscaled), 1.0 / grass_view.density);
    let widening = min(1.0 / (grass_view.density * grass_width_kept(cut)), widest) * fade;
    let faded_cut = min(cut, 1.0 / (1.0 - GRASS_NARROWING)) * fade;
    let coverage = grass_view.density * grass_width_kept(faded_cut) * widening;
    let detail = sqrt(saturate(0.5 * size * f32(grass_view.samples))) * fade;
    return GrassThinning(faded_cut, widening, coverage, detail);
}

// The share of its width that the plant of this rank has.
fn grass_narrowing(rank: f32, cut: f32) -> f32 {
    return saturate((cut - rank) / max(GRASS_NARROWING * cut, 1e-12));
}
