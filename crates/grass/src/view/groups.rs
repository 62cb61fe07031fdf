//! A view's bind groups, made again whenever something that they bind is replaced.

use std::sync::Arc;

use wgpu::BindGroup;

use super::buffers::Buffers;
use super::visibility::{Band, Visibility};
use crate::field::FieldResources;
use crate::layouts::{Layout, Resource, ViewResource};

#[derive(Debug)]
pub(super) struct BandGroups {
    /// One for each pass of the rasteriser.
    pub rasterise: Vec<BindGroup>,
    pub draw: BindGroup,
}

#[derive(Debug)]
pub(super) struct Groups {
    pub field: Arc<()>,
    pub cull: BindGroup,
    pub fit: BindGroup,
    pub trim: BindGroup,
    pub grow: BindGroup,
    pub tally: BindGroup,
    pub turf: BindGroup,
    pub bands: Vec<BandGroups>,
}

impl Groups {
    pub fn new(field: &FieldResources, buffers: &Buffers, visibility: &Visibility) -> Self {
        let shared = &field.grass.0;
        let bind_band = |layout: &Layout, band: &Band, pass: usize| {
            let find = |resource| match resource {
                ViewResource::Uniform => &buffers.uniform,
                ViewResource::Fit => &buffers.fit,
                ViewResource::Tiles => &buffers.tiles,
                ViewResource::TileEnds => &buffers.tile_ends,
                ViewResource::Blades => &buffers.blades,
                ViewResource::Motions => &buffers.motions,
                ViewResource::Choices => &buffers.choices,
                ViewResource::Lists => &buffers.lists,
                ViewResource::Reports => &buffers.reports,
                ViewResource::Counts => &buffers.counts,
                ViewResource::TouchedRows => &visibility.touched_rows,
                ViewResource::Band => &band.rows,
                ViewResource::Visibility => &band.samples,
                ViewResource::IsSecondPass => &visibility.pass_numbers[pass],
            };
            layout.bind(&shared.device, |resource| match resource {
                Resource::Field(resource) => field.find(resource, 0),
                Resource::View(resource) => find(resource).as_entire_binding(),
            })
        };
        let layouts = &shared.layouts;
        let passes = if crate::kernels::has_wide_atomics(&shared.device) {
            1
        } else {
            2
        };
        let band_groups = |band| BandGroups {
            rasterise: (0..passes)
                .map(|pass| bind_band(&layouts.rasterise, band, pass))
                .collect(),
            draw: bind_band(&layouts.draw, band, 0),
        };
        let bind = |layout| bind_band(layout, &visibility.bands[0], 0);
        Self {
            field: field.identity.clone(),
            cull: bind(&layouts.cull),
            fit: bind(&layouts.fit),
            trim: bind(&layouts.trim),
            grow: bind(&layouts.grow),
            tally: bind(&layouts.tally),
            turf: bind(&layouts.turf),
            bands: visibility.bands.iter().map(band_groups).collect(),
        }
    }
}
