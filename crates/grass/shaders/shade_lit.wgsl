// The built-in hook for a forward pass.

fn grass_shade(surface: GrassSurface) -> GrassOutput {
    return GrassOutput(vec4f(grass_light(surface, 1.0), surface.coverage));
}
