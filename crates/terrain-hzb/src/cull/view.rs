use glam::{DMat4, DVec3, DVec4, Mat4, Vec4, Vec4Swizzles};

/// Bounds grow by this share of their distance from the eye, which outweighs all `f32` rounding
/// in the tests.
pub(crate) const SLACK_PER_METRE: f32 = 1e-5;
/// A few times the relative rounding of one `f32` operation.
pub(crate) const ROUNDING: f32 = 5e-7;

/// How hard to cull. Each tier includes those before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Tier {
    /// What lies beyond [`View::range`].
    Distance,
    /// What lies outside the view.
    Frustum,
    /// What the terrain hides.
    Horizon,
    /// What a depth texture hides. On the CPU this is the same as `Horizon`.
    #[default]
    Depth,
}

impl Tier {
    /// From the least to the most thorough.
    pub const ALL: [Self; 4] = [Self::Distance, Self::Frustum, Self::Horizon, Self::Depth];
}

/// One camera for one frame, and how to cull for it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    /// From metres relative to the render origin to a right-handed view space that looks down -Z.
    pub view: Mat4,
    /// From view space to wgpu's clip space, jitter included. It may be perspective or orthographic,
    /// with standard or reversed Z, finite or not.
    pub projection: Mat4,
    /// Which tests run.
    pub tier: Tier,
    /// Metres from the eye beyond which everything is culled. May be infinite.
    pub range: f32,
    /// Metres by which the drawn terrain may lie above or below the heightfield, such as
    /// [`Mesh::height_error`](crate::Mesh::height_error). An eye nearer the ground than this could be
    /// under the drawn terrain, and gets no horizon.
    pub height_error: f32,
    /// Further height error for each metre from the eye, for terrain that coarsens with distance.
    pub height_error_per_metre: f32,
    /// Metres by which the occluders in the depth texture may stand out from what is finally drawn.
    pub occluder_error: f32,
}

/// Why a [`View`] was refused.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ViewError {
    /// A number is out of range.
    #[error("`{field}` must be {allowed}, not {value}")]
    OutOfRange {
        /// The field's name.
        field: &'static str,
        /// Its allowed range.
        allowed: &'static str,
        /// The refused value.
        value: f32,
    },
    /// The named matrix cannot describe a camera.
    #[error("the `{0}` matrix must be finite and invertible")]
    Matrix(&'static str),
    /// The render origin is infinite or NaN.
    #[error("the origin must be finite")]
    Origin,
}

impl View {
    /// Every tier, no limit on range, and exact terrain and occluders.
    pub fn new(view: Mat4, projection: Mat4) -> Self {
        Self {
            view,
            projection,
            tier: Tier::default(),
            range: f32::INFINITY,
            height_error: 0.0,
            height_error_per_metre: 0.0,
            occluder_error: 0.0,
        }
    }

    /// Whether nearer things have greater depth, as read from the projection.
    pub fn has_reversed_z(&self) -> bool {
        if self.is_orthographic() {
            self.projection.z_axis.z > 0.0
        } else {
            self.projection.w_axis.z > 0.0
        }
    }

    pub(crate) fn is_orthographic(&self) -> bool {
        self.projection.row(3).xyz() == glam::Vec3::ZERO
    }

    fn check(&self) -> Result<(), ViewError> {
        let metres = "finite and 0 or more";
        for (field, value, most, allowed) in [
            ("range", self.range, f32::INFINITY, "0 or more"),
            ("height_error", self.height_error, f32::MAX, metres),
            (
                "height_error_per_metre",
                self.height_error_per_metre,
                0.5,
                "from 0 to 0.5",
            ),
            ("occluder_error", self.occluder_error, f32::MAX, metres),
        ] {
            if !(0.0..=most).contains(&value) {
                return Err(ViewError::OutOfRange {
                    field,
                    allowed,
                    value,
                });
            }
        }
        Ok(())
    }
}

/// A checked view, restated in metres from the eye so that `f32` is most exact near it.
#[derive(Clone, Debug)]
pub(crate) struct Frame {
    pub view: View,
    pub origin: DVec3,
    /// Metres from the origin.
    pub eye: DVec3,
    pub eye_to_clip: DMat4,
}

impl Frame {
    pub fn new(origin: DVec3, view: &View) -> Result<Self, ViewError> {
        view.check()?;
        if !origin.is_finite() {
            return Err(ViewError::Origin);
        }
        let invert = |matrix: Mat4, name| {
            let inverse = matrix.as_dmat4().try_inverse().filter(DMat4::is_finite);
            inverse.ok_or(ViewError::Matrix(name))
        };
        invert(view.projection, "projection")?;
        let eye = invert(view.view, "view")?.w_axis.xyz();
        let to_clip = view.projection.as_dmat4() * view.view.as_dmat4();
        Ok(Self {
            view: *view,
            origin,
            eye,
            eye_to_clip: to_clip * DMat4::from_translation(eye),
        })
    }

    /// The frustum's planes, with unit normals pointing in. A plane at infinity, and every plane
    /// below the frustum tier, is zero and culls nothing.
    pub fn planes(&self) -> [Vec4; 6] {
        if self.view.tier < Tier::Frustum {
            return [Vec4::ZERO; 6];
        }
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| self.eye_to_clip.row(row));
        // With standard Z, the rasteriser's rounding moves the far plane by metres.
        let w = w * f64::from(1.0 + 2.0 * ROUNDING);
        [w + x, w - x, w + y, w - y, z, w - z].map(|plane| {
            let unit = (plane / plane.xyz().length()).as_vec4();
            if unit.is_finite() { unit } else { Vec4::ZERO }
        })
    }

    pub fn near_corners(&self) -> [DVec3; 4] {
        let from_clip = self.eye_to_clip.inverse();
        let depth = f64::from(u8::from(self.view.has_reversed_z()));
        [(-1.0, -1.0), (1.0, -1.0), (-1.0, 1.0), (1.0, 1.0)].map(|(x, y)| {
            let corner = from_clip * DVec4::new(x, y, depth, 1.0);
            corner.xyz() / corner.w
        })
    }
}
