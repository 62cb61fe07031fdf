//! Draws the heightfield, from the same WGSL that roots the grass on it.

use anyhow::Result;
use terrain_hzb::{Culler, View};
use wgpu::BufferUsages;

use super::meadow::Meadow;
use super::patches::{self, Errors, Patch};
use super::pipeline::{Output, Pipelines, Program, Surface, shader};
use super::scene::{self, EYE, VIEWS};
use super::{Shared, WIND_GROUP};
use crate::gpu::Gpu;
use crate::world::World;
use crate::world::scatter::TREE_RANGE;

/// Several times what the rings of the largest heightfield hold. The farthest would be left out.
const MAX_PATCHES: usize = 8192;

const TURF_GROUP: u32 = 3;

pub struct Ground {
    pipelines: Pipelines,
    errors: Errors,
    indices: wgpu::Buffer,
    patches: [(wgpu::Buffer, u32); VIEWS],
}

impl Ground {
    pub fn new(gpu: &Gpu, shared: &Shared, grass: &grass::Grass, world: &World) -> Self {
        let heights = &world.land.heights;
        let (cell, cells) = (
            heights.placement().cell_size,
            (heights.size() - 1).as_dvec2(),
        );
        let has_holes = heights.heights().iter().any(|height| height.is_nan());
        let program = Program {
            label: "ground",
            sources: &[
                scene::WGSL,
                &shared.heights.wgsl(0),
                &shared.wind.wgsl(WIND_GROUP),
                &grass::wgsl::turf(TURF_GROUP),
                shader!("grass_light.wgsl"),
                shader!("ground_mesh.wgsl"),
                shader!("ground.wgsl"),
            ],
            groups: &[
                shared.heights.layout(),
                &shared.scene.layout,
                shared.wind.layout(),
                grass.turf_layout(),
            ],
            buffers: &[Some(wgpu::VertexBufferLayout {
                array_stride: size_of::<Patch>() as u64,
                step_mode: wgpu::VertexStepMode::Instance,
                attributes: &wgpu::vertex_attr_array![0 => Float32x2, 1 => Float32, 2 => Float32],
            })],
            constants: &[
                ("CELL_X", cell.x),
                ("CELL_Z", cell.y),
                ("CELLS_X", cells.x),
                ("CELLS_Z", cells.y),
                ("HAS_HOLES", f64::from(u8::from(has_holes))),
            ],
            ..Default::default()
        };
        let cut_holes = has_holes.then_some("cut_holes");
        let program = program.compile(gpu).culling(wgpu::Face::Back);
        let size = (MAX_PATCHES * size_of::<Patch>()) as u64;
        Self {
            pipelines: Pipelines {
                color: program.color(shared.samples, Surface::Opaque),
                occluder: Some(program.depth(shared.samples, "vertex", cut_holes)),
                // The slopes that face away from the sun cast the same shadow as all of them would,
                // with far fewer pixels, and none on themselves.
                shadow: program
                    .culling(wgpu::Face::Front)
                    .depth(1, "vertex", cut_holes),
            },
            errors: Errors::new(heights),
            indices: gpu.buffer_of("patch indices", BufferUsages::INDEX, &patches::indices()),
            patches: [(); VIEWS].map(|()| (gpu.buffer("patches", BufferUsages::VERTEX, size), 0)),
        }
    }

    /// Chooses each view's patches, and tells the eye's view how coarse they are.
    pub fn prepare(
        &mut self,
        gpu: &Gpu,
        shared: &Shared,
        world: &World,
        views: &mut [View; VIEWS],
    ) -> Result<()> {
        let heights = &world.land.heights;
        let mut culler = Culler::default();
        for (index, view) in views.iter_mut().enumerate() {
            culler.prepare(world.origin(), view, None)?;
            let mut chosen =
                patches::select(heights, shared.heights.window(), world.camera.eye, &culler);
            chosen.truncate(MAX_PATCHES);
            let (buffer, count) = &mut self.patches[index];
            gpu.write(
                buffer,
                &Vec::from_iter(chosen.iter().map(|chosen| chosen.patch(heights))),
            );
            *count = chosen.len() as u32;
            if index == EYE {
                let hiding = chosen.partition_point(|chosen| chosen.distance < TREE_RANGE.into());
                view.height_error_per_metre = self.errors.per_metre(heights, &chosen[..hiding]);
            }
        }
        Ok(())
    }

    pub fn draw(
        &self,
        pass: &mut wgpu::RenderPass,
        shared: &Shared,
        meadow: &Meadow,
        view: usize,
        output: Output,
    ) {
        let (patches, count) = &self.patches[view];
        self.pipelines.set(pass, output);
        pass.set_bind_group(0, shared.heights.bind_group(), &[]);
        pass.set_bind_group(TURF_GROUP, meadow.view.turf_bind_group(), &[]);
        pass.set_vertex_buffer(0, patches.slice(..));
        pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint16);
        pass.draw_indexed(0..self.indices.size() as u32 / 2, 0, 0..*count);
    }
}
