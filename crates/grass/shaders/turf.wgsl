// The ground under grass: shaded thatch between near blades, and the blades' own mean colour
// wherever thinning has left out their coverage.

struct GrassTurf {
    surface: GrassSurface,
    // How much of the host's own ground the turf replaces.
    amount: f32,
}

// The mottling of clumps too far away to grow. It is fixed to the world, in whichever two octaves
// are a few pixels across here, and averages 1.
fn grass_grain(position: vec3f, distance: f32, elevation: f32) -> f32 {
    let footprint = grass_thinnest_width(distance) / sqrt(max(elevation, 0.01));
    let octave = clamp(-log2(70.0 * footprint * grass_field.patch_transform.x), 0.0, 8.0);
    let uv = grass_noise_uv(position) * exp2(floor(octave));
    let coarse = grass_noise(uv.yx).w - 0.5;
    let fine = grass_noise(2.0 * uv.yx).w - 0.5;
    let amplitude = select(0.9, 0.25, grass_field.stylised != 0u) * saturate(octave) * saturate(10.0 * grass_field.canopy_height / footprint);
    return 1.0 + amplitude * mix(coarse, fine, fract(octave));
}

// `normal` is the ground's, and `wind` the velocity there in metres a second.
fn grass_turf(position: vec3f, normal: vec3f, wind: vec3f) -> GrassTurf {
    let habitat = grass_habitat(position, normal, 1.0);
    let distance = grass_distance(position);
    let to_viewer = grass_towards(grass_view.viewer, position);
    var canopy = grass_canopy(habitat, normal, to_viewer);
    canopy.colour.a *= grass_grain(position, distance, abs(dot(normal, to_viewer)));
    let drawn = grass_thinning(grass_field.typical_width, distance, grass_fit.scale).coverage;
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
