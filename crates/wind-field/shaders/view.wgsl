// The camera. Both effects are built in view space, so the rasteriser clips them as it does anything.

struct EffectsCamera {
    view: mat4x4f,
    projection: mat4x4f,
    light: vec3f,
    // The height of a pixel in metres, at a clip-space w of 1.
    pixel: f32,
    // In view space.
    to_sun: vec3f,
}

@group(1) @binding(0) var<uniform> camera: EffectsCamera;

fn to_view(position: vec3f) -> vec3f {
    return (camera.view * vec4f(position, 1.0)).xyz;
}

fn to_clip(in_view: vec3f) -> vec4f {
    return camera.projection * vec4f(in_view, 1.0);
}

fn pixel_metres(in_view: vec3f) -> f32 {
    return camera.pixel * max(to_clip(in_view).w, 0.01);
}

fn line_of_sight(in_view: vec3f) -> vec3f {
    let orthographic = camera.projection[2].w == 0.0;
    return select(unit_or_zero(in_view), vec3f(0.0, 0.0, -1.0), orthographic);
}

// Whatever brushes past the lens would fill the screen.
fn clear_of_lens(in_view: vec3f) -> f32 {
    return smoothstep(0.5, 2.0, length(in_view));
}

fn premultiplied(colour: vec3f, alpha: f32) -> vec4f {
    return vec4f(colour * camera.light, 1.0) * saturate(alpha);
}
