// The entry points that only the built-in lighting has.

@vertex
fn grass_lit_vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> GrassLitVertex {
    return grass_light_vertex(grass_vertex(index, instance));
}

@fragment
fn grass_lit_fragment(vertex: GrassLitVertex) -> GrassOutput {
    return GrassOutput(vec4f(grass_lit_radiance(vertex), 1.0));
}

// For a view that `light_pixels.wgsl` has already lit.
@fragment
fn grass_composite_lit(cover: GrassCover) -> GrassOutputAtDepth {
    let front = grass_cover_front(cover);
    var sum = vec3f(0.0);
    for (var left = front.covered; left != 0u; left &= left - 1u) {
        sum += grass_unpack_radiance(grass_sample_words(vec2u(cover.pixel), countTrailingZeros(left)).x);
    }
    let colour = vec4f(sum / f32(countOneBits(front.covered)), grass_blended_coverage(front));
    return grass_at_depth(GrassOutput(colour), front.depth, grass_mask(cover, front));
}
