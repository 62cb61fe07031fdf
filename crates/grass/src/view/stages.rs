//! One frame's compute work for a view, stage by stage.

use wgpu::{CommandEncoder, ComputePass};

use super::View;
use super::stats::Counts;
use crate::answers::layout_of;
use crate::field::Prepared;
use crate::{Camera, GROUND_GROUP, OCCLUSION_GROUP, WIND_GROUP};

/// The workgroup size of `cull_tiles.wgsl`, `trim_tiles.wgsl`, `grow_blades.wgsl` and `tally.wgsl`.
const THREADS: u32 = 64;
/// The strips of a full budget for each thread that grows, or rasterises, on a software adapter. Idle
/// threads are dear there, but lavapipe cuts short the loops of one that runs too long.
const SOFTWARE_TURNS: u32 = 8;
/// The same for growing off a mesh, where no blade loops over the stamps.
const SOFTWARE_GROUND_TURNS: u32 = 64;
/// That of `rasterise.wgsl`.
const RASTER_THREADS: u32 = 128;
/// Even a small budget may hold strips that take 32 threads each.
const LEAST_RASTER_THREADS: u32 = 1 << 14;
/// `GRASS_RUN_LANES` in `trim_tiles.wgsl`.
const TRIM_LANES: u32 = 4;
/// The side of a workgroup of `light_pixels.wgsl`.
const BLOCK: u32 = 16;
/// `RUN` in `tally.wgsl`.
const TALLY_RUN: u32 = 8;

/// A name, and what it records.
pub(super) type Stage<'a> = (&'static str, &'a dyn Fn(&mut ComputePass));

impl View {
    /// Hands the frame's stages to `run`.
    pub(super) fn record(
        &self,
        encoder: &mut CommandEncoder,
        field: &Prepared,
        camera: &Camera,
        tile_count: u32,
        run: impl FnOnce(&mut CommandEncoder, &[Stage]),
    ) {
        let tiles = |pass: &mut ComputePass| {
            self.cull_tiles(pass, field, camera, tile_count);
            self.clear_samples(pass);
            self.fit_tiles(pass);
            if self.settings.trim_hidden && !field.is_mesh {
                self.trim_tiles(pass, field, tile_count);
            }
        };
        let grow = |pass: &mut ComputePass| self.grow_blades(pass, field);
        let compact = |pass: &mut ComputePass| self.buffers.compaction.record(pass);
        let rasterise = |pass: &mut ComputePass| self.rasterise(pass);
        let light = |pass: &mut ComputePass| self.light_pixels(pass, camera);
        let tally = |pass: &mut ComputePass| self.tally(pass, tile_count);
        let mut stages: Vec<Stage> = vec![("grass tiles", &tiles), ("grass grow", &grow)];
        if self.settings.stats {
            // A clear in the encoder would be waited for.
            let queue = &self.grass.0.queue;
            queue.write_buffer(&self.buffers.counts, 0, &[0; Counts::BYTES as usize]);
            // No barrier parts it from the compaction, so the two overlap.
            stages.push(("grass stats", &tally));
        }
        stages.push(("grass compact", &compact));
        if self.visibility.shape.is_some() {
            stages.push(("grass rasterise", &rasterise));
            if self.settings.light_in_compute {
                stages.push(("grass light", &light));
            }
        }
        run(encoder, &stages);
    }

    fn cull_tiles(
        &self,
        pass: &mut ComputePass,
        field: &Prepared,
        camera: &Camera,
        tile_count: u32,
    ) {
        let shared = &self.grass.0;
        let needs_group = layout_of(&shared.answers.occlusion).is_some();
        let applies = if needs_group {
            camera.occlusion.is_some()
        } else {
            camera.detail.is_none()
        };
        let occluded = shared.kernels.cull_occluded.as_ref().filter(|_| applies);
        pass.set_pipeline(occluded.unwrap_or(&shared.kernels.cull));
        pass.set_bind_group(0, &self.groups.cull, &[]);
        pass.set_bind_group(GROUND_GROUP, &field.ground, &[]);
        pass.set_bind_group(WIND_GROUP, &shared.empty_group, &[]);
        pass.set_bind_group(
            OCCLUSION_GROUP,
            camera.occlusion.unwrap_or(&shared.empty_group),
            &[],
        );
        pass.dispatch_workgroups(tile_count.div_ceil(THREADS), 1, 1);
    }

