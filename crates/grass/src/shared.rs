//! The compute pipelines and constant resources that every field and view shares.

use std::sync::Arc;

use wgpu::{BindGroupLayout, Features};

use crate::kernels::{self, Kernels};
use crate::layouts::Layouts;
use crate::{Answers, PipelineError, bins, gpu, patches, shader};

/// The pipelines that grow grass on one device, for one set of [`Answers`]. Cheap to clone.
#[derive(Clone, Debug)]
pub struct Grass(pub(crate) Arc<Shared>);

#[derive(Debug)]
pub(crate) struct Shared {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    /// Whether the adapter runs on the CPU, where an idle thread costs as much as a busy one.
    pub is_software: bool,
    pub answers: Answers,
    pub layouts: Layouts,
    pub scan: gpu_scan::Kernels,
    pub kernels: Kernels,
    /// For a question answered without bindings. wgpu 30 misbinds the groups after a gap in a layout.
    pub empty_group: wgpu::BindGroup,
    pub indices: wgpu::Buffer,
    pub patches: wgpu::TextureView,
    pub clamping: wgpu::Sampler,
    pub repeating: wgpu::Sampler,
}

fn sampler(device: &wgpu::Device, mode: wgpu::AddressMode) -> wgpu::Sampler {
    device.create_sampler(&wgpu::SamplerDescriptor {
        address_mode_u: mode,
        address_mode_v: mode,
        mag_filter: wgpu::FilterMode::Linear,
        min_filter: wgpu::FilterMode::Linear,
        ..Default::default()
    })
}

impl Shared {
    fn new(
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        answers: Answers,
    ) -> Result<Self, PipelineError> {
        let layouts = Layouts::new(device);
        let scan = gpu_scan::Kernels::new(device);
        Ok(Self {
            kernels: Kernels::new(device, &layouts, &answers, &scan)?,
            empty_group: layouts
                .empty
                .bind(device, |_| unreachable!("it has no slots")),
            scan,
            indices: gpu::filled_buffer(
                device,
                queue,
                "grass indices",
                &bins::indices(),
                wgpu::BufferUsages::INDEX,
            ),
            patches: patches::texture(device, queue),
            clamping: sampler(device, wgpu::AddressMode::ClampToEdge),
            repeating: sampler(device, wgpu::AddressMode::Repeat),
            is_software: kernels::is_software(device),
            device: device.clone(),
            queue: queue.clone(),
            answers,
            layouts,
        })
    }
}

impl Grass {
    /// Optional features that make grass faster. Request those that the adapter has.
    pub const FAST_FEATURES: Features = Features::SUBGROUP
        .union(Features::SHADER_INT64)
        .union(Features::SHADER_INT64_ATOMIC_MIN_MAX);

    /// Compiles the compute pipelines, with the host's answers in them, on a thread each. That
    /// includes those of every rasteriser and compaction, so that no switch stalls a frame.
    pub fn new(
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        answers: Answers,
    ) -> Result<Self, PipelineError> {
        let shared = shader::catching(device, || Shared::new(device, queue, answers))?;
        Ok(Self(Arc::new(shared)))
    }

    /// The layout of the group that [`wgsl::turf`](crate::wgsl::turf) reads: three uniforms, four textures and two samplers.
    pub fn turf_layout(&self) -> &BindGroupLayout {
        &self.0.layouts.turf.layout
    }

    /// The 16-bit index buffer that [`View::indirect_arguments`](crate::View::indirect_arguments) refer to.
    pub fn indices(&self) -> &wgpu::Buffer {
        &self.0.indices
    }

    /// The layout of the group that [`wgsl::vertex`](crate::wgsl::vertex) reads: four uniforms and five storage buffers.
    pub fn draw_layout(&self) -> &BindGroupLayout {
        &self.0.layouts.draw.layout
    }
}
