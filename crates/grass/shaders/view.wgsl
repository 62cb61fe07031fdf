// One camera and its level of detail. Mirrors `view/uniform.rs`.

// Of tiles round the camera, each twice as wide as the last.
const GRASS_RINGS = 8u;

struct GrassView {
    clip_from_world: mat4x4f,
    // Without jitter, for motion vectors.
    steady_clip_from_world: mat4x4f,
    previous_clip_from_world: mat4x4f,
    // Raster space is pixels in xy and, in z, a nearness that is linear on screen and above zero.
    raster_from_world: mat4x4f,
    world_from_raster: mat4x4f,
    depth_from_raster: vec4f,
    // The four sides and the far plane, facing inwards.
    planes: array<vec4f, 5>,
    near_plane: vec4f,
    // The eye with w = 1, or the direction towards an orthographic one with w = 0.
    viewer: vec4f,
    // The same for the camera whose hidden grass is trimmed, and its near plane.
    trim_viewer: vec4f,
    trim_near_plane: vec4f,
    // The same for the camera that decides detail, and the point that its distances start from.
    detail_viewer: vec4f,
    centre: vec3f,
    // Metres across one of this camera's own pixels, at a clip w of 1.
    own_pixel_size: f32,
    centre_cell: vec2i,
    // Metres across one of the detail camera's pixels: x + y * distance.
    pixel_size: vec2f,
    size: vec2u,
    range: f32,
    density: f32,
    thinnest: f32,
    curve_error: f32,
    max_segments: f32,
    compute_below: f32,
    budget: u32,
    tile_count: u32,
    samples: u32,
    motion_vectors: u32,
}

@group(GRASS_GROUP) @binding(1) var<uniform> grass_view: GrassView;

fn grass_towards(viewer: vec4f, position: vec3f) -> vec3f {
    let offset = viewer.xyz - position * viewer.w;
    return offset * inverseSqrt(max(dot(offset, offset), 1e-12));
}

// An orthographic camera's height says nothing about detail, so it is left out.
fn grass_distance(position: vec3f) -> f32 {
    return length((position - grass_view.centre) * vec3f(1.0, grass_view.detail_viewer.w, 1.0));
}

fn grass_pixel_size(distance: f32) -> f32 {
    return max(grass_view.pixel_size.x + grass_view.pixel_size.y * distance, 1e-6);
}

// Whether any of a box, grown all round by `radius`, may be in the frustum.
fn grass_in_frustum(centre: vec3f, half_size: vec3f, radius: f32) -> bool {
    var least = 0.0;
    for (var index = 0; index < 5; index++) {
        let plane = grass_view.planes[index];
        least = min(least, dot(plane, vec4f(centre, 1.0)) + dot(abs(plane.xyz), half_size) + radius);
    }
    return least >= 0.0;
}
