// One triangle that covers the screen, infinitely far away in reversed depth.

struct ScreenPoint {
    @builtin(position) clip: vec4f,
    @location(0) ndc: vec2f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> ScreenPoint {
    let ndc = vec2f(f32(index & 1u), f32(index >> 1u)) * 4.0 - 1.0;
    return ScreenPoint(vec4f(ndc, 0.0, 1.0), ndc);
}
