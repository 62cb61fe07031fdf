//! Render pipelines for one kind of pass.

use wgpu::{
    ColorTargetState, CompareFunction, DepthStencilState, PrimitiveTopology, TextureFormat,
};

use crate::shader::{self, Source};
use crate::{Grass, PipelineError, wgsl};

/// The vertex shader of the composites.
const COVER: &str = "grass_cover_band";

/// The vertex and fragment entry points, and whether only views with one sample are drawn.
type Entries = (&'static str, Option<&'static str>, bool);

/// The host's own shading: its lights, shadows, fog or G-buffer.
#[derive(Clone, Copy, Debug, Default)]
pub struct Hook<'a> {
    /// Defines `fn grass_shade(surface: GrassSurface) -> GrassOutput`, and may call `grass_light`.
    ///
    /// `GrassOutput` has a field `targetN` for each colour target: a `vec4f`, or a `vec4u` or
    /// `vec4i` for an integer format. Neighbouring pixels belong to other blades, so sample textures
    /// at an explicit level and take no derivatives.
    pub wgsl: &'a str,
    /// The layouts of groups 1, 2 and 3. Set those groups on the pass before drawing.
    pub layouts: &'a [&'a wgpu::BindGroupLayout],
    /// Whether the hook reads `surface.motion`, which is otherwise zero.
    pub motion_vectors: bool,
}

/// What a pass writes for each pixel of grass.
#[derive(Clone, Copy, Debug)]
pub enum Shading<'a> {
    /// One target: linear radiance under the frame's [`Lighting`](crate::Lighting).
    Lit,
    /// Two targets: the world normal as `0.5 + 0.5 * normal`, and motion in texture coordinates.
    Prepass,
    /// No target.
    DepthOnly,
    /// One target or more.
    Hook(Hook<'a>),
}

/// The render pass that a [`Pipeline`] draws into.
#[derive(Clone, Debug)]
pub struct Pass<'a> {
    /// If the first blends, a view with four samples also smooths its outline against what is
    /// already drawn. Otherwise partial coverage is dithered, and grass may be drawn first.
    pub targets: Vec<Option<ColorTargetState>>,
    /// Standard or reversed. A depth bias, or a viewport's depth range other than 0 to 1, applies to
    /// the hardware rasteriser alone.
    pub depth: DepthStencilState,
    /// 1, 2, 4 or 8. With 2 or 8, only [`Raster::Hardware`](crate::Raster) uses them all.
    pub samples: u32,
    /// What is written.
    pub shading: Shading<'a>,
}

impl Pass<'_> {
    /// A shadow map or a depth prepass, with one sample. Change the rest with `..`.
    pub fn depth_only(depth: TextureFormat, compare: CompareFunction) -> Self {
        Self {
            targets: Vec::new(),
            depth: DepthStencilState {
                format: depth,
                depth_write_enabled: Some(true),
                depth_compare: Some(compare),
                stencil: Default::default(),
                bias: Default::default(),
            },
            samples: 1,
            shading: Shading::DepthOnly,
        }
    }

    /// One opaque colour target with the built-in lighting and one sample. Change the rest with `..`.
    pub fn forward(colour: TextureFormat, depth: TextureFormat, compare: CompareFunction) -> Self {
        Self {
            targets: vec![Some(colour.into())],
            shading: Shading::Lit,
            ..Self::depth_only(depth, compare)
        }
    }

    fn check(&self) -> Result<(), PipelineError> {
        let found = self.targets.iter().flatten().count();
        let expected = match self.shading {
            Shading::DepthOnly => 0,
            Shading::Lit => 1,
            Shading::Prepass => 2,
            Shading::Hook(_) => found.max(1),
        };
        if found != expected {
            return Err(PipelineError::Targets { expected, found });
        }
        match self.samples {
            1 | 2 | 4 | 8 => Ok(()),
            other => Err(PipelineError::Samples(other)),
        }
    }
}

/// Draws any [`View`](crate::View) of one [`Grass`] into one kind of [`Pass`].
#[derive(Clone, Debug)]
pub struct Pipeline {
    pub(crate) strips: wgpu::RenderPipeline,
    pub(crate) composite: wgpu::RenderPipeline,
    /// A faster one for a view with one sample, if the pass has one too.
    pub(crate) composite_single: Option<wgpu::RenderPipeline>,
    /// For a view that was lit in compute, if it can draw one.
    pub(crate) composite_lit: Option<wgpu::RenderPipeline>,
    pub(crate) motion_vectors: bool,
    pub(crate) samples: u32,
    pub(crate) group: u32,
}

