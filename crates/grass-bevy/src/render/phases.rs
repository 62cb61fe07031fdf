//! One item in each of Bevy's opaque, prepass and shadow phases, which draws every field.
//!
//! Bevy draws such items after the phase's meshes, in the same pass. So grass needs no pass, resolve
//! or copy of its own, and the ground is there for the turf to be blended over.

use bevy::core_pipeline::core_3d::{Opaque3d, Opaque3dBatchSetKey, Opaque3dBinKey};
use bevy::core_pipeline::prepass::{
    Opaque3dPrepass, OpaqueNoLightmap3dBatchSetKey, OpaqueNoLightmap3dBinKey,
};
use bevy::ecs::system::SystemParam;
use bevy::pbr::{MeshViewBindGroup, Shadow, ShadowBatchSetKey, ShadowBinKey};
use bevy::prelude::*;
use bevy::render::render_phase::{
    BinnedPhaseItem, BinnedRenderPhaseType, Draw, DrawError, DrawFunctionId, DrawFunctions,
    PhaseItem, TrackedRenderPass, ViewBinnedRenderPhases,
};
use bevy::render::render_resource::CachedRenderPipelineId;

use super::field::{GpuView, Shared};
use super::pipelines::GRASS_GROUP;
use super::{Fields, turf};

struct DrawShaded;
struct DrawDepth;

pub fn install(render_app: &SubApp) {
    let world = render_app.world();
    world
        .resource::<DrawFunctions<Opaque3d>>()
        .write()
        .add(DrawShaded);
    world
        .resource::<DrawFunctions<Opaque3dPrepass>>()
        .write()
        .add(DrawDepth);
    world
        .resource::<DrawFunctions<Shadow>>()
        .write()
        .add(DrawDepth);
}

#[derive(SystemParam)]
pub struct Phases<'w, Item: BinnedPhaseItem> {
    functions: Res<'w, DrawFunctions<Item>>,
    views: ResMut<'w, ViewBinnedRenderPhases<Item>>,
}

impl<Item: BinnedPhaseItem> Phases<'_, Item> {
    /// Phases keep their items, and adding the same one again changes nothing.
    fn add<Function: 'static>(
        &mut self,
        set: impl Fn(DrawFunctionId) -> Item::BatchSetKey,
        bin: Item::BinKey,
    ) {
        let set = set(self.functions.read().id::<Function>());
        let nobody = (Entity::PLACEHOLDER, Entity::PLACEHOLDER.into());
        for phase in self.views.values_mut() {
            phase.add(
                set.clone(),
                bin.clone(),
                nobody,
                default(),
                BinnedRenderPhaseType::NonMesh,
            );
        }
    }
}

pub fn queue(
    mut opaque: Phases<Opaque3d>,
    mut prepass: Phases<Opaque3dPrepass>,
    mut shadow: Phases<Shadow>,
) {
    let asset_id = AssetId::<Mesh>::default().untyped();
    let (pipeline, material_bind_group_index, slabs) =
        (CachedRenderPipelineId::INVALID, None, default());
    opaque.add::<DrawShaded>(
        |draw_function| Opaque3dBatchSetKey {
            pipeline,
            draw_function,
            material_bind_group_index,
            slabs,
            lightmap_slab: None,
        },
        Opaque3dBinKey { asset_id },
    );
    prepass.add::<DrawDepth>(
        |draw_function| OpaqueNoLightmap3dBatchSetKey {
            pipeline,
            draw_function,
            material_bind_group_index,
            slabs,
        },
        OpaqueNoLightmap3dBinKey { asset_id },
    );
    shadow.add::<DrawDepth>(
        |draw_function| ShadowBatchSetKey {
            pipeline,
            draw_function,
            material_bind_group_index,
            slabs,
        },
        ShadowBinKey { asset_id },
    );
}

fn views(world: &World, view: Entity) -> impl Iterator<Item = &GpuView> {
    let fields = world.resource::<Fields>().gpu.values();
    fields.filter_map(move |field| field.views.get(&view))
}

fn draw_blades(view: &GpuView, pass: &mut wgpu::RenderPass, pipeline: Option<&grass::Pipeline>) {
    if let Some(pipeline) = pipeline {
        let drawn = view.blades.draw(pass, pipeline);
        drawn.expect("a view and its pipelines follow the same camera");
    }
}

impl<Item: PhaseItem> Draw<Item> for DrawDepth {
    fn draw<'w>(
        &mut self,
        world: &'w World,
        pass: &mut TrackedRenderPass<'w>,
        view: Entity,
        _: &Item,
    ) -> Result<(), DrawError> {
        for view in views(world, view) {
            draw_blades(view, pass.wgpu_pass(), view.depth.as_ref());
        }
        Ok(())
    }
}

impl Draw<Opaque3d> for DrawShaded {
    fn draw<'w>(
        &mut self,
        world: &'w World,
        pass: &mut TrackedRenderPass<'w>,
        view: Entity,
        _: &Opaque3d,
    ) -> Result<(), DrawError> {
        let Some(lights) = world.get::<MeshViewBindGroup>(view) else {
            return Ok(());
        };
        pass.set_bind_group(0, &lights.main, &lights.main_offsets);
        pass.set_bind_group(1, &lights.binding_array, &[]);
        let pass = pass.wgpu_pass();
        for view in views(world, view) {
            draw_blades(view, pass, view.shaded.as_ref());
        }
        // Last, so that it is shaded only between the blades.
        let wind = &world.resource::<Shared>().wind;
        for view in views(world, view) {
            pass.set_bind_group(GRASS_GROUP, view.blades.turf_bind_group(), &[]);
            pass.set_bind_group(turf::WIND_GROUP, wind.bind_group(), &[]);
            for patch in &view.turf {
                patch.draw(world, pass);
            }
        }
        Ok(())
    }
}
