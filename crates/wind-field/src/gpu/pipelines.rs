use std::task::{Context, Poll, Waker};

use wgpu::{
    BindGroupLayout, BufferBindingType, ComputePipeline, Device, PrimitiveTopology, RenderPipeline,
    ShaderStages, TextureFormat,
};

use super::{GpuWind, buffer_layout};
use crate::WindError;

pub(super) const WIND_GROUP: u32 = 1;
pub(super) const GROUND_GROUP: u32 = 2;

const FLAT_GROUND: &str = "fn ground_height(xz: vec2f) -> f32 { return effects.sea_level; }";

const DRAW_WGSL: &str = concat!(
    include_str!("../../shaders/effects.wgsl"),
    include_str!("../../shaders/view.wgsl"),
    include_str!("../../shaders/ribbon.wgsl"),
    include_str!("../../shaders/draw_pollen.wgsl"),
    include_str!("../../shaders/draw_streaks.wgsl"),
);

const UPDATE_WGSL: &str = concat!(
    include_str!("../../shaders/effects.wgsl"),
    include_str!("../../shaders/random.wgsl"),
    include_str!("../../shaders/update_pollen.wgsl"),
    include_str!("../../shaders/update_streaks.wgsl"),
);

/// The host's render pass, which the effects blend into after everything opaque.
#[derive(Clone, Debug, PartialEq)]
pub struct EffectTarget {
    /// Its one colour attachment: any format that blends. The effects write linear light.
    pub colour_format: TextureFormat,
    /// Its depth attachment and comparison, standard or reversed. Depth is never written.
    pub depth_stencil: Option<wgpu::DepthStencilState>,
    /// Samples a pixel.
    pub sample_count: u32,
}

/// The host's ground, for the effects to keep above.
#[derive(Clone, Copy)]
pub struct Ground<'a> {
    /// Given a bind group index, WGSL that defines `fn ground_height(xz: vec2f) -> f32`, in metres
    /// from the render origin. Begin its other names with `ground`, or a prefix of your own.
    pub wgsl: &'a dyn Fn(u32) -> String,
    /// The layout of what that WGSL reads, visible to compute shaders.
    pub layout: &'a BindGroupLayout,
}

/// The compiled shaders, which any number of [`Effects`](crate::Effects) and views share.
/// Cheap to clone.
#[derive(Clone, Debug)]
pub struct EffectPipelines {
    pub(super) update_layout: BindGroupLayout,
    pub(super) draw_layout: BindGroupLayout,
    pub(super) view_layout: BindGroupLayout,
    pub(super) update_pollen: ComputePipeline,
    pub(super) update_streaks: ComputePipeline,
    pub(super) draw_pollen: RenderPipeline,
    pub(super) draw_streaks: RenderPipeline,
    pub(super) has_ground: bool,
}

impl EffectPipelines {
    /// Compiles the effects. Without a `ground`, it is flat at the world's y = 0.
    pub fn new(
        device: &Device,
        target: &EffectTarget,
        wind: &GpuWind,
        ground: Option<Ground>,
    ) -> Result<Self, WindError> {
        let compile = || Self::compile(device, target, wind, ground);
        // A browser answers only later, so there it is left to the device's error handler.
        if cfg!(target_family = "wasm") {
            return Ok(compile());
        }
        let scope = device.push_error_scope(wgpu::ErrorFilter::Validation);
        let pipelines = compile();
        match std::pin::pin!(scope.pop()).poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(Some(error)) => Err(WindError::Pipeline(error.to_string())),
            _ => Ok(pipelines),
        }
    }

    fn compile(
        device: &Device,
        target: &EffectTarget,
        wind: &GpuWind,
        ground: Option<Ground>,
    ) -> Self {
        let uniform = BufferBindingType::Uniform;
        let [written, read] =
            [false, true].map(|read_only| BufferBindingType::Storage { read_only });
        let (compute, vertex) = (ShaderStages::COMPUTE, ShaderStages::VERTEX);
        let shading = (uniform, ShaderStages::VERTEX_FRAGMENT);
        let updated = [uniform, written, written, written, written].map(|ty| (ty, compute));
        let update_layout = buffer_layout(device, "wind effects update", &updated);
        let drawn = [shading, (read, vertex), (read, vertex)];
        let draw_layout = buffer_layout(device, "wind effects draw", &drawn);
        let view_layout = buffer_layout(device, "wind effects view", &[shading]);

        let ground_wgsl = ground.map_or(FLAT_GROUND.into(), |ground| (ground.wgsl)(GROUND_GROUP));
        // The ground goes first, so that errors give its own line numbers.
        let source = [&ground_wgsl, UPDATE_WGSL, &wind.wgsl(WIND_GROUP)].join("\n");
        let groups = [&update_layout, wind.layout()].into_iter();
        let update = Program::new(device, &source, groups.chain(ground.map(|it| it.layout)));
        let draw = Program::new(device, DRAW_WGSL, [&draw_layout, &view_layout]);
        Self {
            update_pollen: update.compute("update_pollen"),
            update_streaks: update.compute("update_streaks"),
            draw_pollen: draw.render("pollen", PrimitiveTopology::TriangleList, target),
            draw_streaks: draw.render("streak", PrimitiveTopology::TriangleStrip, target),
            update_layout,
            draw_layout,
            view_layout,
            has_ground: ground.is_some(),
        }
    }
}