impl Pipeline {
    /// Compiles the pipelines for `pass`.
    pub fn new(grass: &Grass, pass: &Pass) -> Result<Self, PipelineError> {
        Self::with_group(grass, pass, 0)
    }

    /// As [`new`](Self::new), for an engine whose shaders claim the first bind groups. Grass binds
    /// its own at `group`, and the hook's layouts fill the others in order.
    pub fn with_group(grass: &Grass, pass: &Pass, group: u32) -> Result<Self, PipelineError> {
        pass.check()?;
        shader::catching(&grass.0.device, || Self::compile(grass, pass, group))
    }

    fn compile(grass: &Grass, pass: &Pass, group: u32) -> Result<Self, PipelineError> {
        let device = &grass.0.device;
        let ours = wgsl::draw(group, &pass.targets);
        let mut groups = Vec::new();
        let (parts, ours, motion_vectors) = match pass.shading {
            Shading::DepthOnly => (None, ours, false),
            Shading::Lit => (None, ours + wgsl::SHADE_LIT, false),
            Shading::Prepass => (None, ours + wgsl::SHADE_PREPASS, true),
            Shading::Hook(hook) => {
                groups.extend(hook.layouts);
                (Some(("hook", hook.wgsl)), ours, hook.motion_vectors)
            }
        };
        let layouts = groups.len();
        if group as usize > layouts {
            return Err(PipelineError::Group { group, layouts });
        }
        groups.insert(group as usize, grass.draw_layout());
        let module = Source::new(parts.as_slice(), &ours).module(device, "grass draw")?;
        let layout = shader::pipeline_layout(device, &groups);

        let blends = matches!(pass.targets.first(), Some(Some(target)) if target.blend.is_some());
        let pipeline = |(vertex, fragment, is_single): Entries| {
            let constants = [
                ("GRASS_TARGET_SAMPLES", pass.samples.into()),
                ("GRASS_TARGET_BLENDS", blends.into()),
                ("GRASS_MOTION_VECTORS", motion_vectors.into()),
                ("GRASS_ONE_SAMPLE", is_single.into()),
            ];
            let topology = match vertex {
                COVER => PrimitiveTopology::TriangleStrip,
                _ => PrimitiveTopology::TriangleList,
            };
            device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some(vertex),
                layout: Some(&layout),
                vertex: wgpu::VertexState {
                    module: &module,
                    entry_point: Some(vertex),
                    compilation_options: Default::default(),
                    buffers: &[],
                },
                primitive: wgpu::PrimitiveState {
                    topology,
                    ..Default::default()
                },
                depth_stencil: Some(pass.depth.clone()),
                multisample: wgpu::MultisampleState {
                    count: pass.samples,
                    ..Default::default()
                },
                fragment: fragment.map(|entry| wgpu::FragmentState {
                    module: &module,
                    entry_point: Some(entry),
                    compilation_options: wgpu::PipelineCompilationOptions {
                        constants: &constants,
                        ..Default::default()
                    },
                    targets: &pass.targets,
                }),
                multiview_mask: None,
                cache: None,
            })
        };
        let (vertex, fragment) = match pass.shading {
            Shading::DepthOnly => ("grass_strip_vertex", None),
            Shading::Lit => ("grass_lit_vertex", Some("grass_lit_fragment")),
            _ => ("grass_strip_vertex", Some("grass_strip_fragment")),
        };
        let is_lit = matches!(pass.shading, Shading::Lit);
        let is_single = pass.samples == 1;
        let mut entries = vec![
            (vertex, fragment, false),
            (COVER, Some("grass_composite"), false),
        ];
        entries.extend(is_single.then_some((COVER, Some("grass_composite"), true)));
        entries.extend(is_lit.then_some((COVER, Some("grass_composite_lit"), false)));
        let compile = |entries| shader::catching(device, || Ok(pipeline(entries)));
        let mut compiled = shader::side_by_side(entries, compile).into_iter();
        let mut next = || compiled.next().expect("each entry gives a result");
        let (strips, composite) = (next()?, next()?);
        Ok(Self {
            strips,
            composite_single: is_single.then(&mut next).transpose()?,
            composite_lit: match pass.shading {
                Shading::DepthOnly => Some(composite.clone()),
                _ => is_lit.then(next).transpose()?,
            },
            composite,
            motion_vectors,
            samples: pass.samples,
            group,
        })
    }
}
