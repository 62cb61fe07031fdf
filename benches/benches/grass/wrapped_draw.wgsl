// One instance for each surviving blade. An index holds the detail level above the corner.

@group(1) @binding(0) var<storage> survivors: array<GrassBlade>;

fn survivor_corner(index: u32, instance: u32) -> GrassVertex {
    return grass_corner(survivors[STARTS[index >> 5u] + instance], 0u, index & 31u);
}

@vertex
fn wrapped_vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> GrassVertex {
    return survivor_corner(index, instance);
}

@fragment
fn wrapped_fragment(vertex: GrassVertex) -> @location(0) vec4f {
    return vec4f(grass_light(grass_vertex_surface(vertex), 1.0), 1.0);
}

@vertex
fn gouraud_vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> GrassLitVertex {
    return grass_light_vertex(survivor_corner(index, instance));
}

@fragment
fn gouraud_fragment(vertex: GrassLitVertex) -> @location(0) vec4f {
    return vec4f(grass_lit_radiance(vertex), 1.0);
}
