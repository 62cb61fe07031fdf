// Lays out the rings' tiles from near to far, or takes a mesh's as they come, and finds
// how many candidates each visible one wants.

@group(0) @binding(20) var<storage, read_write> grass_tiles: array<GrassTile>;
@group(0) @binding(21) var<storage, read_write> grass_tile_counts: array<u32>;
// A pyramid over the maps: greatest height, greatest density, species planted, and whether the mix is.
@group(0) @binding(22) var grass_map_summary: texture_2d<u32>;

const GRASS_RING_SIDE = 32;
const GRASS_RING_TILES = 1024u;
const GRASS_SUMMARY_BLOCK = 4.0;

struct GrassBounds {
    low: vec3f,
    high: vec3f,
}

// The cells of a square, shell by shell from its middle.
fn grass_spiral(index: u32) -> vec2i {
    let shell = u32(0.5 * sqrt(f32(index) + 0.5));
    let step = index - 4u * shell * shell;
    let side = step / (2u * shell + 1u);
    var cell = vec2i(i32(step % (2u * shell + 1u)), 0) - i32(shell) - 1;
    cell = select(cell, vec2i(-1 - cell.y, cell.x), (side & 1u) != 0u);
    return select(cell, -1 - cell, side >= 2u);
}

// Even, so that a ring's edge lies on the edges of the next ring's tiles.
fn grass_ring_centre(ring: u32) -> vec2i {
    return ((grass_view.centre_cell + (1 << ring)) >> vec2u(ring + 1u)) * 2;
}

fn grass_is_in_finer_ring(cell: vec2i, ring: u32) -> bool {
    let offset = 2 * cell - grass_ring_centre(max(ring, 1u) - 1u);
    return ring > 0u && all(offset >= vec2i(-GRASS_RING_SIDE / 2)) && all(offset < vec2i(GRASS_RING_SIDE / 2));
}

fn grass_square_bounds(cell: vec2i, ring: u32) -> GrassBounds {
    let pull = grass_field.clump_pull * grass_field.clump_size;
    let low = grass_relative_xz(cell << vec2u(ring), vec2f(0.0)) - pull;
    let high = low + f32(1u << ring) + 2.0 * pull;
    let heights = ground_bounds(low, high);
    return GrassBounds(vec3f(low.x, heights.x, low.y), vec3f(high.x, heights.y, high.y));
}

fn grass_summarise_maps(bounds: GrassBounds) -> vec4u {
    // A blade blends the texels within half a texel of it.
    let size = vec2f(textureDimensions(grass_amounts));
    let low = vec2u(clamp(grass_map_texel(bounds.low.xz) - 0.5, vec2f(0.0), size - 1.0) / GRASS_SUMMARY_BLOCK);
    let high = vec2u(clamp(grass_map_texel(bounds.high.xz) + 0.5, vec2f(0.0), size - 1.0) / GRASS_SUMMARY_BLOCK);
    let span = max(high.x - low.x, high.y - low.y);
    let level = min(32u - countLeadingZeros(max(span, 1u) - 1u), textureNumLevels(grass_map_summary) - 1u);
    var summary = vec4u(0u);
    for (var corner = 0u; corner < 4u; corner++) {
        let block = select(low, high, (vec2u(corner) & vec2u(1u, 2u)) != vec2u(0u)) >> vec2u(level);
        let texel = textureLoad(grass_map_summary, block, i32(level));
        summary = vec4u(max(summary.xy, texel.xy), summary.zw | texel.zw);
    }
    return summary;
}

fn grass_is_outside_altitudes(bounds: GrassBounds) -> bool {
    let limits = grass_field.altitude_limit - grass_field.origin_altitude;
    return grass_field.gravity.w == 0.0 && (bounds.high.y <= limits.x || bounds.low.y >= limits.y);
}

// The box round everything that can grow from the roots in `roots`, in any wind.
fn grass_with_plants(roots: GrassBounds, distance: f32) -> GrassBounds {
    let farthest = distance + length(roots.high - roots.low);
    // Half of it, along a side vector that thickening may have lengthened.
    let margin = grass_field.reach + 0.75 * grass_greatest_width(farthest);
    return GrassBounds(roots.low - margin, roots.high + margin);
}

fn grass_stamps_touching(bounds: GrassBounds) -> vec2u {
    var range = vec2u(0xffffffffu, 0u);
    for (var index = 0u; index < grass_trampling.count && grass_is_on_mesh(); index++) {
        if grass_stamp_touches(grass_trampling.stamps[index], bounds.low, bounds.high) {
            range = vec2u(min(range.x, index), index + 1u);
        }
    }
    return range;
}

fn grass_cull_tile(index: u32) -> u32 {
    var tile: GrassTile;
    var roots: GrassBounds;
    if grass_is_on_mesh() {
        let triangle = grass_triangle(index);
        let corners = triangle.corners;
        roots.low = min(min(corners[0], corners[1]), corners[2]) + grass_field.mesh_offset;
        roots.high = max(max(corners[0], corners[1]), corners[2]) + grass_field.mesh_offset;
        tile.area = 0.5 * length(triangle.face);
        tile.phase = (f32(grass_hash(index) >> 16u) + 0.5) / 65536.0;
    } else {
        tile.ring = index / GRASS_RING_TILES;
        tile.cell = grass_ring_centre(tile.ring) + grass_spiral(index % GRASS_RING_TILES);
        if grass_is_in_finer_ring(tile.cell, tile.ring) {
            return 0u;
        }
        roots = grass_square_bounds(tile.cell, tile.ring);
        tile.area = f32(1u << (2u * tile.ring));
        tile.phase = grass_tile_phase(tile.cell, tile.ring);
    }
    // Written so that ground which answers with NaN grows nothing.
    if !(roots.low.y <= roots.high.y) || grass_is_outside_altitudes(roots) {
        return 0u;
    }

    tile.distance = grass_distance(clamp(grass_view.centre, roots.low, roots.high));
    let bounds = grass_with_plants(roots, tile.distance);
    let in_frustum = grass_in_frustum(0.5 * (bounds.low + bounds.high), 0.5 * (bounds.high - bounds.low), 0.0);
    if tile.distance >= grass_view.range || !in_frustum {
        return 0u;
    }
    let summary = grass_summarise_maps(roots);
    if summary.x == 0u || summary.y == 0u || occlusion_hides_box(bounds.low, bounds.high) {
        return 0u;
    }

    // A painted species that the settings no longer have grows as the mix.
    let known = (1u << grass_field.species_count) - 1u;
    tile.planted = (summary.z & known) | select(0u, GRASS_MIX_PLANTED, summary.w != 0u || summary.z > known);
    tile.density = f32(summary.y) / 255.0;
    tile.stamps = grass_stamps_touching(bounds);
    tile.ends = grass_candidate_ends(tile, 1.0);
    grass_tiles[index] = tile;
    return tile.ends[1].w;
}

@compute @workgroup_size(64)
fn grass_cull_tiles(@builtin(global_invocation_id) id: vec3u) {
    if id.x < grass_view.tile_count {
        grass_tile_counts[id.x] = grass_cull_tile(id.x);
    }
}
