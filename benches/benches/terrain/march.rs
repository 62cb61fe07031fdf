//! The usual way to cull behind terrain: step along a ray to each instance, a cell at a time.

use glam::{Vec2, Vec3, Vec3Swizzles};
use terrain_hzb::{Heightfield, Instance};

/// The middle of a box's top, then its four corners.
pub fn top_points(instance: &Instance) -> [Vec3; 5] {
    let offsets = [
        (0.0, 0.0),
        (-1.0, -1.0),
        (1.0, 1.0),
        (-1.0, 1.0),
        (1.0, -1.0),
    ];
    offsets.map(|(x, z)| instance.centre + instance.half_extent * Vec3::new(x, 1.0, z))
}

/// Stops at the first step that is underground. It works in `f32` on the raw heights, and knows
/// nothing of holes.
pub fn is_clear(field: &Heightfield, from: Vec3, to: Vec3) -> bool {
    let placement = field.placement();
    let in_cells = |point: Vec3| {
        let grid = placement.to_grid(point.xz().as_dvec2()).as_vec2();
        let grid = grid.clamp(Vec2::ZERO, field.size().as_vec2() - 1.001);
        Vec3::new(grid.x, point.y - placement.corner.y as f32, grid.y)
    };
    let (from, to) = (in_cells(from), in_cells(to));
    let steps = (to - from).xz().abs().max_element().ceil();
    let step = (to - from) / steps;
    let (heights, width) = (field.heights(), field.size().x as usize);
    (1..steps as i32).all(|index| {
        let point = from + step * index as f32;
        let cell = point.xz().as_ivec2();
        let within = point.xz() - cell.as_vec2();
        let corners = &heights[cell.y as usize * width + cell.x as usize..][..width + 2];
        let upper = corners[0] + (corners[1] - corners[0]) * within.x;
        let lower = corners[width] + (corners[width + 1] - corners[width]) * within.x;
        point.y >= upper + (lower - upper) * within.y
    })
}
