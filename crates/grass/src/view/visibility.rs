//! The compute rasteriser's visibility buffer, in bands of rows that each fit one binding.

use glam::UVec2;
use wgpu::{Buffer, BufferUsages};

use super::buffers::{check_binding, largest_binding};
use crate::shared::Shared;
use crate::{Error, Raster, ViewSettings, gpu};

const SAMPLE_BYTES: u64 = 8;

#[derive(Debug)]
pub(super) struct Band {
    /// `GrassBand` in `visibility.wgsl`.
    pub rows: Buffer,
    pub height: u32,
    pub samples: Buffer,
}

#[derive(Debug)]
pub(super) struct Visibility {
    /// The size in pixels and the samples in each, or `None` with the hardware rasteriser alone.
    pub shape: Option<(UVec2, u32)>,
    /// With no shape, one band of one sample, so that the draw group has something to bind.
    pub bands: Vec<Band>,
    /// For the passes without 64-bit atomics: 0, then 1.
    pub pass_numbers: [Buffer; 2],
    /// The rows with any grass, as `rasterise.wgsl` counts them.
    pub touched_rows: Buffer,
}

impl Visibility {
    pub fn shape_for(settings: &ViewSettings, size: UVec2) -> Option<(UVec2, u32)> {
        (settings.raster != Raster::Hardware).then_some((size, settings.samples))
    }

    pub fn new(shared: &Shared, shape: Option<(UVec2, u32)>) -> Result<Self, Error> {
        let Shared { device, queue, .. } = shared;
        let (size, samples) = shape.unwrap_or((UVec2::ONE, 1));
        let row_bytes = u64::from(size.x * samples) * SAMPLE_BYTES;
        check_binding(device, "size", row_bytes)?;
        let rows_each = (largest_binding(device).1 / row_bytes).min(size.y.into()) as u32;
        let uniform = |words: [u32; 2]| {
            gpu::filled_buffer(device, queue, "grass band", &words, BufferUsages::UNIFORM)
        };
        let band = |first_row: u32| {
            let rows = rows_each.min(size.y - first_row);
            Band {
                rows: uniform([first_row, rows]),
                height: rows,
                samples: gpu::buffer(
                    device,
                    "grass visibility",
                    row_bytes * u64::from(rows),
                    BufferUsages::STORAGE,
                ),
            }
        };
        Ok(Self {
            shape,
            touched_rows: gpu::buffer(
                device,
                "grass rows",
                8,
                BufferUsages::STORAGE | BufferUsages::UNIFORM,
            ),
            bands: (0..size.y).step_by(rows_each as usize).map(band).collect(),
            pass_numbers: [0, 1].map(|number| uniform([number, 0])),
        })
    }

    pub fn bytes(&self) -> u64 {
        self.bands.iter().map(|band| band.samples.size()).sum()
    }
}
