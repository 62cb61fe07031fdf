use bytemuck::{Pod, Zeroable};
use glam::Vec3;

/// The bounds of something to cull: an axis-aligned box, grown by a radius.
///
/// On the GPU it is `struct { centre: vec3f, radius: f32, half_extent: vec3f, flags: u32 }`, where
/// bit 0 of `flags` opts out of occlusion and bits 8 to 15 are the hold.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Instance {
    /// Metres from the anchor given to `cull`.
    pub centre: Vec3,
    /// Zero for a box.
    pub radius: f32,
    /// Zero for a sphere.
    pub half_extent: Vec3,
    flags: u32,
}

pub(super) const NEVER_OCCLUDED: u32 = 1;
const HOLD_SHIFT: u32 = 8;
pub(super) const HOLD_MASK: u32 = 0xff << HOLD_SHIFT;

impl Instance {
    /// The box between two opposite corners.
    pub fn from_box(low: Vec3, high: Vec3) -> Self {
        let centre = low.midpoint(high);
        Self {
            centre,
            half_extent: (high - centre).abs().max((low - centre).abs()),
            ..Self::default()
        }
    }

    /// A sphere.
    pub fn from_sphere(centre: Vec3, radius: f32) -> Self {
        Self {
            centre,
            radius: radius.abs(),
            ..Self::default()
        }
    }

    /// Only distance and the frustum may cull it, as for a marker drawn through hills.
    pub fn never_occluded(mut self) -> Self {
        self.flags |= NEVER_OCCLUDED;
        self
    }

    /// Keeps it visible for `frames` more culls after it was last seen.
    pub fn with_hold(mut self, frames: u8) -> Self {
        self.flags = self.flags & !HOLD_MASK | u32::from(frames) << HOLD_SHIFT;
        self
    }

    #[inline]
    pub(super) fn hold(&self) -> u32 {
        (self.flags & HOLD_MASK) >> HOLD_SHIFT
    }
}
