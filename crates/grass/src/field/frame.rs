//! What the host tells a field each frame.

use glam::{DVec3, Vec3};

use crate::Error;
use crate::error::{check, check_each, check_position};

/// The most tramplers in one frame. On a mesh, also the most stretches of trail that are remembered.
pub const MAX_TRAMPLERS: usize = 1024;

/// The state of the world for one frame.
#[derive(Clone, Copy, Debug, Default)]
pub struct Frame<'a> {
    /// Seconds since any moment.
    pub time: f64,
    /// The world position that cameras and answers count from. It may move at any frame.
    pub origin: DVec3,
    /// For the built-in lighting, and `grass_light` in hooks and turf.
    pub lighting: Lighting,
    /// What presses the grass down, up to [`MAX_TRAMPLERS`].
    pub tramplers: &'a [Trampler],
    /// The world position round which trails are kept. By default, the first trampler's.
    pub focus: Option<DVec3>,
    /// The ground answer's bind group, if it has a layout.
    pub ground: Option<&'a wgpu::BindGroup>,
    /// The wind answer's bind group, if it has a layout.
    pub wind: Option<&'a wgpu::BindGroup>,
}

/// One sun and a sky. Each colour is the linear radiance of a white surface that faces that light.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
pub struct Lighting {
    /// Towards the sun, of any length but zero.
    pub sun_direction: Vec3,
    /// Of the sun.
    pub sun_colour: Vec3,
    /// From above.
    pub sky_colour: Vec3,
    /// From below.
    pub bounce_colour: Vec3,
}

impl Default for Lighting {
    /// An afternoon that needs no tone mapping.
    fn default() -> Self {
        Self {
            sun_direction: Vec3::new(-0.6, 0.55, -0.45),
            sun_colour: Vec3::new(2.0, 1.8, 1.42),
            sky_colour: Vec3::new(0.42, 0.55, 0.72),
            bounce_colour: Vec3::new(0.2, 0.24, 0.1),
        }
    }
}

/// A capsule that presses grass down along the whole of its path since the last frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Trampler {
    /// One end of its axis, in the world.
    pub position: DVec3,
    /// From there to the other end. Zero for a sphere.
    pub axis: Vec3,
    /// In metres.
    pub radius: f32,
    /// How far it has moved since the last frame. Zero after a teleport.
    pub motion: Vec3,
}

impl Trampler {
    /// A sphere that was at `before` in the last frame and is at `now` in this one.
    pub fn sphere(before: DVec3, now: DVec3, radius: f32) -> Self {
        Self {
            position: now,
            axis: Vec3::ZERO,
            radius,
            motion: (now - before).as_vec3(),
        }
    }

    fn check(&self) -> Result<(), Error> {
        check_position("position", self.position)?;
        check_each("axis", self.axis, -1e3..=1e3)?;
        check("radius", self.radius, 0.0..=1e3)?;
        check_each("motion", self.motion, -1e6..=1e6)
    }
}

impl Frame<'_> {
    pub(super) fn check(&self) -> Result<(), Error> {
        let light = &self.lighting;
        check("time", self.time as f32, -1e12..=1e12)?;
        check_position("origin", self.origin)?;
        check_position("focus", self.focus.unwrap_or_default())?;
        check(
            "lighting.sun_direction.length()",
            light.sun_direction.length(),
            1e-6..=1e15,
        )?;
        check_each("lighting.sun_colour", light.sun_colour, 0.0..=1e9)?;
        check_each("lighting.sky_colour", light.sky_colour, 0.0..=1e9)?;
        check_each("lighting.bounce_colour", light.bounce_colour, 0.0..=1e9)?;
        check(
            "tramplers.len()",
            self.tramplers.len() as f32,
            0.0..=MAX_TRAMPLERS as f32,
        )?;
        for (index, trampler) in self.tramplers.iter().enumerate() {
            trampler
                .check()
                .map_err(|error| error.within(format_args!("tramplers[{index}]")))?;
        }
        Ok(())
    }
}
