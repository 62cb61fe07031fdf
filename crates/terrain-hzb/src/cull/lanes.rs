use glam::{Mat4, Vec3, Vec4};

use super::instance::Instance;
use super::view::SLACK_PER_METRE;

/// Four instances, one to a SIMD lane, in metres from the eye.
pub(super) struct Lanes {
    pub center: [Vec4; 3],
    pub half: [Vec4; 3],
    /// Grown by more than all the rounding in the tests. Any infinity or NaN shows here too.
    pub radius: Vec4,
}

impl Lanes {
    /// `slack` is what rounding may have moved the `eye` by.
    #[inline(always)]
    pub fn new(four: [&Instance; 4], eye: Vec3, slack: f32) -> Self {
        let columns = |part: usize| {
            let rows = four.map(|instance| bytemuck::cast_ref::<_, [[f32; 4]; 2]>(instance)[part]);
            let columns = Mat4::from_cols_array_2d(&rows).transpose();
            (
                [columns.x_axis, columns.y_axis, columns.z_axis],
                columns.w_axis,
            )
        };
        let (([x, y, z], radius), (half, _)) = (columns(0), columns(1));
        let center = [x - eye.x, y - eye.y, z - eye.z];
        let size = (0..3).fold(radius, |sum, axis| sum + (center[axis].abs() + half[axis]));
        Self {
            center,
            half,
            radius: radius + slack + size * SLACK_PER_METRE,
        }
    }
}
