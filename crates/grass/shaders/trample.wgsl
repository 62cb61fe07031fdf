// Scrolls the trampling texture with the focus, lets it recover by the time elapsed, and presses
// this frame's stamps into it. A texel holds a direction and how much pressing is left.

@group(0) @binding(20) var grass_last_frame: texture_2d<u32>;
@group(0) @binding(21) var grass_this_frame: texture_storage_2d<rg32uint, write>;

const GRASS_BLOCK = 16u;
// Of flattened grass turning to a new direction, per second.
const GRASS_TURN_RATE = 14.0;

// One bit for each stamp that touches this block.
var<workgroup> grass_nearby: array<atomic<u32>, 32>;

fn grass_texel_position(texel: vec2f) -> vec2f {
    return grass_trampling.corners.xy + texel * grass_trampling.texel_size;
}

fn grass_find_nearby(block: vec2u, local: u32) {
    let low = grass_texel_position(vec2f(block * GRASS_BLOCK));
    let high = grass_texel_position(vec2f((block + 1u) * GRASS_BLOCK));
    for (var index = local; index < grass_trampling.count; index += GRASS_BLOCK * GRASS_BLOCK) {
        if grass_stamp_touches(grass_trampling.stamps[index], vec3f(low.x, -3e38, low.y), vec3f(high.x, 3e38, high.y)) {
            atomicOr(&grass_nearby[index / 32u], 1u << (index % 32u));
        }
    }
}

fn grass_hardest_press(xz: vec2f) -> vec4f {
    var hardest = vec4f(0.0);
    for (var word = 0u; word * 32u < grass_trampling.count; word++) {
        for (var bits = atomicLoad(&grass_nearby[word]); bits != 0u; bits &= bits - 1u) {
            let stamp = grass_trampling.stamps[word * 32u + countTrailingZeros(bits)];
            let press = grass_stamp_press(stamp, vec3f(xz.x, ground_height(xz), xz.y), vec3f(0.0, 1.0, 0.0), 0.0);
            hardest = select(hardest, press, press.w > hardest.w);
        }
    }
    return hardest;
}

@compute @workgroup_size(GRASS_BLOCK, GRASS_BLOCK)
fn grass_trample(
    @builtin(global_invocation_id) texel: vec3u,
    @builtin(workgroup_id) block: vec3u,
    @builtin(local_invocation_index) local: u32,
) {
    grass_find_nearby(block.xy, local);
    workgroupBarrier();

    let before = vec2i(texel.xy) + grass_trampling.scroll;
    var stored = vec2u(0u);
    if all(before >= vec2i(0)) && all(before < vec2i(GRASS_TRAMPLE_TEXELS)) {
        stored = textureLoad(grass_last_frame, before, 0).xy;
    }
    var direction = unpack2x16snorm(stored.x);
    var depth = max(bitcast<f32>(stored.y) - grass_field.time_step / grass_trampling.recovery, 0.0);

    let press = grass_hardest_press(grass_texel_position(vec2f(texel.xy) + 0.5));
    if press.w > depth {
        let inertia = depth / press.w * exp(-GRASS_TURN_RATE * grass_field.time_step);
        direction = mix(press.xz, direction, inertia);
        depth = press.w;
    }
    textureStore(grass_this_frame, texel.xy, vec4u(pack2x16snorm(direction), bitcast<u32>(depth), 0u, 0u));
}
