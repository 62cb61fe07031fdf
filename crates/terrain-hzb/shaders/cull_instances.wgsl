// Adds one view's visible instances to the bits. The view's answers are in group 1.

// Two whole vectors load faster than four fields.
struct Instance {
    center_and_radius: vec4f,
    half_extent_and_flags: vec4u,
}

struct Batch {
    // Metres from the render origin.
    anchor: vec3f,
    count: u32,
    frame: u32,
}

@group(0) @binding(0) var<uniform> batch: Batch;
@group(0) @binding(1) var<storage, read> instances: array<Instance>;
@group(0) @binding(2) var<storage, read_write> bits: array<u32>;
@group(0) @binding(3) var<storage, read_write> last_seen: array<u32>;

const THREADS = 256u;
const WORDS = THREADS / 32u;
const NEVER_OCCLUDED = 1u;

var<workgroup> words: array<atomic<u32>, WORDS>;

fn is_kept(index: u32) -> bool {
    let instance = instances[index];
    let sphere = instance.center_and_radius;
    let half_extent = bitcast<vec3f>(instance.half_extent_and_flags.xyz);
    let flags = instance.half_extent_and_flags.w;
    let bounds = hzb_bounds(batch.anchor, sphere.xyz, half_extent, sphere.w);
    let may_be_occluded = (flags & NEVER_OCCLUDED) == 0u;
    let seen = !(hzb_is_out_of_view(bounds) || (may_be_occluded && hzb_is_occluded(bounds)));
    let hold = extractBits(flags, 8u, 8u);
    if hold == 0u {
        return seen;
    }
    if seen {
        last_seen[index] = batch.frame;
    }
    return seen || batch.frame - last_seen[index] <= hold;
}

@compute @workgroup_size(THREADS)
fn cull_instances(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let index = group.x * THREADS + thread;
    if index < batch.count && is_kept(index) {
        atomicOr(&words[thread / 32u], 1u << (thread % 32u));
    }
    workgroupBarrier();
    if thread < WORDS {
        let word = atomicLoad(&words[thread]);
        if word != 0u {
            bits[group.x * WORDS + thread] |= word;
        }
    }
}
