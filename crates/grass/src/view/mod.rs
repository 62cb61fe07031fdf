//! A view: the strips that one camera sees of a field.

pub(crate) mod buffers;
pub(crate) mod compaction;
mod groups;
mod stages;
pub(crate) mod stats;
pub(crate) mod uniform;
mod visibility;

use std::sync::Arc;

use buffers::{Buffers, Capacity};
use gpu_scan::Report;
use groups::Groups;
use stats::StatsReader;
pub use stats::{RingStats, Stats};
use uniform::{History, ViewUniform};
use visibility::Visibility;
use wgpu::{CommandEncoder, ComputePass, RenderPass};

use crate::answers::layout_of;
use crate::error::check;
use crate::{Camera, DrawError, Error, Field, Grass, Pipeline, Raster, ViewSettings, bins, gpu};

/// One camera's share of a [`Field`]: the main view, an eye, a split screen or a shadow cascade.
#[derive(Debug)]
pub struct View {
    grass: Grass,
    settings: ViewSettings,
    buffers: Buffers,
    visibility: Visibility,
    groups: Groups,
    stats: StatsReader,
    history: Option<History>,
    /// The settings of the last `prepare`, if it left something to draw.
    prepared: Option<ViewSettings>,
}

impl View {
    /// Allocates for the settings' budget. The visibility buffer follows the camera's size.
    pub fn new(field: &Field, settings: ViewSettings) -> Result<Self, Error> {
        settings.check()?;
        let field = &field.resources;
        let shared = &field.grass.0;
        let buffers = Buffers::new(shared, &settings, field.mesh_tiles())?;
        let visibility = Visibility::new(shared, None)?;
        Ok(Self {
            grass: field.grass.clone(),
            groups: Groups::new(field, &buffers, &visibility),
            stats: StatsReader::new(&shared.device),
            settings,
            buffers,
            visibility,
            history: None,
            prepared: None,
        })
    }

    /// How it draws.
    pub fn settings(&self) -> &ViewSettings {
        &self.settings
    }

    /// Takes effect at the next [`prepare`](Self::prepare), which allocates only if a size has changed.
    pub fn set_settings(&mut self, settings: ViewSettings) -> Result<(), Error> {
        settings.check()?;
        Buffers::check_budget(&self.grass.0.device, &settings)?;
        self.settings = settings;
        Ok(())
    }

    /// Records the culling, trimming, growing and compute rasterising for `camera`. Call it once a
    /// submission. After an error the view draws nothing until a call succeeds.
    pub fn prepare(
        &mut self,
        encoder: &mut CommandEncoder,
        field: &Field,
        camera: &Camera,
    ) -> Result<(), Error> {
        self.prepare_with(encoder, field, camera, |encoder, stages| {
            let mut pass = gpu::compute_pass(encoder, "grass");
            stages.iter().for_each(|(_, record)| record(&mut pass));
        })
    }

