//! Bevy's cameras and shadow cascades, in grass's terms.

use bevy::camera::MainPassResolutionOverride;
use bevy::camera::visibility::RenderLayers;
use bevy::ecs::query::QueryData;
use bevy::ecs::system::SystemParam;
use bevy::pbr::{
    ExtractedDirectionalLight, LightEntity, MeshPipelineKey, ViewKeyCache, ViewLightEntities,
};
use bevy::prelude::*;
use bevy::render::camera::{SortedCameras, TemporalJitter};
use bevy::render::view::ExtractedView;

use super::extract::WantedField;

pub struct Eye {
    /// Of the view, in the render world.
    pub entity: Entity,
    pub camera: grass::Camera<'static>,
    pub position: Vec3,
    /// Everything about the view that changes how Bevy shades a mesh in it.
    pub key: MeshPipelineKey,
    pub layers: RenderLayers,
    /// Those that reach into the field's shadow range.
    pub cascades: Vec<(Entity, grass::Camera<'static>)>,
}

#[derive(QueryData)]
struct CameraData {
    view: &'static ExtractedView,
    cascades: &'static ViewLightEntities,
    layers: Option<&'static RenderLayers>,
    jitter: Option<&'static TemporalJitter>,
    resolution: Option<&'static MainPassResolutionOverride>,
}

#[derive(SystemParam)]
pub struct Cameras<'w, 's> {
    order: Res<'w, SortedCameras>,
    keys: Res<'w, ViewKeyCache>,
    cameras: Query<'w, 's, CameraData, With<Camera3d>>,
    cascades: Query<'w, 's, (&'static ExtractedView, &'static LightEntity)>,
    suns: Query<
        'w,
        's,
        (
            &'static ExtractedDirectionalLight,
            Option<&'static RenderLayers>,
        ),
    >,
}

fn camera_of(view: &ExtractedView) -> grass::Camera<'static> {
    let view_from_world = view.world_from_view.to_matrix().inverse();
    grass::Camera::new(view_from_world, view.clip_from_view, view.viewport.zw())
}

impl Cameras<'_, '_> {
    /// In the order that they draw.
    pub fn seeing(&self, field: &WantedField) -> Vec<Eye> {
        let cameras = self.order.0.iter();
        cameras
            .filter_map(|camera| self.eye(camera.entity, field))
            .collect()
    }

    fn eye(&self, entity: Entity, field: &WantedField) -> Option<Eye> {
        let data = self.cameras.get(entity).ok()?;
        let layers = data.layers.unwrap_or_default();
        if !layers.intersects(&field.layers) {
            return None;
        }
        let mut camera = camera_of(data.view);
        camera.size = data.resolution.map_or(camera.size, |size| size.0);
        // Bevy's offset moves the samples, so the picture goes the other way.
        camera.jitter = data.jitter.map_or(Vec2::ZERO, |jitter| -jitter.offset);
        let cascades = data.cascades.lights.iter();
        Some(Eye {
            entity,
            camera,
            position: data.view.world_from_view.translation(),
            key: *self.keys.get(&data.view.retained_view_entity)?,
            layers: layers.clone(),
            cascades: cascades
                .filter_map(|&cascade| Some((cascade, self.cascade(cascade, field, &camera)?)))
                .collect(),
        })
    }

    fn cascade(
        &self,
        entity: Entity,
        field: &WantedField,
        eye: &grass::Camera,
    ) -> Option<grass::Camera<'static>> {
        let (view, light) = self.cascades.get(entity).ok()?;
        let &LightEntity::Directional {
            light_entity,
            cascade_index,
        } = light
        else {
            return None;
        };
        let (sun, layers) = self.suns.get(light_entity).ok()?;
        let config = &sun.cascade_shadow_config;
        let start = cascade_index.checked_sub(1).map_or(0.0, |nearer| {
            config.bounds[nearer] * (1.0 - config.overlap_proportion)
        });
        // An orthographic camera's range is not measured from its eye, as cascades are.
        let is_orthographic = eye.projection.w_axis.w == 1.0;
        let is_reached = start < field.field.shadow_range? || is_orthographic;
        let is_lit = layers.unwrap_or_default().intersects(&field.layers);
        (is_reached && is_lit).then(|| camera_of(view))
    }
}
