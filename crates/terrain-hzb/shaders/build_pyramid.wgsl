// The depth pyramid: the farthest signed depth under each texel. Sizes halve rounding up, and reads
// past an edge repeat it, so every pixel reaches every level. Each dispatch writes five levels: a
// thread makes 2 x 2 texels of the first, and its workgroup takes those down to one.

@group(0) @binding(0) var<uniform> view: HzbView;
@group(0) @binding(1) var<storage, read_write> pyramid: array<f32>;
@group(1) @binding(0) var depth: DEPTH_TEXTURE;

const TILE = 8u;
const LEVELS = 5u;
const NEAREST = -1.0;

var<workgroup> tile: array<array<f32, TILE>, TILE>;

fn greatest(four: vec4f) -> f32 {
    return max(max(four.x, four.y), max(four.z, four.w));
}

// Past the last level the size is zero, and nothing is stored.
fn store(level: u32, texel: vec2u, farthest: f32) {
    let place = view.pyramid.levels[level];
    if all(texel < place.xy) {
        pyramid[place.z + texel.y * place.x + texel.x] = farthest;
    }
}

fn store_merged(level: u32, step: u32, id: vec2u) {
    workgroupBarrier();
    let near = id % TILE;
    if ((near.x | near.y) & (2u * step - 1u)) == 0u {
        let far = near + step;
        let upper = vec2f(tile[near.y][near.x], tile[near.y][far.x]);
        let farthest = greatest(vec4f(upper, tile[far.y][near.x], tile[far.y][far.x]));
        tile[near.y][near.x] = farthest;
        store(level, id / (2u * step), farthest);
    }
}

fn store_levels(first: u32, id: vec2u, four: vec4f) {
    store(first, id * 2u, four.x);
    store(first, id * 2u + vec2u(1u, 0u), four.y);
    store(first, id * 2u + vec2u(0u, 1u), four.z);
    store(first, id * 2u + 1u, four.w);
    store(first + 1u, id, greatest(four));
    tile[id.y % TILE][id.x % TILE] = greatest(four);
    store_merged(first + 2u, 1u, id);
    store_merged(first + 3u, 2u, id);
    store_merged(first + 4u, 4u, id);
}

// The farthest of 2 x 2 pixels, or at full resolution just one.
fn farthest_pixel(corner: vec2u, sample: i32) -> f32 {
    let near = min(corner, view.pyramid.size - 1u);
    let far = min(corner + min(view.pyramid.shift, 1u), view.pyramid.size - 1u);
    return greatest(view.pyramid.sign * vec4f(
        textureLoad(depth, near, sample).x,
        textureLoad(depth, vec2u(far.x, near.y), sample).x,
        textureLoad(depth, vec2u(near.x, far.y), sample).x,
        textureLoad(depth, far, sample).x,
    ));
}

@compute @workgroup_size(TILE, TILE)
fn from_depth(@builtin(global_invocation_id) id: vec3u) {
    let width = 1u << view.pyramid.shift;
    let pair_bits = max(view.pyramid.shift, 1u) - 1u;
    var four = vec4f(NEAREST);
    // At the default scale and one sample, this runs once.
    for (var index = 0u; index < view.pyramid.samples << (2u * pair_bits); index++) {
        let sample = i32(index >> (2u * pair_bits));
        let pair = vec2u(index, index >> pair_bits) & vec2u((1u << pair_bits) - 1u);
        let corner = (id.xy * width + pair) * 2u;
        four = max(four, vec4f(
            farthest_pixel(corner, sample),
            farthest_pixel(corner + vec2u(width, 0u), sample),
            farthest_pixel(corner + vec2u(0u, width), sample),
            farthest_pixel(corner + width, sample),
        ));
    }
    store_levels(0u, id.xy, four);
}

fn farthest_texel(level: u32, corner: vec2u) -> f32 {
    let place = view.pyramid.levels[level];
    let columns = min(corner.x + vec4u(0u, 1u, 0u, 1u), vec4u(place.x - 1u));
    let rows = min(corner.y + vec4u(0u, 0u, 1u, 1u), vec4u(place.y - 1u));
    let at = place.z + rows * place.x + columns;
    return greatest(vec4f(pyramid[at.x], pyramid[at.y], pyramid[at.z], pyramid[at.w]));
}

fn continue_from(level: u32, id: vec2u) {
    store_levels(level + 1u, id, vec4f(
        farthest_texel(level, id * 4u),
        farthest_texel(level, id * 4u + vec2u(2u, 0u)),
        farthest_texel(level, id * 4u + vec2u(0u, 2u)),
        farthest_texel(level, id * 4u + 2u),
    ));
}

@compute @workgroup_size(TILE, TILE)
fn middle_levels(@builtin(global_invocation_id) id: vec3u) {
    continue_from(LEVELS - 1u, id.xy);
}

@compute @workgroup_size(TILE, TILE)
fn top_levels(@builtin(global_invocation_id) id: vec3u) {
    continue_from(2u * LEVELS - 1u, id.xy);
}
