// Whether the terrain hides a box, given in metres from the eye.

fn hzb_last_fence_within(lines: u32) -> u32 {
    let doublings = firstLeadingBit(lines | (1u << HZB_FENCE_BITS)) - HZB_FENCE_BITS;
    return (lines >> doublings) + (doublings << HZB_FENCE_BITS);
}

fn hzb_horizon_hides(centre: vec3f, half: vec3f) -> bool {
    if hzb_view.fences.count == 0u {
        return false;
    }
    // Turn the box into the face that it is deepest in: x is depth and y is lateral offset, in cells.
    var middle = centre.xz * hzb_view.fences.cells_per_metre;
    var reach = half.xz * hzb_view.fences.cells_per_metre;
    let along_z = abs(middle.y) - reach.y > abs(middle.x) - reach.x;
    middle = select(middle, vec2f(middle.y, -middle.x), along_z);
    reach = select(reach, reach.yx, along_z);
    let face = u32(along_z) + 2u * u32(middle.x < 0.0);
    middle = select(middle, -middle, middle.x < 0.0);
    let near = middle.x - reach.x;
    if near <= hzb_view.fences.gaps[face] {
        return false;
    }
    let ends = reach.y + vec2f(-middle.y, middle.y);
    let far = max(middle.x + reach.x, max(ends.x, ends.y));

    // How far it opens to either side. Past 1 it is in the next face, whose fences may be farther.
    var opening = max(ends / near, ends / (middle.x + reach.x));
    let gap = select(hzb_view.fences.gaps[face], 1.0, any(opening >= vec2f(1.0)));
    if near <= gap {
        return false;
    }
    opening = select(opening, 2.0 - 1.0 / max(opening, vec2f(1.0)), opening > vec2f(1.0));
    // The additions below round to a thousandth of a sector.
    opening = opening * f32(HZB_SECTORS_PER_FACE / 2u) + 1e-3;
    let ahead = (f32(face) + 4.5) * f32(HZB_SECTORS_PER_FACE);
    let first = u32(ahead - opening.x);
    let last = min(u32(ahead + opening.y), first + 4u * HZB_SECTORS_PER_FACE);

    let fence = min(hzb_last_fence_within(u32(near - gap)), hzb_view.fences.count - 1u);
    let rise = centre.y + half.y;
    let steepest = rise / select(far, near, rise > 0.0);
    for (var group = first / 4u; group <= last / 4u; group++) {
        let slot = (group - hzb_view.fences.first_group) % HZB_GROUPS;
        let sectors = group * 4u + vec4u(0u, 1u, 2u, 3u);
        let touched = (sectors >= vec4u(first)) & (sectors <= vec4u(last));
        let open = vec4f(steepest) >= hzb_horizon[fence * HZB_GROUPS + slot];
        if slot < hzb_view.fences.group_count && any(touched & open) {
            return false;
        }
    }
    return true;
}
