// The built-in lighting: one sun and a sky.
//
// Every term that depends on a leaf's normal has a known mean over the randomly turned leaves that
// a viewer sees, and fades to that mean as detail is lost. So a meadow is as bright far away as it
// is underfoot, with the sun anywhere, and no ring forms round the camera.

// Even next to the camera, light scattered by the neighbours softens a leaf's own shading.
const GRASS_LEAF_CONTRAST = 0.8;
// Chlorophyll passes yellow-green.
const GRASS_TRANSMISSION = vec3f(1.2, 1.15, 0.6);

fn grass_gloss(surface: GrassSurface, to_viewer: vec3f, to_sun: vec3f, contrast: f32) -> f32 {
    let halfway = normalize(to_viewer + to_sun + 1e-5);
    let incidence = saturate(dot(halfway, to_viewer));
    let grazing = (1.0 - incidence) * (1.0 - incidence);
    let fresnel = 0.04 + 0.16 * grazing * grazing;
    let slope = surface.roughness * surface.roughness;
    let exponent = 2.0 / (slope * slope);
    let lobe = pow(
        saturate(dot(surface.leaf_normal, halfway)),
        exponent,
    ) * (exponent + 2.0) * 0.5 / max(incidence, 0.5);
    // Fewer leaves face the sky than the horizon.
    let upwards = dot(halfway, surface.ground_normal);
    return 0.25 * fresnel * mix(1.05 - 0.75 * upwards * upwards, min(lobe, 10.0), contrast);
}

// The radiance from one light, as a share of that of a white surface that faces it.
fn grass_direct(surface: GrassSurface, to_sun: vec3f) -> vec3f {
    let ground_to_sun = dot(surface.ground_normal, to_sun);
    if grass_field.stylised != 0u {
        return surface.albedo * surface.occlusion * saturate(0.15 + 0.85 * ground_to_sun);
    }

    let to_viewer = grass_towards(grass_view.viewer, surface.position);
    let contrast = surface.detail * GRASS_LEAF_CONTRAST;
    let phase = dot(to_viewer, to_sun);
    let leaf_to_sun = dot(surface.leaf_normal, to_sun);
    let facing = mix(phase * (2.0 / 3.0), leaf_to_sun, contrast);
    let from_above = dot(to_viewer, surface.ground_normal);
    let squarely = 0.2 + mix(
        0.28 + 0.12 * phase * phase + 0.07 * from_above * from_above,
        leaf_to_sun * leaf_to_sun,
        contrast,
    );
    let reflected = 0.5 * max(squarely + facing, 0.0);
    let backlit = saturate(-phase);
    let transmitted = 0.5 * max(squarely - facing, 0.0) * (1.0 + backlit * backlit * backlit);
    let diffuse = surface.albedo * (reflected + GRASS_TRANSMISSION * transmitted * surface.translucency);
    let gloss = grass_gloss(surface, to_viewer, to_sun, contrast);
    // Upright leaves catch a low sun that flat ground would miss, until the hill itself hides it.
    let exposed = smoothstep(-0.08, 0.12, ground_to_sun) * (0.75 + 0.85 * saturate(ground_to_sun));
    return surface.occlusion * exposed * (diffuse + gloss);
}

// The radiance from light that comes from all round: `sky` from above and `bounce` from below.
fn grass_ambient(surface: GrassSurface, sky: vec3f, bounce: vec3f) -> vec3f {
    let up = grass_up(surface.position);
    if grass_field.stylised != 0u {
        return surface.albedo * surface.occlusion * mix(bounce, sky, 0.5 + 0.5 * dot(surface.ground_normal, up));
    }
    let to_viewer = grass_towards(grass_view.viewer, surface.position);
    let contrast = surface.detail * GRASS_LEAF_CONTRAST;
    let skyward = 0.78 + 0.22 * contrast * dot(surface.leaf_normal - to_viewer * (2.0 / 3.0), up);
    return surface.occlusion * mix(bounce, sky, skyward) * (surface.albedo + 0.012);
}

// Linear radiance. `shadow` is the host's own shadowing of the sun: 0 in shade and 1 in the light.
fn grass_light(surface: GrassSurface, shadow: f32) -> vec3f {
    let sun = grass_field.sun_colour * shadow * surface.sunlight;
    return grass_ambient(
        surface,
        grass_field.sky_colour,
        grass_field.bounce_colour,
    ) + sun * grass_direct(surface, grass_field.sun_direction);
}

// Where to look up a shadow map that grass is also drawn into: the point at which the sun's ray
// enters the canopy. `occlusion` already holds the shade below that, at every distance, and to
// count it twice would darken the grass just as far as the caster reaches.
fn grass_shadow_position(surface: GrassSurface, to_sun: vec3f) -> vec3f {
    return surface.position + to_sun * surface.below_canopy / max(dot(surface.ground_normal, to_sun), 0.15);
}
