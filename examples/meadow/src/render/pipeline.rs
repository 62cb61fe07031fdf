//! Render pipelines and passes. Depth is reversed in every view, the sun's too.

use wgpu::TextureFormat;

use crate::gpu::Gpu;

pub const COLOR_FORMAT: TextureFormat = TextureFormat::Rgba16Float;
pub const DEPTH_FORMAT: TextureFormat = TextureFormat::Depth32Float;

/// The text of a file in the top-level `shaders` folder.
macro_rules! shader {
    ($file:literal) => {
        include_str!(concat!("../../../../shaders/", $file))
    };
}
pub(crate) use shader;

/// What a pass writes.
#[derive(Clone, Copy, PartialEq)]
pub enum Output {
    Color,
    Shadow,
    Occluder,
}

/// One module, joined from pieces of WGSL, and what its pipelines have in common.
#[derive(Default)]
pub struct Program<'a> {
    pub label: &'a str,
    pub sources: &'a [&'a str],
    /// Without gaps: on Vulkan, wgpu 30 can lose the groups that follow one.
    pub groups: &'a [&'a wgpu::BindGroupLayout],
    pub buffers: &'a [Option<wgpu::VertexBufferLayout<'a>>],
    pub constants: &'a [(&'a str, f64)],
    pub primitive: wgpu::PrimitiveState,
}

pub struct Compiled<'a> {
    device: &'a wgpu::Device,
    program: Program<'a>,
    module: wgpu::ShaderModule,
    layout: wgpu::PipelineLayout,
}

/// How a surface's colour joins what is already there.
#[derive(Clone, Copy, PartialEq)]
pub enum Surface {
    Opaque,
    /// Alpha is the share of the pixel that it covers.
    CutOut,
    Blended,
}

impl<'a> Program<'a> {
    pub fn compile(self, gpu: &'a Gpu) -> Compiled<'a> {
        let (device, label) = (&gpu.device, Some(self.label));
        let source = wgpu::ShaderSource::Wgsl(self.sources.join("\n").into());
        Compiled {
            device,
            module: device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source }),
            layout: device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                label,
                bind_group_layouts: &Vec::from_iter(self.groups.iter().copied().map(Some)),
                immediate_size: 0,
            }),
            program: self,
        }
    }
}

impl Compiled<'_> {
    /// The same, leaving out triangles that show this `face`.
    pub fn culling(mut self, face: wgpu::Face) -> Self {
        self.program.primitive.cull_mode = Some(face);
        self
    }

    /// Draws `vertex` and `fragment` into the picture.
    pub fn color(&self, samples: u32, surface: Surface) -> wgpu::RenderPipeline {
        let blended = surface == Surface::Blended;
        let target = wgpu::ColorTargetState {
            blend: blended.then_some(wgpu::BlendState::ALPHA_BLENDING),
            ..COLOR_FORMAT.into()
        };
        let multisample = wgpu::MultisampleState {
            alpha_to_coverage_enabled: surface == Surface::CutOut && samples > 1,
            ..multisample(samples)
        };
        let depth = Some(depth_state(!blended));
        self.build(
            "vertex",
            Some("fragment"),
            &[Some(target)],
            depth,
            multisample,
        )
    }

    /// Draws a shadow or an occluder, a little farther away than it is.
    pub fn depth(
        &self,
        samples: u32,
        vertex: &str,
        fragment: Option<&str>,
    ) -> wgpu::RenderPipeline {
        self.build(
            vertex,
            fragment,
            &[],
            Some(biased_depth_state()),
            multisample(samples),
        )
    }

    /// For something opaque with no holes.
    pub fn solid(self, samples: u32) -> Pipelines {
        let front = self.culling(wgpu::Face::Back);
        Pipelines {
            color: front.color(samples, Surface::Opaque),
            shadow: front.depth(1, "vertex", None),
            occluder: Some(front.depth(samples, "vertex", None)),
        }
    }

    /// Draws `vertex` and `fragment` onto the display.
    pub fn display(&self, format: TextureFormat) -> wgpu::RenderPipeline {
        let targets = [Some(format.into())];
        self.build("vertex", Some("fragment"), &targets, None, multisample(1))
    }

    /// Runs the module's only compute entry point.
    pub fn compute(&self) -> wgpu::ComputePipeline {
        self.device
            .create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(self.program.label),
                layout: Some(&self.layout),
                module: &self.module,
                entry_point: None,
                compilation_options: Default::default(),
                cache: None,
            })
    }

    fn build(
        &self,
        vertex: &str,
        fragment: Option<&str>,
        targets: &[Option<wgpu::ColorTargetState>],
        depth_stencil: Option<wgpu::DepthStencilState>,
        multisample: wgpu::MultisampleState,
    ) -> wgpu::RenderPipeline {
        let options = wgpu::PipelineCompilationOptions {
            constants: self.program.constants,
            ..Default::default()
        };
        let descriptor = wgpu::RenderPipelineDescriptor {
            label: Some(self.program.label),
            layout: Some(&self.layout),
            vertex: wgpu::VertexState {
                module: &self.module,
                entry_point: Some(vertex),
                compilation_options: options.clone(),
                buffers: self.program.buffers,
            },
            fragment: fragment.map(|entry_point| wgpu::FragmentState {
                module: &self.module,
                entry_point: Some(entry_point),
                compilation_options: options,
                targets,
            }),
            primitive: self.program.primitive,
            depth_stencil,
            multisample,
            multiview_mask: None,
            cache: None,
        };
        self.device.create_render_pipeline(&descriptor)
    }
}

