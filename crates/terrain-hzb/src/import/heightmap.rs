use std::ops::RangeInclusive;
use std::{array, fmt};

use glam::{DVec2, DVec3, UVec2};
use rayon::prelude::*;

use super::ImportError;
use crate::{Heightfield, Placement};

/// The samples in one parallel job: a megabyte, which stays in cache.
pub(super) const BAND: usize = 1 << 18;
/// Programs write about -3.4e38 for no-data, and often round it or do not declare it.
const NO_DATA_MAGNITUDE: f32 = 1e30;
/// The root-mean-square gradient of hilly country, to which a map of unknown scale is fitted.
const TYPICAL_SLOPE: f64 = 0.3;
/// The most that such a map may rise, as a share of its longer side.
const MAX_RELIEF: f64 = 0.2;
/// Metres along its longer side. Any less, and mountains become mounds beside a tree.
const MIN_EXTENT: f64 = 1024.0;

/// What a reader found.
#[derive(Default)]
pub(super) struct Decoded {
    pub size: UVec2,
    pub samples: Vec<f32>,
    pub no_data: Option<f32>,
    pub cell_size: Option<DVec2>,
    pub units: Units,
    /// Whether the samples came out of a packed colour encoding.
    pub unpacked: bool,
}

#[derive(Clone, Copy, Default)]
pub(super) enum Units {
    /// Grey levels.
    #[default]
    Arbitrary,
    /// Signed or floating-point numbers with no stated unit: metres, unless they are normalised.
    Unstated,
    MetresPerUnit(f32),
}

impl Decoded {
    /// Refuses a size that no heightfield can have.
    pub fn checked_size(width: u64, height: u64) -> Result<UVec2, ImportError> {
        let sides = 2..=u64::from(Heightfield::MAX_SIDE);
        if !(sides.contains(&width) && sides.contains(&height)) {
            return Err(ImportError::Size { width, height });
        }
        Ok(UVec2::new(width as u32, height as u32))
    }

    /// A grid of zeros, whose pages the system provides only as they are written.
    pub fn zeroed(size: UVec2) -> Result<Self, ImportError> {
        let samples = bytemuck::allocation::try_zeroed_vec(size.element_product() as usize);
        Ok(Self {
            size,
            samples: samples.map_err(|()| ImportError::OutOfMemory(size))?,
            ..Self::default()
        })
    }
}

/// Overrides for what a file says or leaves unsaid.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Scale {
    /// Metres between columns and between rows.
    pub cell_size: Option<DVec2>,
    /// Metres per stored unit.
    pub height_scale: Option<f32>,
}

/// The values in a heightmap file, and what it says of their spacing and units.
#[derive(Clone)]
pub struct Heightmap {
    size: UVec2,
    samples: Vec<f32>,
    range: RangeInclusive<f32>,
    holes: usize,
    stated: Scale,
}

impl Heightmap {
    pub(super) fn new(mut decoded: Decoded) -> Result<Self, ImportError> {
        let no_data = decoded.no_data.unwrap_or(f32::NAN);
        let bands = decoded.samples.par_chunks_mut(BAND);
        let summaries = bands.map(|band| mark_holes(band, no_data));
        let (min, max, holes) = summaries
            .reduce_with(|a, b| (a.0.min(b.0), a.1.max(b.1), a.2 + b.2))
            .filter(|(min, max, _)| min <= max)
            .ok_or(ImportError::NoHeights)?;
        let height_scale = match decoded.units {
            Units::Arbitrary => None,
            // Resampling takes a normalised map a little past 1.
            Units::Unstated => (min < -1.5 || max > 1.5).then_some(1.0),
            Units::MetresPerUnit(metres) => Some(metres),
        };
        let usable = |size: &DVec2| size.is_finite() && size.min_element() > 0.0;
        Ok(Self {
            size: decoded.size,
            samples: decoded.samples,
            range: min..=max,
            holes,
            stated: Scale {
                cell_size: decoded.cell_size.filter(usable),
                height_scale,
            },
        })
    }

    /// The number of columns and rows.
    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// The stored values, row by row in the file's order, with NaN for holes.
    pub fn samples(&self) -> &[f32] {
        &self.samples
    }

    /// The lowest and highest stored value.
    pub fn range(&self) -> RangeInclusive<f32> {
        self.range.clone()
    }