/// A shader module with the layout that all its entry points share.
struct Program<'a> {
    device: &'a Device,
    module: wgpu::ShaderModule,
    layout: wgpu::PipelineLayout,
}

impl<'a> Program<'a> {
    fn new(
        device: &'a Device,
        source: &str,
        groups: impl IntoIterator<Item = &'a BindGroupLayout>,
    ) -> Self {
        let label = Some("wind effects");
        Self {
            device,
            module: device.create_shader_module(wgpu::ShaderModuleDescriptor {
                label,
                source: wgpu::ShaderSource::Wgsl(source.into()),
            }),
            layout: device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                label,
                bind_group_layouts: &Vec::from_iter(groups.into_iter().map(Some)),
                immediate_size: 0,
            }),
        }
    }

    fn compute(&self, entry_point: &str) -> ComputePipeline {
        let descriptor = wgpu::ComputePipelineDescriptor {
            label: Some(entry_point),
            layout: Some(&self.layout),
            module: &self.module,
            entry_point: Some(entry_point),
            compilation_options: Default::default(),
            cache: None,
        };
        self.device.create_compute_pipeline(&descriptor)
    }

    fn render(
        &self,
        effect: &str,
        topology: PrimitiveTopology,
        target: &EffectTarget,
    ) -> RenderPipeline {
        let mut depth_stencil = target.depth_stencil.clone();
        if let Some(state) = &mut depth_stencil {
            state.depth_write_enabled = state.depth_write_enabled.and(Some(false));
        }
        let descriptor = wgpu::RenderPipelineDescriptor {
            label: Some(effect),
            layout: Some(&self.layout),
            vertex: wgpu::VertexState {
                module: &self.module,
                entry_point: Some(&format!("{effect}_vertex")),
                compilation_options: Default::default(),
                buffers: &[],
            },
            primitive: wgpu::PrimitiveState {
                topology,
                ..Default::default()
            },
            depth_stencil,
            multisample: wgpu::MultisampleState {
                count: target.sample_count,
                ..Default::default()
            },
            fragment: Some(wgpu::FragmentState {
                module: &self.module,
                entry_point: Some(&format!("{effect}_fragment")),
                compilation_options: Default::default(),
                targets: &[Some(wgpu::ColorTargetState {
                    blend: Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
                    ..target.colour_format.into()
                })],
            }),
            multiview_mask: None,
            cache: None,
        };
        self.device.create_render_pipeline(&descriptor)
    }
}

#[cfg(test)]
mod tests {
    use encase::ShaderType;

    use super::super::{effects, view, wind};
    use super::*;

    #[test]
    fn shaders_are_valid_and_lay_out_structs_as_rust_does() {
        let source = [UPDATE_WGSL, &wind::wgsl(WIND_GROUP), FLAT_GROUND].join("\n");
        let modules = [&source, DRAW_WGSL]
            .map(|source| test_support::validate_wgsl(source, Default::default()));
        let sizes = [
            ("WindField", wind::WindField::min_size()),
            ("EffectsStep", effects::EffectsStep::min_size()),
            ("Mote", effects::Mote::min_size()),
            ("MoteState", effects::MoteState::min_size()),
            ("StreakState", effects::StreakState::min_size()),
            ("EffectsCamera", view::EffectsCamera::min_size()),
        ];
        for (name, size) in sizes {
            let found = modules.iter().find_map(|module| {
                let mut types = module.types.iter();
                let (_, ty) = types.find(|(_, ty)| ty.name.as_deref() == Some(name))?;
                Some(ty.inner.size(module.to_ctx()))
            });
            assert_eq!(found, Some(size.get() as u32), "{name}");
        }
    }
}
