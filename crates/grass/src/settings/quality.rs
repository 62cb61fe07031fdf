use crate::error::check;
use crate::{Compaction, Error, bins};

/// How finely a view draws a field. The default is [`Tier::High`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
pub struct Quality {
    /// Metres at which the last blades have become turf, from 1 to 1,800.
    pub range: f32,
    /// The share of the field's plants that grow underfoot, from 0.02 to 1. They widen to make up for the rest.
    pub density: f32,
    /// The width in pixels below which blades are thinned and the survivors widened, from 0.001 to 16.
    /// A stand of wider or denser blades than a meadow's scales this and `curve_error` up, so that it
    /// costs about the same.
    pub thinnest: f32,
    /// Pixels by which straight segments may miss a near blade's curve, from 0.05 to 100. Thinned
    /// blades may miss by three times as much.
    pub curve_error: f32,
    /// From 1 to 12.
    pub max_segments: u32,
    /// Pixels are counted as if the viewport's height were clamped to this range, so that 4K costs
    /// no more blades than 1080p, and a shadow does not depend on the window.
    pub lines: [u32; 2],
    /// The most strips tried in a frame, from 64 to 4,000,000. Each takes 84 bytes, or 108 with
    /// motion vectors. A view that wants more thins the distance and reports it.
    pub budget: u32,
}

/// Ready-made [`Quality`] levels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum Tier {
    /// To 60 m, at a third of the density.
    Low,
    /// To 100 m, at two thirds of the density.
    Medium,
    /// To 150 m.
    #[default]
    High,
    /// To 600 m, with thinner blades and smoother curves.
    Ultra,
}

impl Tier {
    /// From cheapest to finest.
    pub const ALL: [Self; 4] = [Self::Low, Self::Medium, Self::High, Self::Ultra];

    /// In lower case.
    pub fn name(self) -> &'static str {
        ["low", "medium", "high", "ultra"][self as usize]
    }

    /// Its figures, to use or edit.
    pub fn quality(self) -> Quality {
        let (range, density, thinnest, curve_error, max_segments, max_lines, budget) = match self {
            Self::Low => (60.0, 0.35, 2.2, 1.2, 4, 720, 100_000),
            Self::Medium => (100.0, 0.65, 1.7, 0.7, 6, 1080, 280_000),
            Self::High => (150.0, 1.0, 1.25, 0.3, 12, 1080, 500_000),
            Self::Ultra => (600.0, 1.0, 0.9, 0.25, 12, 1440, 1_800_000),
        };
        Quality {
            range,
            density,
            thinnest,
            curve_error,
            max_segments,
            lines: [1, max_lines],
            budget,
        }
    }
}

impl Default for Quality {
    fn default() -> Self {
        Tier::default().quality()
    }
}

/// Which rasteriser draws the blades. The picture is the same.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum Raster {
    /// The hardware alone, which needs no visibility buffer.
    Hardware,
    /// Compute for blades narrower than this many pixels, up to 64, and the hardware for the rest.
    Split(f32),
    /// Compute for all but the few blades that are wider still, or cross the near plane.
    Compute,
}

impl Default for Raster {
    /// A blade this wide at its widest shows two or three pixels of its tip, where most of the
    /// hardware's 2 x 2 quads would lie partly off it.
    fn default() -> Self {
        Self::Split(8.0)
    }
}

impl Raster {
    const WIDEST: f32 = 64.0;

    pub(crate) fn compute_below(self) -> f32 {
        match self {
            Self::Hardware => 0.0,
            Self::Split(width) => width,
            Self::Compute => Self::WIDEST,
        }
    }
}

#[cfg(feature = "serde")]
#[derive(serde::Serialize, serde::Deserialize)]
#[serde(remote = "Compaction", rename_all = "snake_case")]
enum CompactionByName {
    Auto,
    Atomic,
    Blelloch,
}

/// How one view draws.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
pub struct ViewSettings {
    /// How finely.
    pub quality: Quality,
    /// How surviving strips are gathered into lists. The ordered strategies draw the rings from near to far.
    #[cfg_attr(feature = "serde", serde(with = "CompactionByName"))]
    pub compaction: Compaction,
    /// Which rasteriser.
    pub raster: Raster,
    /// 1 or 4 a pixel: match the target's. With 4, far blades keep more contrast, and the compute
    /// rasteriser takes 32 bytes a pixel and anti-aliases its blades even on a one-sample target.
    pub samples: u32,
    /// Whether the compute rasteriser also runs the built-in lighting, which pays on a GPU with
    /// few fragment units. Only `Shading::Lit` and `Shading::DepthOnly` can then draw the view.
    pub light_in_compute: bool,
    /// Whether to leave out the blades, and the lower parts of blades, that the grass in front hides.
    /// Turn it off if a hook makes near grass see-through. Grass on a mesh is never trimmed.
    pub trim_hidden: bool,
    /// Whether to keep each strip's movement since the last frame.
    pub motion_vectors: bool,
    /// Whether to count tiles and blades for [`View::stats`](crate::View::stats).
    pub stats: bool,
}

impl Default for ViewSettings {
    fn default() -> Self {
        Self {
            quality: Quality::default(),
            compaction: Compaction::default(),
            raster: Raster::default(),
            samples: 1,
            light_in_compute: false,
            trim_hidden: true,
            motion_vectors: false,
            stats: true,
        }
    }
}

impl ViewSettings {
    /// A cheap caster for a shadow cascade: a few wide blades of two segments, out to `range` metres.
    pub fn shadow(range: f32) -> Self {
        Self {
            quality: Quality {
                range,
                density: 0.08,
                thinnest: 2.0,
                curve_error: 12.0,
                max_segments: 2,
                lines: [1080; 2],
                budget: 120_000,
            },
            raster: Raster::Hardware,
            stats: false,
            ..Self::default()
        }
    }

    /// Names the first field that is out of its range.
    pub fn check(&self) -> Result<(), Error> {
        let quality = &self.quality;
        let most_segments = bins::MAX_SEGMENTS.into();
        check("quality.range", quality.range, 1.0..=1800.0)?;
        check("quality.density", quality.density, 0.02..=1.0)?;
        check("quality.thinnest", quality.thinnest, 0.001..=16.0)?;
        check("quality.curve_error", quality.curve_error, 0.05..=100.0)?;
        check(
            "quality.max_segments",
            quality.max_segments as f32,
            1.0..=most_segments,
        )?;
        let [fewest_lines, most_lines] = quality.lines.map(|lines| lines as f32);
        check("quality.lines[0]", fewest_lines, 1.0..=65_536.0)?;
        check("quality.lines[1]", most_lines, fewest_lines..=65_536.0)?;
        check("quality.budget", quality.budget as f32, 64.0..=4e6)?;
        check("raster", self.raster.compute_below(), 0.0..=Raster::WIDEST)?;
        match self.samples {
            1 | 4 => Ok(()),
            other => Err(Error::Samples(other)),
        }
    }
}
