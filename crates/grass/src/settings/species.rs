use glam::Vec3;

use crate::Error;
use crate::error::{check, check_each};

/// One kind of plant.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
pub struct Species {
    /// Its share of the plants, relative to the other species'. With 0 it grows only where painted.
    pub weight: f32,
    /// From 0, evenly mixed in, to 1, only in drifts.
    pub patchiness: f32,
    /// The shortest and the longest, in metres from 0.005 to 8.
    pub height: [f32; 2],
    /// Of a blade, a quad or a stem, in metres from 0.0005 to 1.
    pub width: f32,
    /// The usual tilt at the root, in radians up to 1.2.
    pub lean: f32,
    /// The usual further bend by the tip, in radians up to 2.
    pub curl: f32,
    /// From 0, which streams in the wind, to 1, which never moves.
    pub stiffness: f32,
    /// Its form.
    pub shape: Shape,
    /// Its colours where the field is green.
    pub lush: Palette,
    /// Its colours where the field has dried.
    pub dry: Palette,
}

/// The form of a plant. Each is made of a few curved strips.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum Shape {
    /// One pointed blade.
    Blade,
    /// Three tapered quads crossed at 60 degrees, square to the ground and leaning a little to the camera.
    Tuft,
    /// A stem with petals that open to the sky.
    Flower(Head),
    /// A stem with ears or a plume that carry on from it and hang.
    SeedHead(Head),
}

/// The petals or ears on a stem.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
pub struct Head {
    /// How many, from 1 to 12.
    pub count: u32,
    /// Of each, in metres from 0.002 to 1.
    pub length: f32,
    /// Of each, in metres from 0.0005 to 1.
    pub width: f32,
    /// Their angle from the stem, in radians up to 2.
    pub spread: f32,
    /// From the heart to the tips.
    pub colours: Palette,
}

/// Linear albedo at the two ends of a strip, each channel from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
pub struct Palette {
    /// Where it grows from.
    pub root: Vec3,
    /// Where it ends.
    pub tip: Vec3,
}

impl Palette {
    /// From red, green and blue.
    pub const fn new(root: [f32; 3], tip: [f32; 3]) -> Self {
        Self {
            root: Vec3::from_array(root),
            tip: Vec3::from_array(tip),
        }
    }

    fn check(&self, name: &str) -> Result<(), Error> {
        check_each("root", self.root, 0.0..=1.0)
            .and(check_each("tip", self.tip, 0.0..=1.0))
            .map_err(|error| error.within(name))
    }
}

impl Default for Head {
    /// A daisy's.
    fn default() -> Self {
        Self {
            count: 7,
            length: 0.022,
            width: 0.011,
            spread: 1.35,
            colours: Palette::new([0.85, 0.62, 0.12], [0.9, 0.9, 0.9]),
        }
    }
}

impl Default for Species {
    /// A tall meadow blade.
    fn default() -> Self {
        Self {
            weight: 1.0,
            patchiness: 0.0,
            height: [0.4, 0.9],
            width: 0.012,
            lean: 0.16,
            curl: 0.8,
            stiffness: 0.4,
            shape: Shape::Blade,
            lush: Palette::new([0.035, 0.11, 0.018], [0.17, 0.31, 0.045]),
            dry: Palette::new([0.11, 0.14, 0.03], [0.4, 0.39, 0.13]),
        }
    }
}

impl Species {
    pub(crate) fn head(&self) -> Option<&Head> {
        match &self.shape {
            Shape::Flower(head) | Shape::SeedHead(head) => Some(head),
            Shape::Blade | Shape::Tuft => None,
        }
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        check("weight", self.weight, 0.0..=1e6)?;
        check("patchiness", self.patchiness, 0.0..=1.0)?;
        check("height[0]", self.height[0], 0.005..=8.0)?;
        check("height[1]", self.height[1], self.height[0]..=8.0)?;
        check("width", self.width, 0.0005..=1.0)?;
        check("lean", self.lean, 0.0..=1.2)?;
        check("curl", self.curl, 0.0..=2.0)?;
        check("stiffness", self.stiffness, 0.0..=1.0)?;
        self.lush.check("lush")?;
        self.dry.check("dry")?;
        if let Some(head) = self.head() {
            check("shape.count", head.count as f32, 1.0..=12.0)?;
            check("shape.length", head.length, 0.002..=1.0)?;
            check("shape.width", head.width, 0.0005..=1.0)?;
            check("shape.spread", head.spread, 0.0..=2.0)?;
            head.colours.check("shape.colours")?;
        }
        Ok(())
    }
}
