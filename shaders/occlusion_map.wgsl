// A debug view: for each direction, how far away a small box must be for occlusion to hide it.
// At the depth tier this is the depth pyramid, as culling sees it.

@group(0) @binding(0) var occlusion_map: texture_storage_2d<rgba8unorm, write>;

// The search is over powers of two of metres.
const FARTHEST_OCTAVE = 12.0;
const HALVINGS = 8;

@compute @workgroup_size(8, 8)
fn map_occlusion(@builtin(global_invocation_id) texel: vec3u) {
    let size = vec2f(textureDimensions(occlusion_map));
    let across = ((vec2f(texel.xy) + 0.5) / size * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0)) * scene.lens;
    let direction = cross(scene.up, scene.right) + scene.right * across.x + scene.up * across.y;
    var seen = 0.0;
    var hidden = FARTHEST_OCTAVE;
    for (var halving = 0; halving < HALVINGS; halving++) {
        let middle = 0.5 * (seen + hidden);
        let centre = scene.eye + direction * exp2(middle);
        let half_size = exp2(middle) * scene.lens.y / size.y;
        let hides = occlusion_hides_box(centre - half_size, centre + half_size);
        seen = select(middle, seen, hides);
        hidden = select(hidden, middle, hides);
    }
    let nearness = 1.0 - hidden / FARTHEST_OCTAVE;
    textureStore(occlusion_map, texel.xy, vec4f(pow(vec3f(nearness), vec3f(0.5, 0.9, 1.6)), 1.0));
}
