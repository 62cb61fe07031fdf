// Four numbers in [0, 1), by the pcg4d hash of Jarzynski and Olano (JCGT 2020).
fn effects_random(index: u32, generation: u32, stream: u32) -> vec4f {
    var bits = effects_stir(vec4u(index, generation, stream, effects.seed) * 1664525u + 1013904223u);
    bits = effects_stir(bits ^ (bits >> vec4u(16u)));
    return vec4f(bits >> vec4u(8u)) / 16777216.0;
}

fn effects_stir(start: vec4u) -> vec4u {
    var bits = start;
    bits.x += bits.y * bits.w;
    bits.y += bits.z * bits.x;
    bits.z += bits.x * bits.y;
    bits.w += bits.y * bits.z;
    return bits;
}
