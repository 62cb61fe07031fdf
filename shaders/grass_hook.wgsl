// grass's lighting hook: its own lighting, with the demo's shadows, haze and debug views.

fn debug_color(color: vec3f, surface: GrassSurface) -> vec3f {
    var shown = color;
    if scene.shows_rings != 0u {
        let hue = 0.5 + 0.5 * cos(f32(surface.ring) * 2.1 + vec3f(0.0, 2.1, 4.2));
        shown = hue * (0.05 + 1.5 * color.g);
    }
    if scene.shows_tiles != 0u {
        // The first ring's tiles are a metre wide, and each ring doubles that.
        let in_tile = fract((surface.position.xz - scene.map_centre.xz) / f32(1u << surface.ring));
        shown = select(shown, vec3f(1.0), min(in_tile.x, in_tile.y) < 0.07);
    }
    return shown + brush_outline(surface.position);
}

fn grass_shade(surface: GrassSurface) -> GrassOutput {
    let color = debug_color(lit_grass(surface), surface);
    return GrassOutput(vec4f(scene_hazed(color, surface.position), surface.coverage));
}
