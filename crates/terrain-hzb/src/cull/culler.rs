use glam::{DVec3, Vec4};

use super::batch::Tests;
use super::fences::Fences;
use super::horizon::Horizon;
use super::instance::Instance;
use super::view::{Frame, ROUNDING, View, ViewError};
use crate::heightfield::Heightfield;

/// One view's distance, frustum and horizon tests on the CPU. Until it is prepared it culls nothing.
#[derive(Clone, Debug, Default)]
pub struct Culler {
    frame: Option<Frame>,
    planes: [Vec4; 6],
    horizon: Option<Horizon>,
}

impl Culler {
    /// Once a frame: takes the camera and, from [`Tier::Horizon`](crate::Tier) up, builds the horizon
    /// of `terrain`.
    pub fn prepare(
        &mut self,
        origin: DVec3,
        view: &View,
        terrain: Option<&Heightfield>,
    ) -> Result<(), ViewError> {
        let frame = Frame::new(origin, view)?;
        self.planes = frame.planes();
        self.horizon = terrain.and_then(|field| {
            let fences = Fences::new(&frame, field, field.vertices())?;
            Some(Horizon::new(field, fences, self.horizon.take()))
        });
        self.frame = Some(frame);
        Ok(())
    }

    /// Whether the last [`prepare`](Self::prepare) built a horizon. An orthographic view gets none,
    /// nor does an eye off the map, underground, or with its near plane in the ground.
    pub fn has_horizon(&self) -> bool {
        self.horizon.is_some()
    }

    /// Whether one instance, in metres from `anchor`, may be visible. It ignores the hold.
    pub fn may_see(&self, instance: &Instance, anchor: DVec3) -> bool {
        self.tests(anchor).judge_one(instance)
    }

    pub(super) fn tests(&self, anchor: DVec3) -> Tests<'_> {
        let (origin, from_origin, range) = match &self.frame {
            Some(frame) => (frame.origin, frame.eye, frame.view.range),
            None => (anchor, DVec3::ZERO, f32::INFINITY),
        };
        let eye = (origin - anchor + from_origin).as_vec3();
        Tests {
            level: fearless_simd::Level::new(),
            eye,
            slack: (eye.abs() + from_origin.abs().as_vec3()).max_element() * ROUNDING,
            range,
            planes: self.planes,
            horizon: self.horizon.as_ref(),
        }
    }
}
