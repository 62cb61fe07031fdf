use super::bindings::{self, READ, READ_WRITE, UNIFORM};
use super::ground::{ground_layout, ground_wgsl};

const VIEW: &str = include_str!("../../shaders/view.wgsl");

/// The culling pipelines. One set serves every view and every set of instances; clones share it.
#[derive(Clone, Debug)]
pub struct CullPipelines {
    pub(super) device: wgpu::Device,
    pub(super) occlusion_layout: wgpu::BindGroupLayout,
    pub(super) build_horizon: Stage,
    /// For a depth texture with one sample, and with several.
    pub(super) reduce_tiles: [Stage; 2],
    pub(super) reduce_top: [Stage; 2],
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
        let layout = |label, types: &[_]| {
            bindings::layout(device, label, wgpu::ShaderStages::COMPUTE, types)
        };
        let stage = |label, source: String, entry_point, own: &[_], other| {
            let own = layout(label, own);
            let groups: Vec<_> = [Some(&own), other]
                .into_iter()
                .filter(Option::is_some)
                .collect();
            let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(label),
                layout: Some(
                    &device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                        label: Some(label),
                        bind_group_layouts: &groups,
                        immediate_size: 0,
                    }),
                ),
                module: &device.create_shader_module(wgpu::ShaderModuleDescriptor {
                    label: Some(label),
                    source: wgpu::ShaderSource::Wgsl(source.into()),
                }),
                entry_point: Some(entry_point),
                compilation_options: Default::default(),
                cache: None,
            });
            Stage {
                pipeline,
                layout: own,
            }
        };
        let reduce = |entry_point| {
            [false, true].map(|multisampled| {
                let depth = wgpu::TextureSampleType::Float { filterable: false };
                let own = [UNIFORM, bindings::texture(depth, multisampled), READ_WRITE];
                stage(
                    "depth pyramid",
                    pyramid_wgsl(multisampled),
                    entry_point,
                    &own,
                    None,
                )
            })
        };
        let occlusion_layout = layout("occlusion", &[UNIFORM, READ, READ]);
        let ground = ground_layout(device);
        let (horizon, cull) = (
            [UNIFORM, READ, READ_WRITE],
            [UNIFORM, READ, READ_WRITE, READ_WRITE],
        );
        Self {
            device: device.clone(),
            build_horizon: stage("horizon", horizon_wgsl(), "main", &horizon, Some(&ground)),
            reduce_tiles: reduce("reduce_tiles"),
            reduce_top: reduce("reduce_top"),
            cull_instances: stage("cull", cull_wgsl(), "main", &cull, Some(&occlusion_layout)),
            occlusion_layout: occlusion_layout.clone(),
        }
    }
}

impl Stage {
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
