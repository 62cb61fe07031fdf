//! The render world's side. A frame runs `extract`, `phases::queue`, `prepare`, and then the draw
//! functions of `phases` inside Bevy's own shadow, depth and opaque passes.
//!
//! Grass builds its own wgpu pipelines, which keeps its compute rasteriser. Bevy's material system
//! could only have drawn the hardware's strips.

mod cameras;
mod extract;
mod field;
mod phases;
mod pipelines;
mod shaders;
mod turf;

use bevy::core_pipeline::schedule::camera_driver;
use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;
use bevy::render::renderer::{
    RenderContext, RenderDevice, RenderGraph, RenderGraphSystems, RenderQueue,
};
use bevy::render::{ExtractSchedule, Render, RenderStartup, RenderSystems};
use cameras::Cameras;
use extract::Scene;
use field::{GpuField, Shared};
use pipelines::{Compiler, Pipelines};
use turf::Grounds;

/// Why a field is not drawn.
#[derive(Clone, Debug, thiserror::Error)]
enum Error {
    #[error(transparent)]
    Grass(#[from] grass::Error),
    #[error(transparent)]
    Pipeline(#[from] grass::PipelineError),
    #[error(transparent)]
    Terrain(#[from] terrain_hzb::GpuError),
    #[error("`shadow_range`: {0}")]
    ShadowRange(grass::Error),
    #[error("its ground must be a triangle list with uncompressed positions and normals")]
    GroundMesh,
    #[error("Bevy's lighting does not compile: {0}")]
    Lighting(String),
    /// Bevy loads its shaders over the first few frames.
    #[error("Bevy's shaders are still loading")]
    Loading,
}

/// Keyed by the field's entity in the main world.
#[derive(Resource, Default)]
struct Fields {
    gpu: EntityHashMap<GpuField>,
    /// The last error logged, so that it is not logged every frame.
    reported: EntityHashMap<String>,
}

pub fn install(render_app: &mut SubApp) {
    phases::install(render_app);
    render_app
        .init_resource::<Scene>()
        .init_resource::<shaders::Shaders>()
        .add_systems(RenderStartup, start)
        .add_systems(ExtractSchedule, (extract::extract, shaders::extract))
        .add_systems(Render, phases::queue.in_set(RenderSystems::Queue))
        .add_systems(
            RenderGraph,
            prepare
                .in_set(RenderGraphSystems::Render)
                .before(camera_driver),
        );
}

/// Runs again on a new device, if the first is lost.
fn start(mut commands: Commands, device: Res<RenderDevice>, queue: Res<RenderQueue>) {
    commands.insert_resource(Shared::new(device.wgpu_device(), &queue));
    commands.insert_resource(Fields::default());
    commands.insert_resource(Pipelines::default());
    commands.insert_resource(turf::Transforms::default());
}

fn prepare(
    scene: Res<Scene>,
    cameras: Cameras,
    mut grounds: Grounds,
    mut compiler: Compiler,
    mut shared: ResMut<Shared>,
    mut fields: ResMut<Fields>,
    mut context: RenderContext,
) {
    let Fields { gpu, reported } = &mut *fields;
    gpu.retain(|entity, _| scene.fields.contains_key(entity));
    reported.retain(|entity, _| scene.fields.contains_key(entity));
    if scene.fields.is_empty() {
        return;
    }
    shared.prepare(&scene.wind);
    grounds.upload(&scene.grounds);

    for (&entity, wanted) in &scene.fields {
        let mut prepare_field = || {
            let field = match gpu.remove(&entity) {
                Some(field) if field.suits(&wanted.field) => field,
                _ => GpuField::new(&mut shared, &wanted.field)?,
            };
            let field = gpu.entry(entity).or_insert(field);
            let encoder = context.command_encoder();
            let cameras = cameras.seeing(wanted);
            let mut unused = std::mem::take(&mut field.views);
            field.prepare(encoder, &shared, &scene, wanted, &cameras)?;
            for camera in &cameras {
                let mut passes = compiler.passes(&field.grass, &wanted.field, camera)?;
                let on_field = (0..).zip(&scene.grounds).filter(|(_, ground)| {
                    ground.field == entity && ground.layers.intersects(&camera.layers)
                });
                for (instance, ground) in on_field {
                    if let Some(mesh) = grounds.mesh(ground) {
                        let pipeline = compiler.turf(&field.grass, &shared.wind, camera, mesh)?;
                        passes
                            .turf
                            .push(turf::Patch::new(pipeline, ground, instance));
                    }
                }
                field.look(encoder, &shared, wanted, camera, passes, &mut unused)?;
            }
            Ok(())
        };
        match prepare_field() {
            Ok(()) | Err(Error::Loading) => drop(reported.remove(&entity)),
            Err(error) if reported.get(&entity) == Some(&error.to_string()) => {}
            Err(error) => {
                error!("the GrassField of {entity} is not drawn: {error}");
                reported.insert(entity, error.to_string());
            }
        }
    }
}
