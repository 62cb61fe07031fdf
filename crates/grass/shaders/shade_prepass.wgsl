// The built-in hook for a prepass.

fn grass_shade(surface: GrassSurface) -> GrassOutput {
    return GrassOutput(vec4f(0.5 + 0.5 * surface.normal, 1.0), vec4f(surface.motion, 0.0, 1.0));
}
