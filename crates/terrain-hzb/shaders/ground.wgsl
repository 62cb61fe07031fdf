// The ground's four answers. Positions are metres from the render origin.

struct HzbGround {
    cells_per_metre: vec2f,
    // Grid positions are counted from a vertex near the origin, so that they stay small.
    origin_from_anchor: vec2f,
    anchor: vec2i,
    // The first and last vertex held, counted from the anchor.
    first: vec2f,
    last: vec2f,
    // The vertex texture is a ring: its size, and the texel of the first vertex held.
    ring: vec2u,
    first_texel: vec2u,
    // Widths of the soft edge in one cell.
    edges_per_cell: vec2f,
    height_offset: f32,
    // For each level of the pyramid from 1: its corner in the atlas, and its ring's size.
    levels: array<vec4u, 15>,
}

@group(HZB_GROUP) @binding(0) var<uniform> hzb_ground: HzbGround;
// x: the height's bits. y: a 14 + 14 bit octahedral normal, then a bit for each solid cell round the vertex.
@group(HZB_GROUP) @binding(1) var hzb_ground_vertices: texture_2d<u32>;
@group(HZB_GROUP) @binding(2) var hzb_ground_pyramid: texture_2d<f32>;

const HZB_NO_GROUND = vec2f(3e38, -3e38);
const HZB_SOLID_SHIFT = 28u;
const HZB_NORMAL_ZERO = 8191.0;

fn hzb_ground_grid(xz: vec2f) -> vec2f {
    return xz * hzb_ground.cells_per_metre + hzb_ground.origin_from_anchor;
}

// `vertex` is counted from the first one held.
fn hzb_ground_vertex(vertex: vec2u) -> vec2u {
    let texel = vertex + hzb_ground.first_texel;
    return textureLoad(hzb_ground_vertices, min(texel, texel - hzb_ground.ring), 0).xy;
}

struct HzbTriangle {
    // The right-angled corner, and the two ends of the diagonal with their weights.
    apex: vec2u,
    right: vec2u,
    below: vec2u,
    weights: vec2f,
}

fn hzb_ground_triangle_in(cell: vec2f, within: vec2f) -> HzbTriangle {
    let corner = vec2u(cell - hzb_ground.first);
    let past_diagonal = within.x + within.y > 1.0;
    return HzbTriangle(
        hzb_ground_vertex(corner + u32(past_diagonal)),
        hzb_ground_vertex(corner + vec2u(1u, 0u)),
        hzb_ground_vertex(corner + vec2u(0u, 1u)),
        select(within, 1.0 - within.yx, past_diagonal),
    );
}

fn hzb_ground_triangle(xz: vec2f) -> HzbTriangle {
    let grid = clamp(hzb_ground_grid(xz), hzb_ground.first, hzb_ground.last);
    let cell = min(floor(grid), hzb_ground.last - 1.0);
    return hzb_ground_triangle_in(cell, grid - cell);
}

fn hzb_ground_height_on(face: HzbTriangle) -> f32 {
    let apex = bitcast<f32>(face.apex.x);
    let rise = bitcast<vec2f>(vec2u(face.right.x, face.below.x)) - apex;
    return (apex + hzb_ground.height_offset) + dot(rise, face.weights);
}

fn ground_height(xz: vec2f) -> f32 {
    return hzb_ground_height_on(hzb_ground_triangle(xz));
}

fn hzb_ground_unpack_normal(vertex: vec2u) -> vec3f {
    let tilt = vec2f(vec2u(vertex.y, vertex.y >> 14u) & vec2u(0x3fffu)) - HZB_NORMAL_ZERO;
    // Never quite level, so that opposite cliffs cannot blend to zero.
    let up = max(HZB_NORMAL_ZERO - abs(tilt.x) - abs(tilt.y), 0.25);
    return normalize(vec3f(tilt.x, up, tilt.y));
}

fn ground_normal(xz: vec2f) -> vec3f {
    let face = hzb_ground_triangle(xz);
    let apex = hzb_ground_unpack_normal(face.apex) * (1.0 - face.weights.x - face.weights.y);
    let right = hzb_ground_unpack_normal(face.right) * face.weights.x;
    let below = hzb_ground_unpack_normal(face.below) * face.weights.y;
    return normalize(apex + right + below);
}

