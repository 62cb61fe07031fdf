// The depth pyramid: the farthest signed depth under each texel. Sizes halve rounding up, and reads
// past an edge repeat it, so every pixel reaches every level.

@group(0) @binding(0) var<uniform> view: HzbView;
@group(0) @binding(1) var depth: DEPTH_TEXTURE;
@group(0) @binding(2) var<storage, read_write> pyramid: array<f32>;

// `reduce_tiles` writes levels 0 to 4, which takes a tile of 8 x 8 threads down to one texel.
const TILE = 8u;
const TILE_LEVELS = 5u;
const TOP_THREADS = 256u;
const NEAREST = -1.0;

var<workgroup> tile: array<array<f32, TILE>, TILE>;

fn store(level: u32, texel: vec2u, farthest: f32) {
    let place = view.pyramid.levels[level];
    if all(texel < place.xy) {
        pyramid[place.z + texel.y * place.x + texel.x] = farthest;
    }
}

fn load(level: u32, texel: vec2u) -> f32 {
    let place = view.pyramid.levels[level];
    let inside = min(texel, place.xy - 1u);
    return pyramid[place.z + inside.y * place.x + inside.x];
}

fn signed_depth(pixel: vec2u, sample: u32) -> f32 {
    return textureLoad(depth, min(pixel, view.pyramid.size - 1u), i32(sample)).x * view.pyramid.sign;
}

// The 2 x 2 texels of level 0 under a texel of level 1. They share a loop, so that their loads overlap.
fn reduce_pixels(texel: vec2u) -> vec4f {
    let shift = view.pyramid.shift;
    let width = 1u << shift;
    var farthest = vec4f(NEAREST);
    for (var sample = 0u; sample < view.pyramid.samples; sample++) {
        for (var index = 0u; index < width * width; index++) {
            let pixel = texel * 2u * width + vec2u(index & (width - 1u), index >> shift);
            farthest = max(farthest, vec4f(
                signed_depth(pixel, sample),
                signed_depth(pixel + vec2u(width, 0u), sample),
                signed_depth(pixel + vec2u(0u, width), sample),
                signed_depth(pixel + width, sample),
            ));
        }
    }
    return farthest;
}

fn greatest(four: vec4f) -> f32 {
    return max(max(four.x, four.y), max(four.z, four.w));
}

@compute @workgroup_size(TILE, TILE)
fn reduce_tiles(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_id) thread: vec3u) {
    let four = reduce_pixels(id.xy);
    for (var index = 0u; index < 4u; index++) {
        store(0u, id.xy * 2u + vec2u(index % 2u, index / 2u), four[index]);
    }
    store(1u, id.xy, greatest(four));
    tile[thread.y][thread.x] = greatest(four);

    for (var level = 2u; level < TILE_LEVELS; level++) {
        workgroupBarrier();
        let step = 1u << (level - 2u);
        if ((thread.x | thread.y) & (2u * step - 1u)) == 0u {
            let far = thread.xy + step;
            let upper = vec2f(tile[thread.y][thread.x], tile[thread.y][far.x]);
            let farthest = greatest(vec4f(upper, tile[far.y][thread.x], tile[far.y][far.x]));
            tile[thread.y][thread.x] = farthest;
            store(level, id.xy >> vec2u(level - 1u), farthest);
        }
    }
}

// The remaining levels are small enough for one workgroup.
@compute @workgroup_size(TOP_THREADS)
fn reduce_top(@builtin(local_invocation_index) thread: u32) {
    for (var level = TILE_LEVELS; level < view.pyramid.level_count; level++) {
        let size = view.pyramid.levels[level].xy;
        for (var index = thread; index < size.x * size.y; index += TOP_THREADS) {
            let texel = vec2u(index % size.x, index / size.x);
            store(level, texel, greatest(vec4f(
                load(level - 1u, texel * 2u),
                load(level - 1u, texel * 2u + vec2u(1u, 0u)),
                load(level - 1u, texel * 2u + vec2u(0u, 1u)),
                load(level - 1u, texel * 2u + 1u),
            )));
        }
        storageBarrier();
    }
}
