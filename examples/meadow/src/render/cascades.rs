//! Fits the sun's shadow maps round what the camera sees.

use glam::camera::rh::{proj::directx, view};
use glam::{DVec3, Mat4, Vec3};

use crate::world::camera::Camera;

pub const CASCADES: usize = 3;
/// Metres from the eye to which the nearest cascade, the one with blades in it, is used.
pub const NEAREST_REACH: f32 = 22.0;
/// Metres, allowing for a tree that stands on higher ground.
const TALLEST_CASTER: f32 = 45.0;
/// How far towards the sun, in metres, a hill can be and still cast into a cascade.
const CASTER_DISTANCE: f32 = 2500.0;

/// The distance from the eye up to which each cascade is used. Shadows end well before the trees do.
pub fn reaches(tree_range: f32) -> [f32; CASCADES] {
    let farthest = (0.28 * tree_range).max(8.0 * NEAREST_REACH);
    [NEAREST_REACH, (NEAREST_REACH * farthest).sqrt(), farthest]
}

/// Metres from the eye beyond which no tree's shadow gets into a cascade of this reach.
pub fn caster_range(reach: f32, to_sun: Vec3) -> f32 {
    // A prop starts to shrink at seven eighths of its range.
    (reach + TALLEST_CASTER / to_sun.y.max(0.05)) * 8.0 / 7.0
}

pub struct Cascade {
    centre: DVec3,
    right: Vec3,
    up: Vec3,
    pub projection: Mat4,
    /// The side of a texel in metres.
    pub texel: f32,
}

impl Cascade {
    /// Its size never changes and it moves in whole texels, so shadows keep still as the camera moves.
    pub fn new(camera: &Camera, to_sun: Vec3, reach: f32, resolution: u32) -> Self {
        let half_angle = camera.lens().length().max(1.0).atan();
        let radius = reach * half_angle.sin() * 1.02;
        let texel = 2.0 * radius / resolution as f32;
        let (right, up) = to_sun.any_orthonormal_pair();

        let wanted = camera.eye + (camera.forward() * reach * half_angle.cos()).as_dvec3();
        let excess = |axis: Vec3| axis.as_dvec3() * (wanted.dot(axis.into()) % f64::from(texel));
        Self {
            centre: wanted - excess(right) - excess(up),
            right,
            up,
            // Near and far are exchanged to reverse depth.
            projection: directx::orthographic(
                -radius,
                radius,
                -radius,
                radius,
                radius,
                -CASTER_DISTANCE,
            ),
            texel,
        }
    }

    /// The view matrix for positions relative to `origin`.
    pub fn view(&self, origin: DVec3) -> Mat4 {
        let centre = (self.centre - origin).as_vec3();
        view::look_to_mat4(centre, self.up.cross(self.right), self.up)
    }
}
