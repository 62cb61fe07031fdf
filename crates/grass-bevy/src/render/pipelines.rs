//! Render pipelines that match Bevy's passes, compiled when a kind of camera first needs them.

use std::collections::HashMap;
use std::hash::Hash;

use bevy::core_pipeline::core_3d::CORE_3D_DEPTH_FORMAT;
use bevy::core_pipeline::prepass::prepass_target_descriptors;
use bevy::ecs::system::SystemParam;
use bevy::mesh::{MeshVertexBufferLayoutRef, MeshVertexBufferLayouts, PrimitiveTopology};
use bevy::pbr::{MeshPipeline, MeshPipelineKey};
use bevy::prelude::*;
use bevy::render::mesh::RenderMesh;
use bevy::render::render_resource::{PipelineCache, SpecializedMeshPipeline};
use bevy::render::renderer::RenderDevice;
use grass::{Grass, Hook, Pass, Pipeline, Shading};
use wgpu::CompareFunction::GreaterEqual;
use wind_field::GpuWind;

use super::cameras::Eye;
use super::shaders::Shaders;
use super::{Error, turf};
use crate::GrassField;

/// After the two groups of Bevy's view.
pub const GRASS_GROUP: u32 = 2;

const SHADE: &str = "
fn grass_shade(surface: GrassSurface) -> GrassOutput {
    return GrassOutput(bevy_shade(surface));
}";

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Kind {
    Shaded(MeshPipelineKey),
    Prepass {
        samples: u32,
        normals: bool,
        motion: bool,
    },
    Shadow,
}

/// Failures are kept too, so that they are not tried again every frame.
type Cache<Key, Value> = HashMap<Key, Result<Value, Error>>;

#[derive(Resource, Default)]
pub struct Pipelines {
    /// A field on a heightmap has a `Grass` of its own, which the flag stands for.
    blades: Cache<(bool, Kind), Pipeline>,
    turf: Cache<(MeshPipelineKey, MeshVertexBufferLayoutRef), wgpu::RenderPipeline>,
}

/// What one camera draws a field with.
pub struct Passes {
    pub shaded: Pipeline,
    pub prepass: Option<Pipeline>,
    pub shadow: Option<Pipeline>,
    pub turf: Vec<turf::Patch>,
}

/// How Bevy would shade an opaque mesh in some view.
pub struct Lighting {
    /// Defines `bevy_shade`.
    pub wgsl: String,
    pub layouts: [wgpu::BindGroupLayout; 2],
    pub format: wgpu::TextureFormat,
    pub samples: u32,
}

#[derive(SystemParam)]
pub struct Compiler<'w> {
    pipelines: ResMut<'w, Pipelines>,
    engine: Engine<'w>,
}

#[derive(SystemParam)]
struct Engine<'w> {
    device: Res<'w, RenderDevice>,
    meshes: Res<'w, MeshPipeline>,
    layouts: Res<'w, PipelineCache>,
    shaders: ResMut<'w, Shaders>,
}

fn cached<Key: Eq + Hash, Value: Clone>(
    cache: &mut Cache<Key, Value>,
    key: Key,
    compile: impl FnOnce() -> Result<Value, Error>,
) -> Result<Value, Error> {
    let compiled = cache.get(&key).cloned().unwrap_or_else(compile);
    if !matches!(compiled, Err(Error::Loading)) {
        cache.entry(key).or_insert_with(|| compiled.clone());
    }
    compiled
}