    fn clear_samples(&self, pass: &mut ComputePass) {
        pass.set_pipeline(&self.grass.0.kernels.clear_samples);
        for (groups, band) in self.composited().iter().zip(&self.visibility.bands) {
            pass.set_bind_group(0, &groups.rasterise[0], &[]);
            pass.dispatch_workgroups(band.height, 1, 1);
        }
    }

    fn fit_tiles(&self, pass: &mut ComputePass) {
        pass.set_pipeline(&self.grass.0.kernels.fit);
        pass.set_bind_group(0, &self.groups.fit, &[]);
        pass.dispatch_workgroups(1, 1, 1);
    }

    fn trim_tiles(&self, pass: &mut ComputePass, field: &Prepared, tile_count: u32) {
        pass.set_pipeline(&self.grass.0.kernels.trim);
        pass.set_bind_group(0, &self.groups.trim, &[]);
        pass.set_bind_group(GROUND_GROUP, &field.ground, &[]);
        pass.set_bind_group(WIND_GROUP, &field.wind, &[]);
        pass.dispatch_workgroups((tile_count * TRIM_LANES).div_ceil(THREADS), 1, 1);
    }

    fn grow_blades(&self, pass: &mut ComputePass, field: &Prepared) {
        let shared = &self.grass.0;
        let is_plain = !field.is_mesh && !self.settings.motion_vectors;
        pass.set_pipeline(if is_plain {
            &shared.kernels.grow_plain
        } else {
            &shared.kernels.grow
        });
        pass.set_bind_group(0, &self.groups.grow, &[]);
        pass.set_bind_group(GROUND_GROUP, &field.ground, &[]);
        pass.set_bind_group(WIND_GROUP, &field.wind, &[]);
        // An indirect dispatch would wait for wgpu to validate it, which takes longer than spare threads do.
        let threads = self.threads_for_budget(if field.is_mesh {
            SOFTWARE_TURNS
        } else {
            SOFTWARE_GROUND_TURNS
        });
        pass.dispatch_workgroups(threads.div_ceil(THREADS), 1, 1);
    }

    fn threads_for_budget(&self, software_turns: u32) -> u32 {
        let turns = if self.grass.0.is_software {
            software_turns
        } else {
            1
        };
        self.settings.quality.budget.div_ceil(turns)
    }

    fn rasterise(&self, pass: &mut ComputePass) {
        let threads = self
            .threads_for_budget(SOFTWARE_TURNS)
            .max(LEAST_RASTER_THREADS);
        pass.set_pipeline(&self.grass.0.kernels.rasterise);
        for group in self.groups.bands.iter().flat_map(|band| &band.rasterise) {
            pass.set_bind_group(0, group, &[]);
            pass.dispatch_workgroups(threads.div_ceil(RASTER_THREADS), 1, 1);
        }
    }

    fn light_pixels(&self, pass: &mut ComputePass, camera: &Camera) {
        pass.set_pipeline(&self.grass.0.kernels.light_pixels);
        for (groups, band) in self.groups.bands.iter().zip(&self.visibility.bands) {
            pass.set_bind_group(0, &groups.rasterise[0], &[]);
            pass.dispatch_workgroups(
                camera.size.x.div_ceil(BLOCK),
                band.height.div_ceil(BLOCK),
                self.settings.samples,
            );
        }
    }

    fn tally(&self, pass: &mut ComputePass, tile_count: u32) {
        let threads = tile_count.max(self.settings.quality.budget.div_ceil(TALLY_RUN));
        pass.set_pipeline(&self.grass.0.kernels.tally);
        pass.set_bind_group(0, &self.groups.tally, &[]);
        pass.dispatch_workgroups(threads.div_ceil(THREADS), 1, 1);
    }
}