    /// How many samples are no-data.
    pub fn holes(&self) -> usize {
        self.holes
    }

    /// The spacing and units that the file or its format gives.
    pub fn stated_scale(&self) -> Scale {
        self.stated
    }

    /// The heightfield in metres, centred on the origin, with row 0 towards -Z.
    ///
    /// `overrides` come first, then what the file states. What is still unknown is chosen to give
    /// the slopes of hilly country, and so differs from map to map: give tiles of one world a scale.
    pub fn into_heightfield(mut self, overrides: Scale) -> Result<Heightfield, ImportError> {
        let cell_size = overrides.cell_size.or(self.stated.cell_size);
        let cell_size = cell_size.unwrap_or_else(|| DVec2::splat(self.chosen_cell_size()));
        let height_scale = match overrides.height_scale.or(self.stated.height_scale) {
            Some(scale) if !scale.is_finite() => return Err(ImportError::HeightScale(scale)),
            Some(scale) => scale,
            None => {
                (self.units_per_cell()).map_or(1.0, |units| cell_size.min_element() / units) as f32
            }
        };
        if height_scale != 1.0 {
            let bands = self.samples.par_chunks_mut(BAND);
            bands.for_each(|band| band.iter_mut().for_each(|sample| *sample *= height_scale));
        }
        let placement = Placement::centred(DVec3::ZERO, self.size, cell_size);
        Ok(Heightfield::new(self.size, self.samples, placement)?)
    }

    /// From the stated units alone, so that an overridden height scale exaggerates the relief.
    fn chosen_cell_size(&self) -> f64 {
        let metres = match self.stated.height_scale.zip(self.units_per_cell()) {
            Some((metres_per_unit, units)) => f64::from(metres_per_unit) * units,
            None => MIN_EXTENT / f64::from(self.size.max_element() - 1),
        };
        metres.max(1.0)
    }

    /// The width of a cell, in stored units, at which the map looks hilly. `None` if it is flat.
    fn units_per_cell(&self) -> Option<f64> {
        let width = self.size.x as usize;
        let stride = (self.size.y as usize).div_ceil(256);
        let (mut sum, mut count) = (0.0, 0_u32);
        for pair in self.samples.windows(2 * width).step_by(stride * width) {
            for column in 0..width - 1 {
                let rise = |to: usize| f64::from(pair[column + to] - pair[column]);
                let squared_gradient = rise(1).powi(2) + rise(width).powi(2);
                if !squared_gradient.is_nan() {
                    sum += squared_gradient;
                    count += 1;
                }
            }
        }
        let by_slope = (sum / f64::from(count.max(1))).sqrt() / TYPICAL_SLOPE;
        let relief = f64::from(self.range.end() - self.range.start());
        let by_relief = relief / (MAX_RELIEF * f64::from(self.size.max_element() - 1));
        Some(by_slope.max(by_relief)).filter(|&units| units > 1e-20)
    }
}

impl fmt::Debug for Heightmap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Heightmap")
            .field("size", &self.size)
            .field("range", &self.range)
            .field("holes", &self.holes)
            .field("stated", &self.stated)
            .finish_non_exhaustive()
    }
}

/// Turns no-data into NaN, and returns the lowest value, the highest and the number of holes.
fn mark_holes(band: &mut [f32], no_data: f32) -> (f32, f32, usize) {
    // Separate lanes and plain comparisons, because a single `f32::min` is not vectorised.
    const LANES: usize = 8;
    let (mut min, mut max) = ([f32::MAX; LANES], [f32::MIN; LANES]);
    let mut holes = 0_u32;
    for sample in band.iter_mut() {
        let ground = (sample.abs() < NO_DATA_MAGNITUDE) & (*sample != no_data);
        holes += u32::from(!ground);
        *sample = if ground { *sample } else { f32::NAN };
    }
    let (groups, rest) = band.as_chunks::<LANES>();
    for group in groups {
        min = array::from_fn(|i| if group[i] < min[i] { group[i] } else { min[i] });
        max = array::from_fn(|i| if group[i] > max[i] { group[i] } else { max[i] });
    }
    let min = min.iter().chain(rest).copied().fold(f32::MAX, f32::min);
    let max = max.iter().chain(rest).copied().fold(f32::MIN, f32::max);
    (min, max, holes as usize)
}
