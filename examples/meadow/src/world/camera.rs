//! Where the eye is and where it looks.

use glam::camera::rh::{proj::directx, view};
use glam::{DVec3, Mat4, Vec2, Vec3, vec2, vec3};

const VERTICAL_FIELD_OF_VIEW: f32 = 55f32.to_radians();
const NEAR_PLANE: f32 = 0.05;

/// The unit vector at `bearing` degrees clockwise from north (-Z) and `elevation` degrees up.
pub fn direction(bearing: f32, elevation: f32) -> Vec3 {
    let (east, north) = bearing.to_radians().sin_cos();
    let (up, level) = elevation.to_radians().sin_cos();
    vec3(east * level, up, -north * level)
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    pub eye: DVec3,
    /// Degrees clockwise from north.
    pub yaw: f32,
    /// Degrees above the horizon.
    pub pitch: f32,
    /// Width over height.
    pub aspect: f32,
}

impl Camera {
    pub fn forward(&self) -> Vec3 {
        direction(self.yaw, self.pitch)
    }

    pub fn right(&self) -> Vec3 {
        direction(self.yaw + 90.0, 0.0)
    }

    pub fn up(&self) -> Vec3 {
        direction(self.yaw, self.pitch + 90.0)
    }

    /// The tangents of half the field of view, across and up.
    pub fn lens(&self) -> Vec2 {
        vec2(self.aspect, 1.0) * (VERTICAL_FIELD_OF_VIEW / 2.0).tan()
    }

    /// The unit ray through a point of the picture, from (-1, -1) at the bottom left to (1, 1).
    pub fn ray(&self, ndc: Vec2) -> Vec3 {
        let across = ndc * self.lens();
        (self.forward() + self.right() * across.x + self.up() * across.y).normalize()
    }

    /// The view matrix for positions relative to `origin`.
    pub fn view(&self, origin: DVec3) -> Mat4 {
        view::look_to_mat4((self.eye - origin).as_vec3(), self.forward(), self.up())
    }

    /// Reversed depth with no far plane.
    pub fn projection(&self) -> Mat4 {
        directx::perspective_infinite_reverse(VERTICAL_FIELD_OF_VIEW, self.aspect, NEAR_PLANE)
    }
}
