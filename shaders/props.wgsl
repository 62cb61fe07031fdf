// Trees and rocks. `art/models.rs` says how a crown thins with distance.

struct Corner {
    near: vec3f,
    vanishes_at: f32,
    far: vec3f,
    layer: u32,
    normal: vec3f,
    openness: f32,
    card_direction: vec2f,
    card_sizes: vec2f,
}

struct Level {
    first_id: u32,
    first_corner: u32,
    corners: u32,
}

@group(0) @binding(0) var<storage, read> props: array<Prop>;
@group(0) @binding(1) var<storage, read> corners: array<Corner>;
@group(0) @binding(2) var<storage, read> drawn_ids: array<u32>;
@group(0) @binding(3) var<uniform> level: Level;
@group(0) @binding(4) var foliage: texture_2d_array<f32>;

fn drawn_prop(instance: u32) -> Prop {
    return props[drawn_ids[level.first_id + instance]];
}

fn model_corner(prop: Prop, index: u32) -> Corner {
    return corners[level.first_corner + prop.variant % VARIANTS * level.corners + index];
}

fn turned(prop: Prop, vector: vec3f) -> vec3f {
    return vec3f(
        vector.x * prop.turn.x - vector.z * prop.turn.y,
        vector.y,
        vector.x * prop.turn.y + vector.z * prop.turn.x,
    );
}

// Its scale, which eases to nothing before it is out of range.
fn drawn_scale(prop: Prop, range: f32) -> f32 {
    return prop.scale * saturate(8.0 - 8.0 * range / prop_range(prop));
}
