// Copies out each listed strip as it is drawn.

struct Strip {
    // The straight segments at 0, 1/4 ... 1 of the way along. Their w: species, width, length, segments.
    points: array<vec4f, 5>,
    side: vec4f,
}

@group(1) @binding(0) var<storage, read_write> strips: array<Strip>;

fn drawn_point(shape: GrassShape, along: f32) -> vec3f {
    var whole = shape;
    whole.start = 0.0;
    var index = 1u;
    while grass_rung(whole, index).along < along {
        index++;
    }
    let low = grass_rung(whole, index - 1u);
    let high = grass_rung(whole, index);
    return mix(low.centre, high.centre, (along - low.along) / (high.along - low.along));
}

fn spine_length(spine: GrassSpine) -> f32 {
    var sum = 0.0;
    for (var step = 0.5; step < 16.0; step += 1.0) {
        sum += 2.0 * length(grass_spine_tangent(spine, step / 16.0)) / 16.0;
    }
    return sum;
}

@compute @workgroup_size(64)
fn copy_strips(@builtin(global_invocation_id) id: vec3u) {
    var bin = 0u;
    var slot = id.x;
    while bin < GRASS_BINS && slot >= grass_bin_count(bin) {
        slot -= grass_bin_count(bin);
        bin++;
    }
    if bin == GRASS_BINS {
        return;
    }
    let blade = grass_blades[grass_listed(bin, slot)];
    let shape = grass_shape(blade);
    var facts = array(
        f32(grass_species(blade)),
        2.0 * grass_half_width(shape.half_widths, 0.3),
        spine_length(shape.spine),
        shape.segments,
        0.0,
    );
    for (var index = 0u; index < 5u; index++) {
        strips[id.x].points[index] = vec4f(drawn_point(shape, f32(index) / 4.0), facts[index]);
    }
    strips[id.x].side = vec4f(shape.side, 0.0);
}
