//! The compute pipelines and constant resources that every field and view shares.

use std::sync::Arc;

use wgpu::{BindGroupLayout, ComputePipeline, Features};

use crate::layouts::Layouts;
use crate::shader::{self, Part, Source};
use crate::view::buffers;
use crate::{Answer, Answers, Error, PipelineError, ViewSettings, bins, gpu, patches, wgsl};

/// The pipelines that grow grass on one device, for one set of [`Answers`]. Cheap to clone.
#[derive(Clone, Debug)]
pub struct Grass(pub(crate) Arc<Shared>);

#[derive(Debug)]
pub(crate) struct Shared {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub answers: Answers,
    pub layouts: Layouts,
    pub scan: gpu_scan::Kernels,
    pub bake: ComputePipeline,
    pub trample: ComputePipeline,
    pub cull: ComputePipeline,
    pub cull_occluded: Option<ComputePipeline>,
    pub fit: ComputePipeline,
    pub grow: ComputePipeline,
    pub tally: ComputePipeline,
    pub light_pixels: ComputePipeline,
    /// For the short bin and the long one.
    pub rasterise: [ComputePipeline; 2],
    /// For a question answered without bindings. wgpu 30 misbinds the groups after a gap in a layout.
    pub empty_group: wgpu::BindGroup,
    pub indices: wgpu::Buffer,
    pub patches: wgpu::TextureView,
    pub clamping: wgpu::Sampler,
    pub repeating: wgpu::Sampler,
}

pub(crate) fn layout_of(answer: &Option<Answer>) -> Option<&BindGroupLayout> {
    answer.as_ref()?.layout.as_ref()
}

/// A question's name, the host's answer, and the WGSL that stands in when there is none.
type Question<'a> = (&'static str, &'a Option<Answer>, &'static str);

/// The entry points of `ours`, with an answer joined in and bound for each question in turn.
fn compile<const N: usize>(
    device: &wgpu::Device,
    entries: [&str; N],
    mut ours: String,
    [layout, empty]: [&BindGroupLayout; 2],
    questions: &[Option<Question>],
) -> Result<[ComputePipeline; N], PipelineError> {
    let mut parts: Vec<Part> = Vec::new();
    let mut groups = vec![layout];
    for question in questions {
        groups.push(
            question
                .and_then(|(_, answer, _)| layout_of(answer))
                .unwrap_or(empty),
        );
        match question {
            Some((name, Some(answer), _)) => parts.push((name, &answer.wgsl)),
            Some((_, None, default)) => ours += default,
            None => {}
        }
    }
    let module = Source::new(&parts, &ours).module(device, entries[0])?;
    let layout = shader::pipeline_layout(device, &groups);
    Ok(entries.map(|entry| {
        device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some(entry),
            layout: Some(&layout),
            module: &module,
            entry_point: Some(entry),
            compilation_options: Default::default(),
            cache: None,
        })
    }))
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

pub(crate) fn has_wide_atomics(device: &wgpu::Device) -> bool {
    let needed = Features::SHADER_INT64 | Features::SHADER_INT64_ATOMIC_MIN_MAX;
    device.features().contains(needed)
}

impl Shared {
    fn new(
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        answers: Answers,
    ) -> Result<Self, PipelineError> {
        let layouts = Layouts::new(device);
        let ground = Some(("ground", &answers.ground, wgsl::FLAT_GROUND));
        let wind = Some(("wind", &answers.wind, wgsl::STEADY_WIND));
        let kernel = |entry, ours, layout: &crate::layouts::Layout, questions: &[_]| {
            compile(
                device,
                [entry],
                ours,
                [&layout.layout, &layouts.empty.layout],
                questions,
            )
            .map(|[pipeline]| pipeline)
        };
        let cull = |occlusion| {
            let occlusion = Some(("occlusion", occlusion, wgsl::NOTHING_HIDDEN));
            let questions = [ground, None, occlusion];
            kernel(
                "grass_cull_tiles",
                wgsl::cull_tiles(),
                &layouts.cull,
                &questions,
            )
        };
        let occluded = answers
            .occlusion
            .is_some()
            .then(|| cull(&answers.occlusion));
        Ok(Self {
            cull_occluded: occluded.transpose()?,
            cull: cull(&None)?,
            bake: kernel("bake_canopy", wgsl::bake_canopy(), &layouts.bake, &[])?,
            trample: kernel(
                "grass_trample",
                wgsl::trample(),
                &layouts.trample,
                &[ground],
            )?,
            fit: kernel("fit_tiles", wgsl::fit_tiles(), &layouts.fit, &[])?,
            grow: kernel(
                "grass_grow_blades",
                wgsl::grow_blades(),
                &layouts.grow,
                &[ground, wind],
            )?,
            empty_group: layouts
                .empty
                .bind(device, |_| unreachable!("it has no slots")),
            tally: kernel("tally", wgsl::tally(), &layouts.tally, &[])?,
            light_pixels: kernel(
                "light_pixels",
                wgsl::light_pixels(),
                &layouts.rasterise,
                &[],
            )?,
            rasterise: compile(
                device,
                ["rasterise_short", "rasterise_long"],
                wgsl::rasterise(has_wide_atomics(device)),
                [&layouts.rasterise.layout, &layouts.empty.layout],
                &[],
            )?,
            scan: gpu_scan::Kernels::new(device),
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

    /// Compiles the compute pipelines, with the host's answers in them. That includes those of
    /// either rasteriser, so that switching between them stalls no frame.
    pub fn new(
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        answers: Answers,
    ) -> Result<Self, PipelineError> {
        let shared = shader::catching(device, || Shared::new(device, queue, answers))?;
        Ok(Self(Arc::new(shared)))
    }

    /// Compiles what a view would otherwise compile on first using `settings`: the pipelines for
    /// its `compaction` at its budget. Call it on another thread, or while loading, and no frame
    /// waits for the switch.
    pub fn precompile(&self, settings: &ViewSettings) -> Result<(), Error> {
        settings.check()?;
        buffers::precompile(&self.0, settings)
    }

    /// The layout of the group that [`wgsl::turf`] reads: three uniforms, four textures and two samplers.
    pub fn turf_layout(&self) -> &BindGroupLayout {
        &self.0.layouts.turf.layout
    }

    /// The 16-bit index buffer that [`View::indirect_arguments`](crate::View::indirect_arguments) refer to.
    pub fn indices(&self) -> &wgpu::Buffer {
        &self.0.indices
    }

    /// The layout of the group that [`wgsl::vertex`] reads: four uniforms and five storage buffers.
    pub fn draw_layout(&self) -> &BindGroupLayout {
        &self.0.layouts.draw.layout
    }
}
