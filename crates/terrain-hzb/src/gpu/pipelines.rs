use super::bindings::{self, READ, READ_WRITE, UNIFORM};
use super::ground::{ground_layout, ground_wgsl};

const VIEW: &str = include_str!("../../shaders/view.wgsl");

/// The culling pipelines. One set serves every view and every set of instances; clones share it.
#[derive(Clone, Debug)]
pub struct CullPipelines {
    pub(super) device: wgpu::Device,
    pub(super) occlusion_layout: wgpu::BindGroupLayout,
    pub(super) build_horizon: Stage,
    /// The pyramid's first levels, from a depth texture with one sample and with several, each with
    /// the layout of the texture's group.
    pub(super) reduce_depth: [(Stage, wgpu::BindGroupLayout); 2],
    /// Its middle and top levels.
    pub(super) reduce_levels: [Stage; 2],
    pub(super) cull_instances: Stage,
}

/// A pipeline and the layout of its group 0.
#[derive(Clone, Debug)]
pub(super) struct Stage {
    pub pipeline: wgpu::ComputePipeline,
    pub layout: wgpu::BindGroupLayout,
}

impl CullPipelines {
    /// Compiles them, for WebGPU's default limits and no optional feature.
    pub fn new(device: &wgpu::Device) -> Self {
        let pyramid = [UNIFORM, READ_WRITE];
        let reduce_depth = [false, true].map(|multisampled| {
            let floats = wgpu::TextureSampleType::Float { filterable: false };
            let depth = compute_layout(device, "depth", &[bindings::texture(floats, multisampled)]);
            let source = pyramid_wgsl(multisampled);
            (
                Stage::new(device, source, "from_depth", &pyramid, Some(&depth)),
                depth,
            )
        });
        let reduce_levels = ["middle_levels", "top_levels"]
            .map(|entry| Stage::new(device, pyramid_wgsl(false), entry, &pyramid, None));
        let (own, ground) = ([UNIFORM, READ, READ_WRITE], ground_layout(device));
        let build_horizon =
            Stage::new(device, horizon_wgsl(), "build_horizon", &own, Some(&ground));
        let occlusion = compute_layout(device, "occlusion", &[UNIFORM, READ, READ]);
        let own = [UNIFORM, READ, READ_WRITE, READ_WRITE];
        Self {
            cull_instances: Stage::new(
                device,
                cull_wgsl(),
                "cull_instances",
                &own,
                Some(&occlusion),
            ),
            device: device.clone(),
            occlusion_layout: occlusion,
            build_horizon,
            reduce_depth,
            reduce_levels,
        }
    }
}

fn compute_layout(
    device: &wgpu::Device,
    label: &str,
    types: &[wgpu::BindingType],
) -> wgpu::BindGroupLayout {
    bindings::layout(device, label, wgpu::ShaderStages::COMPUTE, types)
}

impl Stage {
    fn new(
        device: &wgpu::Device,
        source: String,
        entry_point: &str,
        group_0: &[wgpu::BindingType],
        group_1: Option<&wgpu::BindGroupLayout>,
    ) -> Self {
        let (label, layout) = (
            Some(entry_point),
            compute_layout(device, entry_point, group_0),
        );
        let groups = [Some(&layout), group_1];
        let pipeline_layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label,
            bind_group_layouts: &groups[..1 + usize::from(group_1.is_some())],
            immediate_size: 0,
        });
        let source = wgpu::ShaderSource::Wgsl(source.into());
        let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label,
            layout: Some(&pipeline_layout),
            module: &device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source }),
            entry_point: label,
            compilation_options: Default::default(),
            cache: None,
        });
        Self { pipeline, layout }
    }

    pub fn dispatch(
        &self,
        pass: &mut wgpu::ComputePass,
        groups: &[&wgpu::BindGroup],
        [x, y]: [u32; 2],
    ) {
        pass.set_pipeline(&self.pipeline);
        for (index, &group) in (0..).zip(groups) {
            pass.set_bind_group(index, group, &[]);
        }
        pass.dispatch_workgroups(x, y, 1);
    }
}

pub(super) fn occlusion_wgsl(group: u32) -> String {
    let answers = bindings::in_group(include_str!("../../shaders/occlusion.wgsl"), group);
    let horizon = include_str!("../../shaders/test_horizon.wgsl");
    let depth = include_str!("../../shaders/test_depth.wgsl");
    [VIEW, &answers, horizon, depth].concat()
}

pub(super) fn horizon_wgsl() -> String {
    [
        VIEW,
        &ground_wgsl(1),
        include_str!("../../shaders/build_horizon.wgsl"),
    ]
    .concat()
}

pub(super) fn pyramid_wgsl(multisampled: bool) -> String {
    let texture = if multisampled {
        "texture_multisampled_2d<f32>"
    } else {
        "texture_2d<f32>"
    };
    let source = include_str!("../../shaders/build_pyramid.wgsl");
    VIEW.to_owned() + &source.replace("DEPTH_TEXTURE", texture)
}

pub(super) fn cull_wgsl() -> String {
    occlusion_wgsl(1) + include_str!("../../shaders/cull_instances.wgsl")
}
