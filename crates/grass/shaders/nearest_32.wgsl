// Without 64-bit atomics, a first pass settles the high words and a second the low words of the
// winners. The result has the same bits as the one-pass method's.

@group(0) @binding(20) var<storage, read_write> visibility: array<atomic<u32>>;
// A value, not a second pipeline: two compilations might round a nearness differently.
@group(0) @binding(21) var<uniform> is_second_pass: u32;

fn keep_nearest(sample: u32, words: vec2u) {
    let high = atomicLoad(&visibility[2u * sample + 1u]);
    if select(words.y > high, words.y == high, is_second_pass != 0u) {
        atomicMax(&visibility[2u * sample + 1u - is_second_pass], select(words.y, words.x, is_second_pass != 0u));
    }
}
