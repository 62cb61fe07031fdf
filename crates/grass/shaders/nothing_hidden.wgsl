// Occlusion when nobody answers.

fn occlusion_hides_box(low: vec3f, high: vec3f) -> bool {
    return false;
}
