// The shape of a strip that faces the camera.

// The most that a bend widens the strip.
const MITRE_LIMIT = 2.0;

struct RibbonEdge {
    // From the midpoint to one edge, for a half-width of 1.
    offset: vec3f,
    // Falls to 0 where the strip points at the camera or doubles back, and so has no sides.
    opacity: f32,
}

fn unit_or_zero(vector: vec3f) -> vec3f {
    return vector * inverseSqrt(max(dot(vector, vector), 1e-12));
}

// `before` and `after` are the segments that meet at the midpoint, and `sight` is a unit vector.
fn ribbon_edge(before: vec3f, after: vec3f, sight: vec3f) -> RibbonEdge {
    // Each is as long as the sine of its segment's angle to the line of sight.
    let side_before = cross(unit_or_zero(before), sight);
    let side_after = cross(unit_or_zero(after), sight);
    // As long as the cosine of half the bend on screen: a mitre divides by that.
    let bisector = 0.5 * (unit_or_zero(side_before) + unit_or_zero(side_after));
    let cosine = length(bisector);
    let side_on = smoothstep(0.01, 0.09, min(length(side_before), length(side_after)));
    let offset = unit_or_zero(bisector) / max(cosine, 1.0 / MITRE_LIMIT);
    return RibbonEdge(offset, side_on * smoothstep(0.1, 0.5, cosine));
}
