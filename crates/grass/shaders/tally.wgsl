// Counts what each ring holds, for the statistics.

struct RingCounts {
    tiles: atomic<u32>,
    candidates: atomic<u32>,
    blades: atomic<u32>,
    triangles: atomic<u32>,
}

// Mirrors `view/stats.rs`.
struct Counts {
    wanted: u32,
    rings: array<RingCounts, GRASS_RINGS>,
}

@group(0) @binding(20) var<storage> tiles: array<GrassTile>;
@group(0) @binding(21) var<storage> tile_ends: array<u32>;
@group(0) @binding(22) var<storage> choices: array<u32>;
@group(0) @binding(23) var<storage, read_write> counts: Counts;
// Bound as the compaction binds it. As a uniform, it would put a barrier between the two.
@group(0) @binding(24) var<storage> fit: GrassFit;

// Candidates per thread.
const RUN = 8u;

fn tally_tile(index: u32) {
    let count = tile_ends[index] - select(tile_ends[max(index, 1u) - 1u], 0u, index == 0u);
    if count > 0u {
        atomicAdd(&counts.rings[tiles[index].ring].tiles, 1u);
        atomicAdd(&counts.rings[tiles[index].ring].candidates, count);
    }
}

// Counts strips up to `end`, or to the first of another ring, and returns where it stopped.
fn tally_strips(first: u32, end: u32) -> u32 {
    var ring = 0u;
    var sums = vec2u(0u);
    var index = first;
    for (; index < end; index++) {
        if choices[index] != 0u {
            let blade = grass_blades[index];
            if sums.x > 0u && grass_ring(blade) != ring {
                break;
            }
            let shape = grass_shape(blade);
            ring = grass_ring(blade);
            sums += vec2u(1u, 2u * grass_segment_count(shape) - u32(shape.half_widths.z == 0.0));
        }
    }
    if sums.x > 0u {
        atomicAdd(&counts.rings[ring].blades, sums.x);
        atomicAdd(&counts.rings[ring].triangles, sums.y);
    }
    return index;
}

@compute @workgroup_size(64)
fn tally(@builtin(global_invocation_id) id: vec3u) {
    if id.x < grass_view.tile_count {
        tally_tile(id.x);
    }
    if id.x == 0u {
        counts.wanted = fit.wanted;
    }
    let end = min((id.x + 1u) * RUN, fit.candidates);
    for (var index = id.x * RUN; index < end;) {
        index = tally_strips(index, end);
    }
}
