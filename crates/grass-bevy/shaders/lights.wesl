// What Bevy knows about the light at a point. `shade.wgsl` turns it into the colour of grass.
//
// Each light is measured by letting Bevy shade a matt white surface that faces it. Range, cones,
// light textures and the atmosphere are then Bevy's own.

import bevy_pbr::render::{
    clustered_forward as clustering,
    mesh_view_bindings::{view, lights, clustered_lights},
    mesh_view_types as types,
    pbr_functions,
    pbr_lighting as lighting,
    pbr_types,
    shadows,
};
import bevy_render::maths::PI;
@if(ENVIRONMENT_MAP) import bevy_pbr::light_probe::environment_map;

struct BevyLight {
    towards: vec3f,
    radiance: vec3f,
}

fn bevy_clip(position: vec4f) -> vec4f {
    return view.clip_from_world * position;
}

fn bevy_view_z(position: vec3f) -> f32 {
    return (view.view_from_world * vec4f(position, 1.0)).z;
}

fn bevy_cluster(position: vec3f, pixel: vec2f) -> clustering::ClusterableObjectIndexRanges {
    let is_orthographic = view.clip_from_view[3].w == 1.0;
    let index = clustering::view_fragment_cluster_index(pixel, bevy_view_z(position), is_orthographic);
    return clustering::unpack_clusterable_object_index_ranges(index);
}

fn bevy_white(position: vec3f, normal: vec3f) -> lighting::LightingInput {
    var white: lighting::LightingInput;
    white.layers[lighting::LAYER_BASE] = lighting::LayerLightingInput(normal, normal, 1.0, 1.0, 1.0);
    white.P = position;
    white.V = normal;
    white.diffuse_color = vec3f(1.0);
    white.F_ab = vec2f(0.5);
    return white;
}

fn bevy_ambient(position: vec3f, normal: vec3f, cluster: clustering::ClusterableObjectIndexRanges) -> vec3f {
    var radiance = lights.ambient_color.rgb;
    @if(ENVIRONMENT_MAP) {
        var white = bevy_white(position, normal);
        var probes = cluster;
        radiance += environment_map::environment_map_light(&white, &probes, false).diffuse;
    }
    return radiance;
}

fn bevy_sun_count() -> u32 {
    return lights.n_directional_lights;
}

fn bevy_sun(index: u32, position: vec3f) -> BevyLight {
    let towards = lights.directional_lights[index].direction_to_light;
    @if(ATMOSPHERE || LIGHT_TEXTURES) {
        var white = bevy_white(position, towards);
        return BevyLight(towards, lighting::directional_light(index, &white, true));
    }
    @else {
        return BevyLight(towards, lights.directional_lights[index].color.rgb / PI);
    }
}

fn bevy_sun_shadow(index: u32, position: vec3f, normal: vec3f, pixel: vec2f) -> f32 {
    if (lights.directional_lights[index].flags & types::DIRECTIONAL_LIGHT_FLAGS_SHADOWS_ENABLED_BIT) == 0u {
        return 1.0;
    }
    return shadows::fetch_directional_shadow(index, vec4f(position, 1.0), normal, bevy_view_z(position), pixel);
}

// A point or spot light of the cluster, with its shadow.
fn bevy_lamp(slot: u32, is_spot: bool, position: vec3f, normal: vec3f, pixel: vec2f) -> BevyLight {
    let id = clustering::get_clusterable_object_id(slot);
    let lamp = &clustered_lights.data[id];
    let towards = normalize((*lamp).position_radius.xyz - position);
    let has_shadows = ((*lamp).flags & types::POINT_LIGHT_FLAGS_SHADOWS_ENABLED_BIT) != 0u;
    var white = bevy_white(position, towards);
    var shadow = 1.0;
    if is_spot {
        if has_shadows {
            shadow = shadows::fetch_spot_shadow(id, vec4f(position, 1.0), normal, (*lamp).shadow_map_near_z, pixel);
        }
        return BevyLight(towards, shadow * lighting::spot_light(id, &white, true));
    }
    if has_shadows {
        shadow = shadows::fetch_point_shadow(id, vec4f(position, 1.0), normal, pixel);
    }
    return BevyLight(towards, shadow * lighting::point_light(id, &white, true, true));
}

// Exposure, fog and, without HDR, tone mapping.
fn bevy_develop(radiance: vec3f, position: vec3f, pixel: vec4f) -> vec4f {
    var input = pbr_types::pbr_input_new();
    input.material.flags = pbr_types::STANDARD_MATERIAL_FLAGS_FOG_ENABLED_BIT;
    input.world_position = vec4f(position, 1.0);
    input.frag_coord = pixel;
    return pbr_functions::main_pass_post_lighting_processing(input, vec4f(radiance * view.exposure, 1.0));
}

// Never run. The WESL compiler keeps only what an entry point reaches.
@fragment
fn bevy_exports(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let at = bevy_clip(pixel).xyz;
    let ambient = bevy_ambient(at, at, bevy_cluster(at, pixel.xy));
    let sun = bevy_sun(bevy_sun_count(), at).radiance * bevy_sun_shadow(0u, at, at, pixel.xy);
    return bevy_develop(ambient + sun + bevy_lamp(0u, false, at, at, pixel.xy).radiance, at, pixel);
}
