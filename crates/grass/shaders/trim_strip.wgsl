// Where a strip comes out of what `trim_tiles.wgsl` found to be hidden.

// In metres above the ground. A plant that stands lower than all that its tile's samples found is in a
// gap which they missed.
fn grass_hidden_at(tile: GrassTile, standing: f32) -> f32 {
    return tile.hidden * saturate(standing / max(tile.standing, 1e-6));
}

// The `start` at which either edge of a strip first rises above `hidden`, or 1 if neither does.
fn grass_first_seen(shape: GrassShape, stance: GrassStance, hidden: f32) -> f32 {
    let per_metre = stance.ground_normal / max(stance.ground_normal.y, 1e-3);
    let edge = abs(dot(shape.side, per_metre)) * max(shape.half_widths.x, shape.half_widths.y);
    let rise = hidden - edge - dot(shape.spine.root - stance.root, per_metre);
    if hidden <= 0.0 || rise <= 0.0 {
        return 0.0;
    }
    let speed = dot(shape.spine.control, per_metre);
    let discriminant = speed * speed + (dot(shape.spine.tip, per_metre) - 2.0 * speed) * rise;
    let along = rise / max(speed + sqrt(max(discriminant, 0.0)), 1e-9);
    if discriminant <= 0.0 || along >= 1.0 {
        return 1.0;
    }
    // The inverse of the rungs' spacing, rounded down to what a record holds.
    let half_slope = 0.5 + 0.5 * GRASS_RUNG_BIAS;
    let even = along / (half_slope + sqrt(half_slope * half_slope - GRASS_RUNG_BIAS * along));
    return floor(even * GRASS_START_STEPS) / GRASS_START_STEPS;
}
