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
    let distance = grass_distance(position);
    let elevation = grass_elevation(normal, grass_towards(grass_view.viewer, position));
    let canopy = grass_canopy(habitat, elevation, 1.0);
    let width = grass_stand_width(grass_stand(habitat));
    let drawn = grass_thinning(width, grass_sight(habitat, elevation, canopy), distance, grass_fit.scale).coverage;
    // The chance that a ray which got here would have met one of the blades that were left out.
    let missing = 1.0 - exp(-canopy.thickness * saturate(1.0 - drawn));

    let grown = smoothstep(0.0, 0.5, habitat.density) * smoothstep(0.0, 0.08, habitat.height);
    let amount = missing + grass_field.thatch * grown * (1.0 - missing);
    let floor = grass_canopy(habitat, 0.7, 1.0);
    let light_on_floor = select(mix(0.1, 0.7, exp(-floor.thickness)), 0.55, grass_field.stylised != 0u);
    let thatch = vec4f(floor.colour.rgb * 0.75 * light_on_floor, light_on_floor);
    // Mixed as light, so that the mean is right.
    let light = mix(thatch, vec4f(canopy.colour.rgb, 1.0) * canopy.colour.a, missing / max(amount, 1e-6));
    let colour = vec4f(light.rgb * grass_grain(position, distance, elevation) / max(light.a, 1e-4), light.a);

    let look = GrassLook(
        grass_weathered(colour, habitat, grass_sheen(habitat, wind)),
        vec3f(0.0),
        normal,
        habitat.sunlight,
    );
    var surface = grass_surface(look, position);
    surface.below_canopy = grass_field.canopy_height * habitat.height * grown;
    return GrassTurf(surface, amount);
}
