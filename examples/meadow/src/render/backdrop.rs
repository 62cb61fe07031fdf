//! The sky and the lake, drawn after everything solid.

use super::Shared;
use super::pipeline::{Program, Surface, shader};
use super::scene;
use crate::gpu::Gpu;
use crate::world::hills::{LAKE, LAKE_REACH};
use crate::world::land::Land;

pub struct Backdrop {
    sky: wgpu::RenderPipeline,
    lake: Option<wgpu::RenderPipeline>,
}

impl Backdrop {
    pub fn new(gpu: &Gpu, shared: &Shared, land: &Land) -> Self {
        let sky = Program {
            label: "sky",
            sources: &[
                scene::WGSL,
                shader!("screen.wgsl"),
                shader!("clouds.wgsl"),
                shader!("sky.wgsl"),
            ],
            groups: &[shared.heights.layout(), &shared.scene.layout],
            ..Default::default()
        };
        let lake = Program {
            label: "lake",
            sources: &[
                scene::WGSL,
                &shared.heights.wgsl(0),
                shader!("clouds.wgsl"),
                shader!("water.wgsl"),
            ],
            groups: &[shared.heights.layout(), &shared.scene.layout],
            constants: &[
                ("CENTRE_X", LAKE.x.into()),
                ("CENTRE_Z", LAKE.y.into()),
                ("HALF_WIDTH", LAKE_REACH.into()),
            ],
            primitive: wgpu::PrimitiveState {
                topology: wgpu::PrimitiveTopology::TriangleStrip,
                ..Default::default()
            },
            ..Default::default()
        };
        Self {
            sky: sky.compile(gpu).color(shared.samples, Surface::Opaque),
            lake: (land.is_valley)
                .then(|| lake.compile(gpu).color(shared.samples, Surface::Blended)),
        }
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass, shared: &Shared) {
        pass.set_pipeline(&self.sky);
        pass.set_bind_group(0, shared.heights.bind_group(), &[]);
        pass.draw(0..3, 0..1);
        if let Some(lake) = &self.lake {
            pass.set_pipeline(lake);
            pass.draw(0..4, 0..1);
        }
    }
}
