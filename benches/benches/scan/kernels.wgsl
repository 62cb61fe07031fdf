// Baselines, and the digest that checks results without reading them back.

@group(0) @binding(0) var<storage> values: array<u32>;
@group(0) @binding(1) var<storage> flags: array<u32>;
@group(0) @binding(2) var<storage, read_write> output: array<u32>;
@group(0) @binding(3) var<storage, read_write> counter: atomic<u32>;

@group(0) @binding(4) var<uniform> length: u32;

override ORDERED = true;

const THREADS = 256u;

fn workgroup_index(workgroup: vec3u, workgroups: vec3u) -> u32 {
    return workgroup.y * workgroups.x + workgroup.x;
}

// Four words a thread, all read before any is written.
@compute @workgroup_size(THREADS)
fn copy(
    @builtin(local_invocation_index) thread: u32,
    @builtin(workgroup_id) workgroup: vec3u,
    @builtin(num_workgroups) workgroups: vec3u,
) {
    let first = workgroup_index(workgroup, workgroups) * THREADS * 4u + thread;
    let items = min(first + vec4u(0u, 1u, 2u, 3u) * THREADS, vec4u(length - 1u));
    let words = vec4u(values[items.x], values[items.y], values[items.z], values[items.w]);
    output[items.x] = words.x;
    output[items.y] = words.y;
    output[items.z] = words.z;
    output[items.w] = words.w;
}

@compute @workgroup_size(THREADS)
fn atomic_per_item(
    @builtin(local_invocation_index) thread: u32,
    @builtin(workgroup_id) workgroup: vec3u,
    @builtin(num_workgroups) workgroups: vec3u,
) {
    let item = workgroup_index(workgroup, workgroups) * THREADS + thread;
    if item < length && flags[item] != 0u {
        output[atomicAdd(&counter, 1u)] = values[item];
    }
}

fn mix_bits(word: u32) -> u32 {
    let spread = (word + 1u) * 0x9e3779b1u;
    let mixed = (spread ^ (spread >> 15u)) * 0x85ebca6bu;
    return mixed ^ (mixed >> 13u);
}

@compute @workgroup_size(THREADS)
fn digest(
    @builtin(local_invocation_index) thread: u32,
    @builtin(workgroup_id) workgroup: vec3u,
    @builtin(num_workgroups) workgroups: vec3u,
) {
    let item = workgroup_index(workgroup, workgroups) * THREADS + thread;
    if item < length {
        atomicAdd(&counter, mix_bits(values[item] ^ select(0u, mix_bits(item), ORDERED)));
    }
}
