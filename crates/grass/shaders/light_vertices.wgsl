// The built-in lighting of the hardware's strips, worked out at their vertices.
//
// A blade has enough segments to follow its curve to a fraction of a pixel, and so enough to follow
// its lighting. Thin triangles shade several fragments for each pixel that they win, so the fragment
// shader keeps only what is not linear across a segment: the dark roots and the midrib.

struct GrassLitVertex {
    @builtin(position) @invariant clip: vec4f,
    // Unoccluded, with the way along the strip in w.
    @location(0) @interpolate(perspective, centroid) radiance: vec4f,
    @location(1) @interpolate(perspective, centroid) across: vec2f,
    // The occlusion at the root and the tip, and the rib, as unorm8.
    @location(2) @interpolate(flat, either) shade: u32,
}

fn grass_light_vertex(vertex: GrassVertex) -> GrassLitVertex {
    let position = grass_view.centre + vertex.offset.xyz;
    // Lit a little inside its edge, where the two sides average to the mean of the whole width.
    let across = 0.58 * grass_across(vertex.across);
    var look = grass_look(vertex.paint, position, vertex.normal.xyz, vertex.offset.w, across);
    look.colour = vec4f(grass_colour(vertex.paint, vertex.offset.w, 0.5).rgb, 1.0);
    let radiance = grass_light(grass_surface(look, position), 1.0);
    let occlusions = vec2f(grass_unpack_colour(vertex.paint.x).a, grass_unpack_colour(vertex.paint.y).a);
    let shade = pack4x8unorm(vec4f(occlusions, grass_rib(vertex.paint), 0.0));
    return GrassLitVertex(vertex.clip, vec4f(radiance, vertex.offset.w), vertex.across, shade);
}

fn grass_lit_radiance(vertex: GrassLitVertex) -> vec3f {
    let shade = unpack4x8unorm(vertex.shade);
    let occlusion = grass_gradient(shade.xxxx, shade.yyyy, saturate(vertex.radiance.w)).a;
    // Interpolation over a sliver can divide by zero.
    let radiance = min(
        max(vertex.radiance.rgb, vec3f(0.0)),
        4.0 * (grass_field.sun_colour + grass_field.sky_colour + grass_field.bounce_colour),
    );
    return radiance * occlusion * grass_ribbed(shade.z, grass_across(vertex.across));
}