    /// As [`prepare`](Self::prepare), for profilers: `stage` gets each stage's name, begins a compute
    /// pass with its own timestamps, and calls the function that records into it.
    pub fn prepare_in_stages(
        &mut self,
        encoder: &mut CommandEncoder,
        field: &Field,
        camera: &Camera,
        mut stage: impl FnMut(&'static str, &mut CommandEncoder, &dyn Fn(&mut ComputePass)),
    ) -> Result<(), Error> {
        self.prepare_with(encoder, field, camera, |encoder, stages| {
            stages
                .iter()
                .for_each(|&(name, record)| stage(name, encoder, record));
        })
    }

    /// Call this when the camera jumps, so that the next frame's motion vectors do not span the jump.
    pub fn cut(&mut self) {
        self.history = None;
    }

    fn prepare_with(
        &mut self,
        encoder: &mut CommandEncoder,
        field: &Field,
        camera: &Camera,
        run: impl FnOnce(&mut CommandEncoder, &[stages::Stage]),
    ) -> Result<(), Error> {
        self.prepared = None;
        let prepared = field.prepared.as_ref().ok_or(Error::FieldNotPrepared)?;
        self.check(field, camera)?;
        if camera.size.min_element() == 0 {
            return Ok(());
        }
        let range = self.settings.quality.range;
        let (tile_count, tiles_considered) = match field.resources.mesh_tiles() {
            0 => uniform::ring_tiles(range),
            triangles => (triangles, triangles),
        };
        let (uniform, history) = ViewUniform::new(
            &self.settings,
            camera,
            prepared.origin,
            tile_count,
            self.history,
        )?;
        self.allocate(field, camera)?;
        self.grass
            .0
            .queue
            .write_buffer(&self.buffers.uniform, 0, &gpu::encode(&uniform));
        self.record(encoder, prepared, camera, tile_count, run);
        if self.settings.stats {
            let known = Stats {
                draw_calls: (bins::COUNT - bins::FIRST_HARDWARE + self.composited().len()) as u32,
                gpu_bytes: self.gpu_bytes() + field.gpu_bytes(),
                range,
                tiles_considered,
                ..Stats::default()
            };
            self.stats.request(encoder, &self.buffers.counts, known);
        }
        self.history = Some(history);
        self.prepared = Some(self.settings);
        Ok(())
    }

    fn check(&self, field: &Field, camera: &Camera) -> Result<(), Error> {
        let shared = &self.grass.0;
        if !Arc::ptr_eq(shared, &field.resources.grass.0) {
            return Err(Error::ForeignField);
        }
        if camera.occlusion.is_some() && layout_of(&shared.answers.occlusion).is_none() {
            return Err(Error::UnansweredOcclusion);
        }
        let longest = shared.device.limits().max_texture_dimension_2d as f32;
        check("size", camera.size.max_element() as f32, 0.0..=longest)
    }

    /// Does nothing in a steady frame.
    fn allocate(&mut self, field: &Field, camera: &Camera) -> Result<(), Error> {
        let (shared, field) = (&self.grass.0, &field.resources);
        let shape = Visibility::shape_for(&self.settings, camera.size);
        let resized = shape != self.visibility.shape;
        let regrown = Capacity::new(&self.settings, field.mesh_tiles()) != self.buffers.capacity;
        let visibility = resized
            .then(|| Visibility::new(shared, shape))
            .transpose()?;
        if regrown {
            self.buffers = Buffers::new(shared, &self.settings, field.mesh_tiles())?;
        }
        if let Some(visibility) = visibility {
            self.visibility = visibility;
        }
        if resized || regrown || !Arc::ptr_eq(&self.groups.field, &field.identity) {
            self.groups = Groups::new(field, &self.buffers, &self.visibility);
        }
        Ok(self
            .buffers
            .compaction
            .set_strategy(self.settings.compaction)?)
    }

    fn composited(&self) -> &[groups::BandGroups] {
        self.visibility.shape.map_or(&[], |_| &self.groups.bands)
    }

    /// Draws what was prepared, as often as you like. Drawn before the ground, it saves shading most of it.
    ///
    /// Replaces the pass's pipeline, index buffer and grass's bind group, which by default is 0.
    pub fn draw(&self, pass: &mut RenderPass, pipeline: &Pipeline) -> Result<(), DrawError> {
        let settings = self.prepared.as_ref().unwrap_or(&self.settings);
        if pipeline.motion_vectors && !settings.motion_vectors {
            return Err(DrawError::NoMotionVectors);
        }
        let composite = if settings.light_in_compute && settings.raster != Raster::Hardware {
            pipeline
                .composite_lit
                .as_ref()
                .ok_or(DrawError::AlreadyLit)?
        } else {
            let single = pipeline.composite_single.as_ref();
            single
                .filter(|_| settings.samples == 1)
                .unwrap_or(&pipeline.composite)
        };
        if self.prepared.is_some() {
            pass.set_pipeline(&pipeline.strips);
            self.draw_strips_at(pass, pipeline.group);
            let layers = if (settings.samples, pipeline.samples) == (4, 4) {
                2
            } else {
                1
            };
            pass.set_pipeline(composite);
            for band in self.composited() {
                pass.set_bind_group(pipeline.group, &band.draw, &[]);
                pass.draw(0..4, 0..layers);
            }
        }
        Ok(())
    }

    /// Draws the hardware rasteriser's strips with the pipeline that is set, which the host built
    /// from [`wgsl::vertex`](crate::wgsl::vertex). With [`Raster::Hardware`](crate::Raster), that is all of them.
    pub fn draw_strips(&self, pass: &mut RenderPass) {
        self.draw_strips_at(pass, 0);
    }

    fn draw_strips_at(&self, pass: &mut RenderPass, group: u32) {
        if self.prepared.is_none() {
            return;
        }
        pass.set_bind_group(group, self.draw_bind_group(), &[]);
        pass.set_index_buffer(self.grass.0.indices.slice(..), wgpu::IndexFormat::Uint16);
        // The last bins hold the nearest strips, which hide the rest early.
        for bin in (bins::FIRST_HARDWARE..bins::COUNT).rev() {
            pass.draw_indexed_indirect(&self.buffers.reports, Report::offset(bin));
        }
    }

    /// For [`wgsl::turf`](crate::wgsl::turf). Fetch it after each `prepare`.
    pub fn turf_bind_group(&self) -> &wgpu::BindGroup {
        &self.groups.turf
    }

    /// For [`wgsl::vertex`](crate::wgsl::vertex). Fetch it after each `prepare`.
    pub fn draw_bind_group(&self) -> &wgpu::BindGroup {
        &self.groups.bands[0].draw
    }

    /// The `GrassBlade` records. Only the listed ones are this frame's.
    pub fn blades(&self) -> &wgpu::Buffer {
        &self.buffers.blades
    }

    /// A [`gpu_scan::Report`] for each bin: three for the compute rasteriser, then five with the
    /// arguments of an indexed draw of [`Grass::indices`].
    pub fn indirect_arguments(&self) -> &wgpu::Buffer {
        &self.buffers.reports
    }

    /// The newest frame whose counts have come back, which they do as the device is polled or submitted to.
    pub fn stats(&self) -> Option<Stats> {
        self.stats.latest()
    }

    /// The GPU memory that it holds, without its field's.
    pub fn gpu_bytes(&self) -> u64 {
        self.buffers.bytes() + self.visibility.bytes()
    }
}