fn ground_presence(xz: vec2f) -> f32 {
    let grid = hzb_ground_grid(xz);
    let inside = min(grid - hzb_ground.first, hzb_ground.last - grid) * hzb_ground.edges_per_cell;
    let nearest = clamp(round(grid), hzb_ground.first, hzb_ground.last);
    let solid = hzb_ground_vertex(vec2u(nearest - hzb_ground.first)).y >> HZB_SOLID_SHIFT;
    let offset = (grid - nearest) * hzb_ground.edges_per_cell;
    let own = u32(offset.x >= 0.0) + 2u * u32(offset.y >= 0.0);
    // This cell, then those across X, across Z and across the corner.
    let is_hole = ((vec4u(solid) >> (vec4u(own) ^ vec4u(0u, 1u, 2u, 3u))) & vec4u(1u)) == vec4u(0u);
    let to_hole = select(vec4f(1.0), vec4f(0.0, abs(offset), length(offset)), is_hole);
    let to_edge = min(min(to_hole.xy, to_hole.zw), inside);
    return smoothstep(0.0, 1.0, min(to_edge.x, to_edge.y));
}

fn hzb_ground_union(a: vec2f, b: vec2f) -> vec2f {
    return vec2f(min(a.x, b.x), max(a.y, b.y));
}

// The extremes over part of a cell lie at its corners, or where the diagonal enters and leaves it.
fn hzb_ground_bounds_in(cell: vec2f, low: vec2f, high: vec2f) -> vec2f {
    let upper = hzb_ground_triangle_in(cell, vec2f(0.0));
    if (upper.apex.y >> (HZB_SOLID_SHIFT + 3u)) == 0u {
        return HZB_NO_GROUND;
    }
    let far = hzb_ground_vertex(vec2u(cell - hzb_ground.first) + 1u);
    let corners = bitcast<vec4f>(vec4u(upper.apex.x, upper.right.x, upper.below.x, far.x));
    let rise = corners.yzw - corners.x;
    let slopes = vec3f(rise.xy, rise.z - rise.x - rise.y);
    let enters = max(low.x, 1.0 - high.y);
    let leaves = min(high.x, 1.0 - low.y);
    var candidates = array(
        low,
        high,
        vec2f(low.x, high.y),
        vec2f(high.x, low.y),
        vec2f(enters, 1.0 - enters),
        vec2f(leaves, 1.0 - leaves),
    );
    var bounds = HZB_NO_GROUND;
    for (var index = 0; index < 6; index++) {
        let within = clamp(candidates[index], low, high);
        let above_corner = dot(slopes, vec3f(within, max(within.x + within.y - 1.0, 0.0)));
        bounds = hzb_ground_union(bounds, vec2f(corners.x + above_corner));
    }
    // Rounding must not leave `ground_height` outside.
    return bounds + vec2f(-1e-6, 1e-6) * (abs(corners.x) + dot(abs(rise), vec3f(1.0)));
}

fn ground_bounds(low: vec2f, high: vec2f) -> vec2f {
    let grid_low = max(hzb_ground_grid(low), hzb_ground.first);
    let grid_high = min(hzb_ground_grid(high), hzb_ground.last);
    if any(grid_low > grid_high) {
        return HZB_NO_GROUND;
    }
    let first = vec2u(vec2i(max(ceil(grid_low) - 1.0, hzb_ground.first)) + hzb_ground.anchor);
    let last = vec2u(vec2i(min(floor(grid_high), hzb_ground.last - 1.0)) + hzb_ground.anchor);
    let reach = max(last.x - first.x, last.y - first.y);
    let level = select(0u, max(firstLeadingBit(reach), 2u) - 1u, reach > 1u);

    var bounds = HZB_NO_GROUND;
    for (var row = first.y >> level; row <= last.y >> level; row++) {
        for (var column = first.x >> level; column <= last.x >> level; column++) {
            let node = vec2u(column, row);
            var part: vec2f;
            if level == 0u {
                let cell = vec2f(vec2i(node) - hzb_ground.anchor);
                part = hzb_ground_bounds_in(cell, saturate(grid_low - cell), saturate(grid_high - cell));
            } else {
                let ring = hzb_ground.levels[level - 1u];
                part = textureLoad(hzb_ground_pyramid, ring.xy + node % ring.zw, 0).xy;
            }
            bounds = hzb_ground_union(bounds, part);
        }
    }
    return bounds + hzb_ground.height_offset;
}
