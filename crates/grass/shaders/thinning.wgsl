// How many plants grow at a distance, how wide, and with how much of their own contrast.
//
// Everything follows from a plant's `size`: its width on screen, in units of the thinnest blade
// worth drawing. Plants are ranked from 0 to 1 so that every prefix is evenly spread, and thinning
// moves the cut. Survivors widen to cover what the whole stand would have covered. Beyond a quarter
// of the thinnest width that would take giant blades, so the turf on the ground takes over instead,
// and the count falls fast enough that the total converges however far the range reaches.
// At a grazing angle the cut falls further, with no widening: see `grass_share_needed`.

// What fitting the tiles to the budget decided.
struct GrassFit {
    // First, where the compaction reads its length.
    candidates: u32,
    wanted: u32,
    // Multiplies every size. Below 1 when the budget is too small for the view.
    @size(8) scale: f32,
}

// The last part of the prefix narrows to nothing, so that no blade appears at full width.
const GRASS_NARROWING = 0.2;
// The widest a widened blade gets, in units of the thinnest.
const GRASS_WIDEST = 3.0;
// The same for any strip, also when an overflow has lowered the scale.
const GRASS_WIDEST_EVER = 6.0;
// The leaves in a ray's way beyond which more add nothing, and the least share of a stand kept for it.
const GRASS_AMPLE_THICKNESS = 14.0;
const GRASS_LEAST_NEEDED = 0.2;
// Half as much again as the thinnest blade subtends, at the default quality through a usual lens.
const GRASS_ELEVATION_PER_THINNEST = 0.002;

fn grass_thinnest_width(distance: f32) -> f32 {
    return grass_view.thinnest * grass_field.coarseness * grass_pixel_size(distance);
}

// No strip is wider than this, so that culling can allow for it.
fn grass_greatest_width(distance: f32) -> f32 {
    return max(GRASS_WIDEST_EVER * grass_thinnest_width(distance), grass_field.widest / grass_view.density);
}

// 1 over most of the range and 0 at its end.
fn grass_range_fade(distance: f32) -> f32 {
    return 1.0 - smoothstep(0.6, 1.0, distance / grass_view.range);
}

// At its greatest, every rank up to 1 is whole.
fn grass_unfaded_cut(size: f32) -> f32 {
    return min(size * sqrt(size) * min(4.0 * size, 1.0) / grass_view.density, 1.0 / (1.0 - GRASS_NARROWING));
}

// The mean width of ranks 0 to 1 under a cut.
fn grass_width_kept(cut: f32) -> f32 {
    let bounded = max(cut, 1e-9);
    let excess = max(bounded - 1.0, 0.0);
    return bounded * (1.0 - 0.5 * GRASS_NARROWING) - excess * excess / (2.0 * GRASS_NARROWING * bounded);
}

// The rank at which plants of one width have narrowed to nothing.
fn grass_cut(width: f32, distance: f32, scale: f32) -> f32 {
    return grass_unfaded_cut(scale * width / grass_thinnest_width(distance)) * grass_range_fade(distance);
}

struct GrassThinning {
    cut: f32,
    widening: f32,
    // The share of the whole stand's area that the survivors have.
    coverage: f32,
}

// A stand as the rays that meet it see it.
struct GrassSight {
    // The maps' height times density: a lone, short blade widened would look like a dot.
    fullness: f32,
    // The sine of the rays' angle to the ground, and the leaves that one would meet on its way down.
    elevation: f32,
    thickness: f32,
}

// Seen at a grazing angle, a deep stand is opaque many times over, and some of it will do. The angle is
// taken to be steeper by what the stand's own height subtends, which keeps the outline of a crest, and
// stops the share from following every bob of the camera.
fn grass_share_needed(sight: GrassSight, coverage: f32, distance: f32) -> f32 {
    let subtended = grass_field.canopy_height / (grass_view.thinnest * grass_pixel_size(distance));
    let elevation = length(vec2f(sight.elevation, subtended * GRASS_ELEVATION_PER_THINNEST));
    let thickness = sight.thickness * coverage * sight.elevation / elevation;
    return clamp(GRASS_AMPLE_THICKNESS / max(thickness, 1e-6), GRASS_LEAST_NEEDED, 1.0);
}

fn grass_thinning(width: f32, sight: GrassSight, distance: f32, scale: f32) -> GrassThinning {
    let unscaled = width / grass_thinnest_width(distance);
    let size = unscaled * scale;
    let widest = min(GRASS_WIDEST / size, GRASS_WIDEST_EVER / unscaled) * mix(0.2, 1.0, sight.fullness);
    let to_cover = 1.0 / (grass_view.density * grass_width_kept(grass_unfaded_cut(size)));
    let widening = max(min(to_cover, widest), 1.0 / grass_view.density) * grass_range_fade(distance);
    let by_size = grass_cut(width, distance, scale);
    let cut = by_size * grass_share_needed(sight, grass_view.density * grass_width_kept(by_size) * widening, distance);
    return GrassThinning(cut, widening, grass_view.density * grass_width_kept(cut) * widening);
}

// The share of its own contrast that a blade keeps. A sample that stands for many blades shows one
// of ours, which must be that much closer to the mean or it would shimmer. A low ray, whose sine of
// `elevation` is small, meets only the thin tips. A steep one sees a widened blade's whole gradient
// at once, where it would have seen parts of several: `kept` is the share that thinning has left.
fn grass_detail(width: f32, elevation: f32, distance: f32, kept: f32) -> f32 {
    let spread = 0.5 * saturate(1.0 - kept) * smoothstep(0.5, 0.72, elevation);
    let shown = mix(0.21, 0.36, saturate(2.2 * elevation)) * (1.0 - spread) * f32(grass_view.samples);
    let pixel_size = grass_pixel_size(distance) * min(grass_view.thinnest, 1.0);
    return sqrt(saturate(shown * width / pixel_size)) * grass_range_fade(distance);
}

// The share of its width that the plant of this rank has.
fn grass_narrowing(rank: f32, cut: f32) -> f32 {
    return saturate((cut - rank) / max(GRASS_NARROWING * cut, 1e-12));
}
