// Temporal anti-aliasing: blends each pixel with where it was in the last picture.

@group(0) @binding(0) var lit: texture_2d<f32>;
@group(0) @binding(1) var history: texture_2d<f32>;
@group(0) @binding(2) var motions: texture_2d<f32>;

const HISTORY_SHARE = 0.8;

fn load(image: texture_2d<f32>, pixel: vec2f) -> vec4f {
    return textureLoad(image, min(vec2u(pixel), textureDimensions(image) - 1u), 0);
}

@fragment
fn fragment(screen: Screen) -> @location(0) vec4f {
    let pixel = screen.pixel.xy;
    let before = pixel - load(motions, pixel).xy * vec2f(textureDimensions(motions)) - 0.5;
    let blend = fract(before);
    let upper = mix(load(history, before), load(history, before + vec2f(1.0, 0.0)), blend.x);
    let lower = mix(load(history, before + vec2f(0.0, 1.0)), load(history, before + 1.0), blend.x);

    // History outside the neighbours' range belongs to something that has since moved away.
    var least = vec4f(1.0);
    var most = vec4f(0.0);
    for (var tap = 0; tap < 9; tap++) {
        let neighbour = load(lit, pixel + vec2f(vec2i(tap % 3, tap / 3) - 1));
        least = min(least, neighbour);
        most = max(most, neighbour);
    }
    return mix(load(lit, pixel), clamp(mix(upper, lower, blend.y), least, most), HISTORY_SHARE);
}
