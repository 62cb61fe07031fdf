// Entry points for passes with colour targets. `GrassOutput`, `GrassOutputAtDepth` and
// `grass_at_depth` are written for the targets, and `grass_shade` is the hook.

@vertex
fn grass_strip_vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> GrassVertex {
    return grass_vertex(index, instance);
}

@fragment
fn grass_strip_fragment(vertex: GrassVertex) -> GrassOutput {
    return grass_shade(grass_vertex_surface(vertex));
}

@fragment
fn grass_composite(cover: GrassCover) -> GrassOutputAtDepth {
    let front = grass_cover_front(cover);
    return grass_at_depth(grass_shade(grass_cover_surface(cover, front)), front.depth, grass_mask(cover, front));
}
