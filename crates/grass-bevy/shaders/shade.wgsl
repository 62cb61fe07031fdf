
// Blades and turf under Bevy's lights: `lights.wesl` says what arrives, and grass how it responds.

fn bevy_shade(surface: GrassSurface) -> vec4f {
    let position = surface.position;
    let up = surface.ground_normal;
    let pixel = surface.pixel.xy;
    let cluster = bevy_cluster(position, pixel);
    var radiance = grass_ambient(surface, bevy_ambient(position, up, cluster), bevy_ambient(position, -up, cluster));

    for (var index = 0u; index < bevy_sun_count(); index++) {
        let sun = bevy_sun(index, position);
        let shadow = bevy_sun_shadow(index, grass_shadow_position(surface, sun.towards), up, pixel);
        radiance += sun.radiance * shadow * surface.sunlight * grass_direct(surface, sun.towards);
    }
    for (var slot = cluster.first_point_light_index_offset; slot < cluster.first_rect_light_index_offset; slot++) {
        let lamp = bevy_lamp(slot, slot >= cluster.first_spot_light_index_offset, position, up, pixel);
        radiance += lamp.radiance * grass_direct(surface, lamp.towards);
    }
    return bevy_develop(radiance, position, surface.pixel);
}
