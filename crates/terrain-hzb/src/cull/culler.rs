use glam::{DVec3, Vec3, Vec4};

use super::fences::Fences;
use super::horizon::Horizon;
use super::instance::Instance;
use super::lanes::Lanes;
use super::view::{Frame, ROUNDING, View, ViewError};
use crate::heightfield::Heightfield;

/// Instances are tested this many at a time, so that the horizon gets its lanes full.
pub(super) const BATCH: usize = 256;

/// One view's distance, frustum and horizon tests on the CPU. Until it is prepared it culls nothing.
#[derive(Clone, Debug, Default)]
pub struct Culler {
    frame: Option<Frame>,
    planes: Vec<Plane>,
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
        let planes = frame
            .planes()
            .into_iter()
            .filter(|&plane| plane != Vec4::ZERO);
        self.planes.clear();
        self.planes.extend(planes.map(Plane::new));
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
        let tests = self.tests(anchor);
        tests.in_view([instance; 4]) & !tests.occluded([instance; 4]) != 0
    }

    pub(super) fn tests(&self, anchor: DVec3) -> Tests<'_> {
        let (eye, range) = self
            .frame
            .as_ref()
            .map_or((Vec3::ZERO, f32::INFINITY), |frame| {
                (
                    (frame.origin - anchor + frame.eye).as_vec3(),
                    frame.view.range,
                )
            });
        let from_origin = self
            .frame
            .as_ref()
            .map_or(Vec3::ZERO, |frame| frame.eye.as_vec3());
        Tests {
            eye,
            slack: (eye.abs() + from_origin.abs()).max_element() * ROUNDING,
            range,
            planes: &self.planes,
            horizon: self.horizon.as_ref(),
        }
    }
}

/// Each number in all four lanes.
#[derive(Clone, Copy, Debug)]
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
pub(super) struct Tests<'a> {
    /// Metres from the anchor.
    eye: Vec3,
    slack: f32,
    range: f32,
    planes: &'a [Plane],
    horizon: Option<&'a Horizon>,
}

impl Tests<'_> {
    /// A bit for each of up to [`BATCH`] instances that may be visible.
    pub fn pass(&self, instances: &[Instance]) -> [u32; BATCH / 32] {
        let mut words = [0; BATCH / 32];
        for (word, instances) in words.iter_mut().zip(instances.chunks(32)) {
            let (fours, rest) = instances.as_chunks::<4>();
            for (index, four) in fours.iter().enumerate() {
                *word |= self.in_view(four.each_ref()) << (4 * index);
            }
            for (index, one) in (4 * fours.len()..).zip(rest) {
                *word |= (self.in_view([one; 4]) & 1) << index;
            }
        }
        if self.horizon.is_some() {
            self.clear_occluded(&mut words, instances);
        }
        words
    }

    fn clear_occluded(&self, words: &mut [u32; BATCH / 32], instances: &[Instance]) {
        // Spare lanes test instance 0 again, which does no harm.
        let (mut survivors, mut count) = ([0u8; BATCH], 0);
        for (index, mut word) in words.iter().copied().enumerate() {
            while word != 0 {
                survivors[count] = index as u8 * 32 + word.trailing_zeros() as u8;
                count += 1;
                word &= word - 1;
            }
        }
        for &four in &survivors.as_chunks::<4>().0[..count.div_ceil(4)] {
            let hidden = self.occluded(four.map(|index| &instances[usize::from(index)]));
            for (lane, index) in four.into_iter().enumerate() {
                words[usize::from(index / 32)] &= !((hidden >> lane & 1) << (index % 32));
            }
        }
    }

    /// The distance and frustum tests. NaN fails no comparison, so it is kept.
    #[inline(always)]
    fn in_view(&self, four: [&Instance; 4]) -> u32 {
        let Lanes {
            center,
            half,
            radius,
        } = Lanes::new(four, self.eye, self.slack);
        let dot = |a: [Vec4; 3], b: [Vec4; 3]| a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
        let gap = [0, 1, 2].map(|axis| (center[axis].abs() - half[axis]).max(Vec4::ZERO));
        let range = radius + self.range;
        let inside =
            |plane: &Plane| dot(plane.normal, center) + dot(plane.reach, half) + plane.offset;
        let least_inside = self.planes.iter().map(inside).fold(Vec4::MAX, Vec4::min);
        (!(dot(gap, gap).cmpgt(range * range) | least_inside.cmplt(-radius))).bitmask()
    }

    #[inline(always)]
    fn occluded(&self, four: [&Instance; 4]) -> u32 {
        let Some(horizon) = self.horizon else {
            return 0;
        };
        let allowed = (0..4).map(|lane| u32::from(four[lane].may_be_occluded()) << lane);
        horizon.hides(&Lanes::new(four, self.eye, self.slack)) & allowed.sum::<u32>()
    }
}
