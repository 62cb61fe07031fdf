// The ground under grass: shaded thatch between near blades, and the blades' own mean colour
// wherever thinning has left out their coverage.

struct GrassTurf {
    surface: GrassSurface,
    // How much of the host's own ground the turf replaces.
    amount: f32,
}

// `normal` is the ground's, and `wind` the velocity there in metres a second.
fn grass_turf(position: vec3f, normal: vec3f, wind: vec3f) -> GrassTurf {
    let habitat = grass_habitat(position, normal, 1.0);
    let canopy = grass_canopy(habitat, normal, grass_towards(grass_view.viewer, position));
    let drawn = grass_thinning(grass_field.typical_width, grass_distance(position), grass_fit.scale).coverage;
    // The chance that a ray which got here would have met one of the blades that were left out.
    let missing = 1.0 - exp(-canopy.thickness * saturate(1.0 - drawn));

    let grown = smoothstep(0.0, 0.5, habitat.density) * smoothstep(0.0, 0.04, habitat.height);
    let thatch = grass_field.thatch * grown * (1.0 - missing);
    let floor = grass_canopy(habitat, normal, normal);
    let light_on_floor = select(mix(0.12, 1.0, exp(-floor.thickness)), 1.0, grass_field.stylised != 0u);
    let amount = missing + thatch;
    let colour = mix(vec4f(floor.colour.rgb * 0.75, light_on_floor), canopy.colour, missing / max(amount, 1e-6));

    let look = GrassLook(grass_weathered(colour, habitat, wind), vec3f(0.0), normal, habitat.sunlight);
    return GrassTurf(grass_surface(look, position), amount);
}
