// One tree or rock.

struct Prop {
    // From the centre of the map.
    position: vec3f,
    scale: f32,
    color: vec3f,
    // The first of its model's corners is `variant` times the level's corner count.
    variant: u32,
    // The cosine and sine of its turn about the vertical.
    turn: vec2f,
    stretch: f32,
    range: f32,
}

fn prop_range(prop: Prop) -> f32 {
    return min(prop.range, scene.prop_range);
}
