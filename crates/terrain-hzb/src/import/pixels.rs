//! From an image's pixels to stored values.

use std::str::FromStr;

use super::ImportError;
use super::heightmap::{Decoded, Units};

/// Grey rendered in floating point differs a little between channels. Integers never do by so little.
const GREY_TOLERANCE: f32 = 1.0 / 1024.0;

/// How the colours of an image hold heights.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    /// `terrain-rgb`, from Mapbox: metres are `(65536 R + 256 G + B) / 10 - 10000`.
    TerrainRgb,
    /// `terrarium`, from Mapzen: metres are `256 R + G + B / 256 - 32768`.
    Terrarium,
    /// `red`: the first channel is the height, and the others are ignored, alpha too.
    Red,
}

impl Encoding {
    pub(super) fn is_packed(self) -> bool {
        self != Self::Red
    }
}

impl FromStr for Encoding {
    type Err = ImportError;

    fn from_str(name: &str) -> Result<Self, ImportError> {
        match name.to_ascii_lowercase().as_str() {
            "terrain-rgb" => Ok(Self::TerrainRgb),
            "terrarium" => Ok(Self::Terrarium),
            "red" => Ok(Self::Red),
            _ => Err(ImportError::UnknownEncoding(name.to_owned())),
        }
    }
}

/// The layout of interleaved pixels, and what to make of them.
#[derive(Clone, Copy)]
pub(super) struct Pixels {
    pub channels: usize,
    /// Whether the last channel is alpha, where zero marks a hole.
    pub alpha: bool,
    pub eight_bit: bool,
    pub encoding: Option<Encoding>,
}

impl Pixels {
    /// An empty grid for these pixels, with `units` unless the encoding has its own.
    pub fn grid(self, size: glam::UVec2, units: Units) -> Result<Decoded, ImportError> {
        let unpacked = self.encoding.is_some_and(Encoding::is_packed);
        if unpacked && !(self.eight_bit && self.channels >= 3) {
            return Err(ImportError::NotRgb8);
        }
        Ok(Decoded {
            units: if unpacked {
                Units::MetresPerUnit(1.0)
            } else {
                units
            },
            unpacked,
            ..Decoded::zeroed(size)?
        })
    }

    /// Fills `heights` from as many pixels, whose channels `value` reads.
    pub fn convert<T: Copy>(
        self,
        pixels: &[T],
        value: impl Fn(T) -> f32,
        heights: &mut [f32],
    ) -> Result<(), ImportError> {
        if self.channels == 1 {
            (heights.iter_mut().zip(pixels)).for_each(|(height, &grey)| *height = value(grey));
            return Ok(());
        }
        let alpha = self.alpha && self.encoding != Some(Encoding::Red);
        let colours = self.channels - usize::from(self.alpha);
        for (height, pixel) in heights.iter_mut().zip(pixels.chunks_exact(self.channels)) {
            let channel = |index: usize| value(pixel[index]);
            let differs = |index| (channel(index) - channel(0)).abs() > GREY_TOLERANCE;
            // Both packed sums stay below 2^24, so they are exact.
            *height = match self.encoding {
                _ if alpha && channel(colours) == 0.0 => f32::NAN,
                Some(Encoding::TerrainRgb) => {
                    (channel(0) * 65536.0 + channel(1) * 256.0 + channel(2) - 100_000.0) / 10.0
                }
                Some(Encoding::Terrarium) => {
                    channel(0) * 256.0 + channel(1) + channel(2) / 256.0 - 32768.0
                }
                None if (1..colours).any(differs) => return Err(ImportError::AmbiguousColor),
                None | Some(Encoding::Red) => channel(0),
            };
        }
        Ok(())
    }
}
