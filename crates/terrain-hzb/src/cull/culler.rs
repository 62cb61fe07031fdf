use glam::{DVec3, Mat4, Vec3, Vec4};

use super::fences::Fences;
use super::horizon::Horizon;
use super::instance::Instance;
use super::view::{Frame, ROUNDING, SLACK_PER_METRE, View, ViewError};
use crate::heightfield::Heightfield;

/// One view's distance, frustum and horizon tests on the CPU. Until it is prepared it culls nothing.
#[derive(Clone, Debug, Default)]
pub struct Culler {
    frame: Option<Frame>,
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
        self.tests(anchor).pass(std::slice::from_ref(instance)) != 0
    }

    pub(super) fn tests(&self, anchor: DVec3) -> Tests<'_> {
        let Some(frame) = &self.frame else {
            return Tests {
                range: f32::INFINITY,
                ..Tests::default()
            };
        };
        let eye = (frame.origin - anchor + frame.eye).as_vec3();
        Tests {
            eye,
            slack: (eye.abs() + frame.eye.abs().as_vec3()).max_element() * ROUNDING,
            range: frame.view.range,
            planes: (frame.view.tier >= super::Tier::Frustum)
                .then(|| frame.planes().map(Plane::new)),
            horizon: self.horizon.as_ref(),
        }
    }
}

/// Each number in all four lanes.
#[derive(Clone, Copy)]
struct Plane {
    normal: [Vec4; 3],
    reach: [Vec4; 3],
    offset: Vec4,
}

impl Plane {
    fn new(plane: Vec4) -> Self {
        let normal = plane.truncate().to_array().map(Vec4::splat);
        Self {
            normal,
            reach: normal.map(Vec4::abs),
            offset: Vec4::splat(plane.w),
        }
    }
}

/// A culler's tests for instances that share an anchor.
#[derive(Default)]
pub(super) struct Tests<'a> {
    /// Metres from the anchor.
    eye: Vec3,
    /// What rounding may have moved the eye by.
    slack: f32,
    range: f32,
    planes: Option<[Plane; 6]>,
    horizon: Option<&'a Horizon>,
}

impl Tests<'_> {
    /// A bit for each of up to 32 instances that may be visible.
    #[inline]
    pub fn pass(&self, instances: &[Instance]) -> u32 {
        let (fours, rest) = instances.as_chunks::<4>();
        let mut visible = 0;
        for (index, four) in fours.iter().enumerate() {
            visible |= self.in_view(four) << (4 * index);
        }
        for (index, &one) in (4 * fours.len()..).zip(rest) {
            visible |= (self.in_view(&[one; 4]) & 1) << index;
        }
        let Some(horizon) = self.horizon else {
            return visible;
        };
        let mut untested = visible;
        while untested != 0 {
            let index = untested.trailing_zeros();
            untested &= untested - 1;
            let instance = &instances[index as usize];
            let center = instance.center - self.eye;
            let size = (center.abs() + instance.half_extent).element_sum() + instance.radius;
            let half =
                instance.half_extent + (instance.radius + self.slack + size * SLACK_PER_METRE);
            let hidden =
                instance.may_be_occluded() && size.is_finite() && horizon.hides(center, half);
            visible ^= u32::from(hidden) << index;
        }
        visible
    }

    /// The distance and frustum tests, an instance to a lane. NaN fails no comparison, so it is kept.
    #[inline]
    fn in_view(&self, four: &[Instance; 4]) -> u32 {
        let halves: [[f32; 4]; 8] = bytemuck::cast(*four);
        let columns = |half: usize| {
            let rows = [0, 2, 4, 6].map(|instance| halves[instance + half]);
            let Mat4 {
                x_axis,
                y_axis,
                z_axis,
                w_axis,
            } = Mat4::from_cols_array_2d(&rows).transpose();
            ([x_axis, y_axis, z_axis], w_axis)
        };
        let (([x, y, z], radius), (half, _)) = (columns(0), columns(1));
        let center = [x - self.eye.x, y - self.eye.y, z - self.eye.z];
        let away = center.map(Vec4::abs);
        let radius = radius + self.slack + (away[0] + away[1] + away[2]) * SLACK_PER_METRE;
        let dot = |a: [Vec4; 3], b: [Vec4; 3]| a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

        let gap = [0, 1, 2].map(|axis| (away[axis] - half[axis]).max(Vec4::ZERO));
        let range = radius + self.range;
        let mut culled = dot(gap, gap).cmpgt(range * range);
        for plane in self.planes.iter().flatten() {
            let inside = dot(plane.normal, center) + dot(plane.reach, half) + plane.offset;
            culled |= inside.cmplt(-radius);
        }
        (!culled).bitmask()
    }
}
