// One tree or rock.

const VARIANTS = 6u;

struct Prop {
    // From the centre of the map.
    position: vec3f,
    scale: f32,
    color: vec3f,
    // Trees' models come first, then rocks'.
    variant: u32,
    // The cosine and sine of its turn about the vertical.
    turn: vec2f,
    stretch: f32,
    range: f32,
}

fn prop_range(prop: Prop) -> f32 {
    return min(prop.range, scene.prop_range);
}
