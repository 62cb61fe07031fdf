// Linear light to display values.

@group(0) @binding(0) var radiance: texture_2d<f32>;

// The curve is straight up to here, so that mid-tones keep their colour.
const SHOULDER = 0.42;
const TOE = 0.016;
const VIGNETTE = 0.09;

fn film_curve(light: vec3f) -> vec3f {
    let toed = light * light / (light + TOE);
    let rolled = 1.0 - (1.0 - SHOULDER) * exp((SHOULDER - toed) / (1.0 - SHOULDER));
    return select(toed, rolled, toed > vec3f(SHOULDER));
}

fn srgb_from_linear(color: vec3f) -> vec3f {
    return select(color * 12.92, 1.055 * pow(color, vec3f(1.0 / 2.4)) - 0.055, color > vec3f(0.0031308));
}

// Interleaved gradient noise (Jimenez, 2014), which hides the steps of eight bits in the sky.
fn dither(pixel: vec2f) -> f32 {
    return (fract(52.9829189 * fract(dot(pixel, vec2f(0.06711056, 0.00583715)))) - 0.5) / 255.0;
}

@fragment
fn fragment(point: ScreenPoint) -> @location(0) vec4f {
    let exposure = scene.daylight.exposure * (1.0 - VIGNETTE * dot(point.ndc, point.ndc));
    let uv = point.ndc * vec2f(0.5, -0.5) + 0.5;
    // The sampler repeats, so keep half a texel from the edge.
    let margin = 0.5 / vec2f(textureDimensions(radiance));
    let light = max(textureSampleLevel(radiance, scene_sampler, clamp(uv, margin, 1.0 - margin), 0.0).rgb * exposure, vec3f(0.0));
    return vec4f(srgb_from_linear(film_curve(light)) + dither(point.clip.xy), 1.0);
}
