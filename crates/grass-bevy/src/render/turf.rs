//! Turf: the ground's meshes drawn a second time, and blended over whatever material they have.

use bevy::core_pipeline::core_3d::CORE_3D_DEPTH_FORMAT;
use bevy::ecs::system::SystemParam;
use bevy::mesh::MeshVertexBufferLayoutRef;
use bevy::prelude::*;
use bevy::render::mesh::allocator::MeshAllocator;
use bevy::render::mesh::{RenderMesh, RenderMeshBufferInfo};
use bevy::render::render_asset::RenderAssets;
use bevy::render::render_resource::RawBufferVec;
use bevy::render::renderer::{RenderDevice, RenderQueue};
use grass::Grass;
use wind_field::GpuWind;

use super::Error;
use super::extract::Ground;
use super::pipelines::{GRASS_GROUP, Lighting};

pub const WIND_GROUP: u32 = 3;

/// Just enough to pass the depth that Bevy's vertex shader gave the same triangles.
const BIAS: wgpu::DepthBiasState = wgpu::DepthBiasState {
    constant: 64,
    slope_scale: 0.05,
    clamp: 0.0,
};

/// One for each of the scene's grounds, as instance data.
#[derive(Resource)]
pub struct Transforms(RawBufferVec<Mat4>);

impl Default for Transforms {
    fn default() -> Self {
        Self(RawBufferVec::new(wgpu::BufferUsages::VERTEX))
    }
}

#[derive(SystemParam)]
pub struct Grounds<'w> {
    device: Res<'w, RenderDevice>,
    queue: Res<'w, RenderQueue>,
    meshes: Res<'w, RenderAssets<RenderMesh>>,
    transforms: ResMut<'w, Transforms>,
}

impl Grounds<'_> {
    pub fn upload(&mut self, grounds: &[Ground]) {
        let transforms = &mut self.transforms.0;
        transforms.clear();
        transforms.extend(grounds.iter().map(|ground| ground.transform));
        transforms.write_buffer(&self.device, &self.queue);
    }

    /// None while it loads.
    pub fn mesh(&self, ground: &Ground) -> Option<&RenderMesh> {
        self.meshes.get(ground.mesh)
    }
}

/// One ground mesh in one view.
pub struct Patch {
    pipeline: wgpu::RenderPipeline,
    mesh: AssetId<Mesh>,
    instance: u32,
}

impl Patch {
    pub fn new(pipeline: wgpu::RenderPipeline, ground: &Ground, instance: u32) -> Self {
        let mesh = ground.mesh;
        Self {
            pipeline,
            mesh,
            instance,
        }
    }

    /// Draws nothing if Bevy has no room for the mesh yet.
    pub fn draw(&self, world: &World, pass: &mut wgpu::RenderPass) -> Option<()> {
        let mesh = world
            .resource::<RenderAssets<RenderMesh>>()
            .get(self.mesh)?;
        let allocator = world.resource::<MeshAllocator>();
        let vertices = allocator.mesh_vertex_slice(&self.mesh)?;
        let instances = self.instance..self.instance + 1;
        pass.set_pipeline(&self.pipeline);
        pass.set_vertex_buffer(0, *vertices.buffer.slice(..));
        pass.set_vertex_buffer(1, *world.resource::<Transforms>().0.buffer()?.slice(..));
        match mesh.buffer_info {
            RenderMeshBufferInfo::Indexed {
                count,
                index_format,
            } => {
                let indices = allocator.mesh_index_slice(&self.mesh)?;
                let first = indices.range.start;
                pass.set_index_buffer(*indices.buffer.slice(..), index_format);
                pass.draw_indexed(first..first + count, vertices.range.start as i32, instances);
            }
            RenderMeshBufferInfo::NonIndexed => pass.draw(vertices.range, instances),
        }
        Some(())
    }
}

pub fn pipeline(
    device: &wgpu::Device,
    lighting: &Lighting,
    grass: &Grass,
    wind: &GpuWind,
    mesh: &MeshVertexBufferLayoutRef,
) -> Result<wgpu::RenderPipeline, Error> {
    let wanted = [
        Mesh::ATTRIBUTE_POSITION.at_shader_location(0),
        Mesh::ATTRIBUTE_NORMAL.at_shader_location(1),
    ];
    let is_plain =
        |attribute: &wgpu::VertexAttribute| attribute.format == wgpu::VertexFormat::Float32x3;
    let vertices = mesh.0.get_layout(&wanted).ok();
    let vertices = vertices
        .filter(|layout| layout.attributes.iter().all(is_plain))
        .ok_or(Error::GroundMesh)?;

    let parts = [
        &lighting.wgsl,
        &grass::wgsl::turf(GRASS_GROUP),
        &wind.wgsl(WIND_GROUP),
        include_str!("../../shaders/turf.wgsl"),
    ];
    let module = device.create_shader_module(wgpu::ShaderModuleDescriptor {
        label: Some("grass turf"),
        source: wgpu::ShaderSource::Wgsl(parts.join("\n").into()),
    });
    let [view, probes] = &lighting.layouts;
    let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        bind_group_layouts: &[view, probes, grass.turf_layout(), wind.layout()].map(Some),
        ..default()
    });
    let buffers = [
        wgpu::VertexBufferLayout {
            array_stride: vertices.array_stride,
            step_mode: wgpu::VertexStepMode::Vertex,
            attributes: &vertices.attributes,
        },
        wgpu::VertexBufferLayout {
            array_stride: size_of::<Mat4>() as u64,
            step_mode: wgpu::VertexStepMode::Instance,
            attributes: &wgpu::vertex_attr_array![2 => Float32x4, 3 => Float32x4, 4 => Float32x4, 5 => Float32x4],
        },
    ];
    Ok(
        device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some("grass turf"),
            layout: Some(&layout),
            vertex: wgpu::VertexState {
                module: &module,
                entry_point: Some("turf_vertex"),
                compilation_options: default(),
                buffers: &buffers.map(Some),
            },
            primitive: default(),
            depth_stencil: Some(wgpu::DepthStencilState {
                format: CORE_3D_DEPTH_FORMAT,
                depth_write_enabled: Some(false),
                depth_compare: Some(wgpu::CompareFunction::GreaterEqual),
                stencil: default(),
                bias: BIAS,
            }),
            multisample: wgpu::MultisampleState {
                count: lighting.samples,
                ..default()
            },
            fragment: Some(wgpu::FragmentState {
                module: &module,
                entry_point: Some("turf_fragment"),
                compilation_options: default(),
                targets: &[Some(wgpu::ColorTargetState {
                    blend: Some(wgpu::BlendState::ALPHA_BLENDING),
                    ..lighting.format.into()
                })],
            }),
            multiview_mask: None,
            cache: None,
        }),
    )
}
