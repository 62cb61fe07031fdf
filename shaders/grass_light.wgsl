// Blades and the turf under them are both lit here, which is why nobody can tell where blades end.

fn lit_grass(surface: GrassSurface) -> vec3f {
    // Grass already darkens with depth, near and far alike. Only the nearest cascade holds blades,
    // so a deep pixel looks for shadow from higher up, or a dark disc would follow the camera.
    let to_sun = scene.daylight.to_sun;
    let rise = scene.grass_height * saturate(1.6 * (1.0 - surface.occlusion));
    let probe = surface.position + to_sun * (rise / max(to_sun.y, 0.2));
    return grass_light(surface, scene_sunlight(probe, surface.ground_normal));
}

fn brush_outline(position: vec3f) -> f32 {
    let width = 0.004 * distance(position, scene.eye);
    let off_circle = abs(distance(position.xz, scene.brush.xy) - scene.brush.z);
    return select(0.0, saturate(2.0 - off_circle / width), scene.brush.z > 0.0);
}
