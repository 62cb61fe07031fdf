// What lighting is told about one pixel of grass or turf. Directions are unit vectors in world space.

struct GrassSurface {
    // Relative to the render origin.
    position: vec3f,
    // For ordinary lighting: the rounded blade's normal, settling to the ground's with distance.
    normal: vec3f,
    albedo: vec3f,
    // Perceptual. Rises with distance, so that gloss does not sparkle.
    roughness: f32,
    // The share of light from behind that comes through.
    translucency: f32,
    // The share of all light, direct too, that reaches this deep into the grass.
    occlusion: f32,
    // The painted shadow: 0 in shade and 1 in the sun.
    sunlight: f32,
    // The blade's own normal on the viewer's side, the ground's, and how much the first still counts.
    leaf_normal: vec3f,
    ground_normal: vec3f,
    detail: f32,
    // Metres under the tops of the blades around.
    below_canopy: f32,
    // The share of the pixel that grass covers. Below 1 only where a blending pipeline asks for it.
    coverage: f32,
    // This frame's texture coordinate minus the last frame's, without jitter.
    motion: vec2f,
    // The fragment's `@builtin(position)`, with the blade's depth in z.
    pixel: vec4f,
    // The ring of tiles that the blade grew in, from 0 at the camera.
    ring: u32,
}

// The part of a surface that can be averaged over a pixel's samples.
struct GrassLook {
    // Albedo and occlusion.
    colour: vec4f,
    // The leaf's normal, shortened by its lack of detail.
    leaf: vec3f,
    ground_normal: vec3f,
    sunlight: f32,
}

fn grass_surface(look: GrassLook, position: vec3f) -> GrassSurface {
    let detail = select(min(length(look.leaf), 1.0), 0.0, grass_field.stylised != 0u);
    var surface: GrassSurface;
    surface.position = position;
    surface.leaf_normal = normalize(look.leaf + look.ground_normal * 1e-4);
    surface.ground_normal = look.ground_normal;
    surface.normal = normalize(surface.leaf_normal * detail + look.ground_normal * (1.0 - 0.6 * detail) + 1e-5);
    surface.detail = detail;
    surface.albedo = look.colour.rgb;
    surface.occlusion = look.colour.a;
    surface.roughness = mix(0.9, grass_field.roughness, detail);
    surface.translucency = grass_field.translucency;
    surface.sunlight = look.sunlight;
    surface.coverage = 1.0;
    return surface;
}