/// The ways to draw one kind of thing.
pub struct Pipelines {
    pub color: wgpu::RenderPipeline,
    pub shadow: wgpu::RenderPipeline,
    /// `None` for what can be seen through.
    pub occluder: Option<wgpu::RenderPipeline>,
}

impl Pipelines {
    /// Sets the one that writes `output`, and says whether there is one.
    pub fn set(&self, pass: &mut wgpu::RenderPass, output: Output) -> bool {
        let pipeline = match output {
            Output::Color => Some(&self.color),
            Output::Shadow => Some(&self.shadow),
            Output::Occluder => self.occluder.as_ref(),
        };
        pipeline
            .map(|pipeline| pass.set_pipeline(pipeline))
            .is_some()
    }
}

pub fn multisample(count: u32) -> wgpu::MultisampleState {
    wgpu::MultisampleState {
        count,
        ..Default::default()
    }
}

pub fn depth_state(write: bool) -> wgpu::DepthStencilState {
    wgpu::DepthStencilState {
        format: DEPTH_FORMAT,
        depth_write_enabled: Some(write),
        depth_compare: Some(wgpu::CompareFunction::GreaterEqual),
        stencil: Default::default(),
        bias: Default::default(),
    }
}

pub fn biased_depth_state() -> wgpu::DepthStencilState {
    let bias = wgpu::DepthBiasState {
        slope_scale: -1.5,
        ..Default::default()
    };
    wgpu::DepthStencilState {
        bias,
        ..depth_state(true)
    }
}

pub fn color_attachment(
    view: &wgpu::TextureView,
    load: wgpu::LoadOp<wgpu::Color>,
) -> wgpu::RenderPassColorAttachment<'_> {
    let store = wgpu::StoreOp::Store;
    wgpu::RenderPassColorAttachment {
        view,
        depth_slice: None,
        resolve_target: None,
        ops: wgpu::Operations { load, store },
    }
}

/// A pass with only a depth attachment, to which colour may be added.
pub fn depth_pass(
    view: &wgpu::TextureView,
    load: wgpu::LoadOp<f32>,
) -> wgpu::RenderPassDescriptor<'_> {
    let store = wgpu::StoreOp::Store;
    wgpu::RenderPassDescriptor {
        depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
            view,
            depth_ops: Some(wgpu::Operations { load, store }),
            stencil_ops: None,
        }),
        ..Default::default()
    }
}
