// Triangles as ground. Mirrors `field/mesh.rs`.

// Each triangle's three vertex numbers, then the vertices: a position, and a normal as snorm8.
@group(0) @binding(11) var<storage> grass_mesh: array<vec4u>;

// Relative to the mesh's own offset.
struct GrassTriangle {
    corners: mat3x3f,
    // Towards the side that grows, and as long as twice the area.
    face: vec3f,
    // Zero where the face's will do.
    normals: mat3x3f,
}

fn grass_triangle(index: u32) -> GrassTriangle {
    let numbers = grass_mesh[index].xyz + grass_field.mesh_tiles;
    let a = grass_mesh[numbers.x];
    let b = grass_mesh[numbers.y];
    let c = grass_mesh[numbers.z];
    let corners = mat3x3f(bitcast<vec3f>(a.xyz), bitcast<vec3f>(b.xyz), bitcast<vec3f>(c.xyz));
    let normals = mat3x3f(unpack4x8snorm(a.w).xyz, unpack4x8snorm(b.w).xyz, unpack4x8snorm(c.w).xyz);
    return GrassTriangle(corners, cross(corners[1] - corners[0], corners[2] - corners[0]), normals);
}

fn grass_triangle_normal(triangle: GrassTriangle, weights: vec3f) -> vec3f {
    let given = triangle.normals * weights;
    return normalize(select(given, triangle.face, dot(given, given) < 1e-6));
}
