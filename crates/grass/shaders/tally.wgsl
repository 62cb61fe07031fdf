// Counts what each ring holds, for the statistics.

// Mirrors `RingStats` in `view/stats.rs`.
struct RingTally {
    tiles: atomic<u32>,
    candidates: atomic<u32>,
    blades: atomic<u32>,
    triangles: atomic<u32>,
}

@group(0) @binding(20) var<storage> tiles: array<GrassTile>;
@group(0) @binding(21) var<storage> tile_ends: array<u32>;
@group(0) @binding(22) var<storage> choices: array<u32>;
@group(0) @binding(23) var<storage, read_write> rings: array<RingTally>;

// Candidates per thread.
const RUN = 16u;

fn tally_tile(index: u32) {
    let count = tile_ends[index] - select(tile_ends[max(index, 1u) - 1u], 0u, index == 0u);
    if count > 0u {
        atomicAdd(&rings[tiles[index].ring].tiles, 1u);
        atomicAdd(&rings[tiles[index].ring].candidates, count);
    }
}

fn add_strips(ring: u32, sums: vec2u) {
    if sums.x > 0u {
        atomicAdd(&rings[ring].blades, sums.x);
        atomicAdd(&rings[ring].triangles, sums.y);
    }
}

@compute @workgroup_size(64)
fn tally(@builtin(global_invocation_id) id: vec3u) {
    if id.x < grass_view.tile_count {
        tally_tile(id.x);
    }
    // Binding the fit for this would make the pass wait for the one before it.
    let candidates = tile_ends[grass_view.tile_count - 1u];
    var ring = 0u;
    var sums = vec2u(0u);
    for (var index = id.x * RUN; index < min((id.x + 1u) * RUN, candidates); index++) {
        if choices[index] == 0u {
            continue;
        }
        let blade = grass_blades[index];
        if grass_ring(blade) != ring {
            add_strips(ring, sums);
            ring = grass_ring(blade);
            sums = vec2u(0u);
        }
        let shape = grass_shape(blade);
        sums += vec2u(1u, 2u * grass_segment_count(shape) - u32(shape.half_widths.z == 0.0));
    }
    add_strips(ring, sums);
}
