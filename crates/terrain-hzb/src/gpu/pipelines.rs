#[cfg(not(target_family = "wasm"))]
use rayon::prelude::*;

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
        let floats = wgpu::TextureSampleType::Float { filterable: false };
        let depths = [false, true].map(|multisampled| {
            compute_layout(device, "depth", &[bindings::texture(floats, multisampled)])
        });
        let ground = ground_layout(device);
        let occlusion = compute_layout(device, "occlusion", &[UNIFORM, READ, READ]);
        let pyramid: &[_] = &[UNIFORM, READ_WRITE];
        let recipes = [
            (pyramid_wgsl(false), "from_depth", pyramid, Some(&depths[0])),
            (pyramid_wgsl(true), "from_depth", pyramid, Some(&depths[1])),
            (pyramid_wgsl(false), "middle_levels", pyramid, None),
            (pyramid_wgsl(false), "top_levels", pyramid, None),
            (
                horizon_wgsl(),
                "build_horizon",
                &[UNIFORM, READ, READ_WRITE],
                Some(&ground),
            ),
            (
                cull_wgsl(),
                "cull_instances",
                &[UNIFORM, READ, READ_WRITE, READ_WRITE],
                Some(&occlusion),
            ),
        ];
        // A driver with a cold cache takes tens of milliseconds for each. A browser's objects keep to their thread.
        #[cfg(not(target_family = "wasm"))]
        let recipes = recipes.into_par_iter();
        #[cfg(target_family = "wasm")]
        let recipes = recipes.into_iter();
        let stages: Vec<_> = recipes
            .map(|(source, entry, own, other)| Stage::new(device, source, entry, own, other))
            .collect();
        let [
            single,
            multisampled,
            middle,
            top,
            build_horizon,
            cull_instances,
        ] = stages.try_into().expect("there are six recipes");
        let [single_depth, multisampled_depth] = depths;
        Self {
            device: device.clone(),
            occlusion_layout: occlusion,
            build_horizon,
            cull_instances,
            reduce_depth: [(single, single_depth), (multisampled, multisampled_depth)],
            reduce_levels: [middle, top],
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
