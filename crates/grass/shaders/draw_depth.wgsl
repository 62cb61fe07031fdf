// Entry points for passes that write depth alone.

struct GrassDepth {
    @builtin(frag_depth) depth: f32,
    @builtin(sample_mask) mask: u32,
}

@vertex
fn grass_strip_vertex(
    @builtin(vertex_index) index: u32,
    @builtin(instance_index) instance: u32,
) -> @builtin(position) @invariant vec4f {
    return grass_vertex(index, instance).clip;
}

@fragment
fn grass_composite(cover: GrassCover) -> GrassDepth {
    let front = grass_cover_front(cover);
    return GrassDepth(front.depth, grass_mask(cover, front));
}