impl Compiler<'_> {
    pub fn passes(
        &mut self,
        grass: &Grass,
        field: &GrassField,
        eye: &Eye,
    ) -> Result<Passes, Error> {
        if std::mem::take(&mut self.engine.shaders.is_stale) {
            *self.pipelines = default();
        }
        let mut pipeline = |kind| {
            let key = (field.heightmap.is_some(), kind);
            cached(&mut self.pipelines.blades, key, || {
                self.engine.blades(grass, kind)
            })
        };
        let normals = eye.key.contains(MeshPipelineKey::NORMAL_PREPASS);
        let motion = eye.key.contains(MeshPipelineKey::MOTION_VECTOR_PREPASS);
        let has_prepass = normals || motion || eye.key.contains(MeshPipelineKey::DEPTH_PREPASS);
        let samples = eye.key.msaa_samples();
        let prepass = has_prepass.then_some(Kind::Prepass {
            samples,
            normals,
            motion,
        });
        let shadow = eye.cascades.first().map(|_| Kind::Shadow);
        Ok(Passes {
            shaded: pipeline(Kind::Shaded(eye.key))?,
            prepass: prepass.map(&mut pipeline).transpose()?,
            shadow: shadow.map(&mut pipeline).transpose()?,
            turf: Vec::new(),
        })
    }

    pub fn turf(
        &mut self,
        grass: &Grass,
        wind: &GpuWind,
        eye: &Eye,
        mesh: &RenderMesh,
    ) -> Result<wgpu::RenderPipeline, Error> {
        if mesh.primitive_topology() != PrimitiveTopology::TriangleList {
            return Err(Error::GroundMesh);
        }
        cached(
            &mut self.pipelines.turf,
            (eye.key, mesh.layout.clone()),
            || {
                let lighting = self.engine.lighting(eye.key)?;
                turf::pipeline(
                    self.engine.device.wgpu_device(),
                    &lighting,
                    grass,
                    wind,
                    &mesh.layout,
                )
            },
        )
    }
}

impl Engine<'_> {
    /// Asks Bevy's mesh pipeline, so that every setting of the view that it knows of carries over.
    fn lighting(&mut self, key: MeshPipelineKey) -> Result<Lighting, Error> {
        let no_vertices = Mesh::new(PrimitiveTopology::TriangleList, default())
            .get_mesh_vertex_buffer_layout(&mut MeshVertexBufferLayouts::default());
        let mesh = self.meshes.specialize(key, &no_vertices);
        let mesh = mesh.expect("no attribute is asked for");
        let layout =
            |group: usize| (*self.layouts.get_bind_group_layout(&mesh.layout[group])).clone();
        Ok(Lighting {
            layouts: [0, 1].map(layout),
            wgsl: self
                .shaders
                .lighting(self.device.wgpu_device(), mesh.vertex.shader_defs)?,
            format: key.target_format(),
            samples: key.msaa_samples(),
        })
    }

    fn blades(&mut self, grass: &Grass, kind: Kind) -> Result<Pipeline, Error> {
        let mut pass = Pass::depth_only(CORE_3D_DEPTH_FORMAT, GreaterEqual);
        Ok(match kind {
            Kind::Shadow => {
                pass.depth.format = bevy::pbr::CORE_3D_SHADOW_MAP_FORMAT;
                Pipeline::new(grass, &pass)?
            }
            Kind::Prepass {
                samples,
                normals,
                motion,
            } => {
                let outputs = [
                    normals.then_some("vec4f(0.5 + 0.5 * surface.normal, 1.0),"),
                    motion.then_some("vec4f(surface.motion, 0.0, 1.0),"),
                ];
                let outputs: String = outputs.into_iter().flatten().collect();
                let wgsl = SHADE.replace("bevy_shade(surface)", &outputs);
                pass.samples = samples;
                if normals || motion {
                    pass.targets = prepass_target_descriptors(normals, motion, false);
                    pass.shading = Shading::Hook(Hook {
                        wgsl: &wgsl,
                        layouts: &[],
                        motion_vectors: motion,
                    });
                }
                Pipeline::new(grass, &pass)?
            }
            Kind::Shaded(key) => {
                let lighting = self.lighting(key)?;
                let (wgsl, layouts) = (lighting.wgsl + SHADE, lighting.layouts.each_ref());
                pass.samples = lighting.samples;
                pass.targets = vec![Some(lighting.format.into())];
                pass.shading = Shading::Hook(Hook {
                    wgsl: &wgsl,
                    layouts: &layouts,
                    motion_vectors: false,
                });
                Pipeline::with_group(grass, &pass, GRASS_GROUP)?
            }
        })
    }
}
