//! A camera, and what is worked out from its matrices.

use glam::{DMat4, DVec2, DVec3, DVec4, Mat4, UVec2, Vec2, Vec3, Vec4Swizzles};

use crate::Error;
use crate::error::{check, check_each};

/// Metres from the render origin. An f32 is already a metre coarse there.
const FARTHEST_EYE: f32 = 1e7;
/// Added to an orthographic nearness, so that it stays above zero on a strip that crosses the far plane.
const NEARNESS_MARGIN: f64 = 64.0;

/// What one view sees this frame.
#[derive(Clone, Copy, Debug)]
pub struct Camera<'a> {
    /// From positions relative to the render origin to a right-handed view space that looks down -Z.
    pub view: Mat4,
    /// Perspective or orthographic, with standard, reversed or infinite depth from 0 to 1. No jitter.
    pub projection: Mat4,
    /// Of the viewport, in pixels. An empty one draws nothing.
    pub size: UVec2,
    /// How far the picture is shifted for temporal anti-aliasing: pixels right and down, up to 1.
    pub jitter: Vec2,
    /// Another camera that decides which blades grow and in what shape: the main one for a shadow
    /// cascade, or one between two eyes. This camera then only culls, trims and draws. Views
    /// that overflow their budgets still thin the distance each for itself.
    pub detail: Option<&'a Camera<'a>>,
    /// Another camera whose view culls and trims in place of this one's, to look at culling from outside.
    pub frustum: Option<&'a Camera<'a>>,
    /// Where the range is measured from, relative to the render origin. By default the eye or, for
    /// an orthographic camera, where its axis meets the origin's level or else its near plane.
    pub focus: Option<Vec3>,
    /// The bind group of the occlusion answer, prepared for this camera. Leave it out of shadow views.
    pub occlusion: Option<&'a wgpu::BindGroup>,
}

impl Camera<'_> {
    /// A camera that decides its own detail. Change the rest with `..`.
    pub fn new(view: Mat4, projection: Mat4, size: impl Into<UVec2>) -> Self {
        Self {
            view,
            projection,
            size: size.into(),
            jitter: Vec2::ZERO,
            detail: None,
            frustum: None,
            focus: None,
            occlusion: None,
        }
    }
}

/// A checked camera, in f64.
pub(crate) struct Optics {
    pub clip_from_world: DMat4,
    size: DVec2,
    jitter: DVec2,
    focus: Option<DVec3>,
    eye: DVec3,
    forward: DVec3,
    is_perspective: bool,
}

fn invertible(name: &'static str, matrix: DMat4) -> Result<DMat4, Error> {
    let is_usable = |matrix: DMat4| {
        matrix
            .to_cols_array()
            .iter()
            .all(|value| value.abs() < 1e12)
    };
    let inverse = matrix.try_inverse().filter(|&inverse| is_usable(inverse));
    inverse
        .filter(|_| is_usable(matrix))
        .ok_or(Error::Matrix(name))
}

/// A plane at infinity lets everything through.
fn normalised(plane: DVec4) -> DVec4 {
    let length = plane.xyz().length();
    if length > 1e-9 * plane.w.abs() {
        plane / length
    } else {
        DVec4::W
    }
}

impl Optics {
    pub fn new(camera: &Camera) -> Result<Self, Error> {
        let (view, projection) = (camera.view.as_dmat4(), camera.projection.as_dmat4());
        let world_from_view = invertible("view", view)?;
        invertible("projection", projection)?;
        let eye = world_from_view.w_axis.xyz();
        check_each("eye", eye.as_vec3(), -FARTHEST_EYE..=FARTHEST_EYE)?;
        check_each(
            "focus",
            camera.focus.unwrap_or_default(),
            -FARTHEST_EYE..=FARTHEST_EYE,
        )?;
        check("jitter.x", camera.jitter.x, -1.0..=1.0)?;
        check("jitter.y", camera.jitter.y, -1.0..=1.0)?;
        Ok(Self {
            clip_from_world: projection * view,
            size: camera.size.max(UVec2::ONE).as_dvec2(),
            jitter: camera.jitter.as_dvec2(),
            focus: camera.focus.map(|focus| focus.as_dvec3()),
            eye,
            forward: -world_from_view.z_axis.xyz().normalize_or(DVec3::Z),
            is_perspective: projection.row(3).xyz() != DVec3::ZERO,
        })
    }

    fn row(&self, index: usize) -> DVec4 {
        self.clip_from_world.row(index)
    }

    pub fn jittered_clip_from_world(&self) -> DMat4 {
        let shift = self.jitter * DVec2::new(2.0, -2.0) / self.size;
        DMat4::from_translation(shift.extend(0.0)) * self.clip_from_world
    }

    /// The near plane and the far one, facing inwards, whichever way depth runs.
    pub fn depth_planes(&self) -> [DVec4; 2] {
        let [first, second] = [self.row(2), self.row(3) - self.row(2)].map(normalised);
        if first.xyz().dot(self.forward) > second.xyz().dot(self.forward) {
            [first, second]
        } else {
            [second, first]
        }
    }

    /// The sides, a pixel wider than the picture so that jitter cannot change what is culled, and
    /// the far plane. The near one would cull next to nothing more.
    pub fn culling_planes(&self) -> [DVec4; 5] {
        let margin = 1.0 + 2.0 / self.size;
        let side =
            |axis: usize, sign: f64| normalised(self.row(3) * margin[axis] + self.row(axis) * sign);
        let far = self.depth_planes()[1];
        [
            side(0, 1.0),
            side(0, -1.0),
            side(1, 1.0),
            side(1, -1.0),
            far,
        ]
    }

    /// See `GrassView` in `view.wgsl`.
    pub fn raster_from_world(&self) -> DMat4 {
        let clip = self.jittered_clip_from_world();
        let nearness = if self.is_perspective {
            DVec4::W
        } else {
            (self.depth_planes()[1] + DVec4::W * NEARNESS_MARGIN) * clip.row(3).w
        };
        let x = (clip.row(3) + clip.row(0)) * 0.5 * self.size.x;
        let y = (clip.row(3) - clip.row(1)) * 0.5 * self.size.y;
        DMat4::from_cols(x, y, nearness, clip.row(3)).transpose()
    }

    pub fn viewer(&self) -> DVec4 {
        if self.is_perspective {
            self.eye.extend(1.0)
        } else {
            (-self.forward).extend(0.0)
        }
    }

    pub fn centre(&self) -> DVec3 {
        self.focus.unwrap_or_else(|| {
            if self.is_perspective {
                return self.eye;
            }
            let [near, far] = self
                .depth_planes()
                .map(|plane| plane.dot(self.eye.extend(1.0)));
            let to_level = -self.eye.y / self.forward.y;
            let is_in_view = (-near..=far).contains(&to_level);
            self.eye + self.forward * if is_in_view { to_level } else { -near }
        })
    }

    /// Metres across a pixel at a clip w of 1.
    pub fn pixel_size(&self) -> f64 {
        2.0 / (self.size.y * self.row(1).xyz().reject_from(self.forward).length())
    }

    /// Metres across a pixel as `x + y * distance`, were the picture's height clamped to `lines`.
    pub fn pixel_size_by_distance(&self, [fewest, most]: [u32; 2]) -> DVec2 {
        let size = self.pixel_size() * self.size.y / self.size.y.clamp(fewest.into(), most.into());
        if self.is_perspective {
            DVec2::new(0.0, size * self.row(3).xyz().length())
        } else {
            DVec2::new(size * self.row(3).w, 0.0)
        }
    }
}
