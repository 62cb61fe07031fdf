// Weathered stone, with moss on top.

const MOSS_COLOR = vec3f(0.09, 0.125, 0.025);

struct RockPoint {
    @builtin(position) clip: vec4f,
    @location(0) from_eye: vec3f,
    @location(1) normal: vec3f,
    @location(2) color: vec3f,
    @location(3) local: vec3f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> RockPoint {
    let prop = drawn_prop(instance);
    let corner = model_corner(prop, index);
    let root = scene.map_centre + prop.position;
    let stretch = vec3f(1.0, prop.stretch, 1.0);
    let local = corner.near * stretch * drawn_scale(prop, distance(root, scene.eye));
    let position = root + turned(prop, local);
    return RockPoint(scene_clip(position), position - scene.eye, turned(prop, corner.normal / stretch), prop.color, local);
}

@fragment
fn fragment(point: RockPoint) -> @location(0) vec4f {
    let position = scene.eye + point.from_eye;
    let uv = point.local * 0.16;
    let grain = 0.5 * (textureSample(scene_noise_texture, scene_sampler, uv.xy + 0.3 * uv.z)
        + textureSample(scene_noise_texture, scene_sampler, uv.zy + 0.3 * uv.x));
    let normal = normalize(normalize(point.normal) + (grain.bga - 0.5) * 0.8);
    let moss = smoothstep(1.15, 1.45, normal.y + grain.r);
    let albedo = mix(point.color * (0.1 + 1.3 * grain.r + 0.5 * grain.g), MOSS_COLOR, moss);
    return vec4f(scene_hazed(scene_light_matt(position, normal, albedo), position), 1.0);
}
