// Blades and the turf under them are both lit here, which is why nobody can tell where blades end.

fn lit_grass(surface: GrassSurface) -> vec3f {
    let probe = grass_shadow_position(surface, scene.daylight.to_sun);
    return grass_light(surface, scene_sunlight(probe, surface.ground_normal));
}

fn brush_outline(position: vec3f) -> f32 {
    let width = 0.004 * distance(position, scene.eye);
    let off_circle = abs(distance(position.xz, scene.brush.xy) - scene.brush.z);
    return select(0.0, saturate(2.0 - off_circle / width), scene.brush.z > 0.0);
}
