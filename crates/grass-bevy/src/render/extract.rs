//! Copies what a frame needs out of the main world.

use bevy::camera::visibility::RenderLayers;
use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::system::SystemParam;
use bevy::math::DVec3;
use bevy::prelude::*;
use bevy::render::Extract;

use crate::{GrassField, TrailFocus, Trampler, Turf, Wind};

/// Metres in one frame.
const TELEPORT: f32 = 10.0;

#[derive(Resource, Default)]
pub struct Scene {
    pub time: f64,
    pub wind: Wind,
    pub fields: EntityHashMap<WantedField>,
    pub grounds: Vec<Ground>,
    pub tramplers: Vec<grass::Trampler>,
    pub focus: Option<Vec3>,
}

pub struct WantedField {
    pub field: GrassField,
    /// Where Bevy's origin lies in the field. Grass takes it as the render origin, and so draws in
    /// Bevy's own coordinates.
    pub origin: DVec3,
    /// None, if it is hidden.
    pub layers: RenderLayers,
}

pub struct Ground {
    pub field: Entity,
    pub mesh: AssetId<Mesh>,
    pub transform: Mat4,
    pub layers: RenderLayers,
}

type Placed<T> = (Entity, T, &'static GlobalTransform);
type Shown<T, V> = (Placed<T>, &'static V, Option<&'static RenderLayers>);
type GroundData = Shown<(&'static Mesh3d, Option<&'static Turf>), ViewVisibility>;
type IsGround = Or<(With<GrassField>, With<Turf>)>;

#[derive(SystemParam)]
pub struct Game<'w, 's> {
    time: Res<'w, Time>,
    wind: Res<'w, Wind>,
    fields: Query<'w, 's, Shown<&'static GrassField, InheritedVisibility>>,
    grounds: Query<'w, 's, GroundData, IsGround>,
    tramplers: Query<'w, 's, Placed<&'static Trampler>>,
    focus: Query<'w, 's, &'static GlobalTransform, With<TrailFocus>>,
}

pub fn extract(
    game: Extract<Game>,
    mut scene: ResMut<Scene>,
    mut last_positions: Local<EntityHashMap<Vec3>>,
) {
    scene.time = game.time.elapsed_secs_f64();
    scene.wind.clone_from(&game.wind);
    scene.focus = game.focus.iter().next().map(GlobalTransform::translation);

    scene.fields.clear();
    for ((entity, field, transform), visibility, layers) in &game.fields {
        let wanted = WantedField {
            field: field.clone(),
            origin: -transform.translation().as_dvec3(),
            layers: match visibility.get() {
                true => layers.cloned().unwrap_or_default(),
                false => RenderLayers::none(),
            },
        };
        scene.fields.insert(entity, wanted);
    }

    scene.grounds.clear();
    for ((entity, (mesh, turf), transform), visibility, layers) in &game.grounds {
        if visibility.get() {
            scene.grounds.push(Ground {
                field: turf.map_or(entity, |turf| turf.0),
                mesh: mesh.id(),
                transform: transform.to_matrix(),
                layers: layers.cloned().unwrap_or_default(),
            });
        }
    }

    scene.tramplers.clear();
    let before = std::mem::take(&mut *last_positions);
    for (entity, trampler, transform) in &game.tramplers {
        let centre = transform.translation();
        let axis = transform.affine().y_axis.normalize_or_zero() * trampler.length;
        let motion = before.get(&entity).map(|&before| centre - before);
        last_positions.insert(entity, centre);
        scene.tramplers.push(grass::Trampler {
            position: (centre - Vec3::from(axis) / 2.0).as_dvec3(),
            axis: axis.into(),
            radius: trampler.radius,
            motion: motion
                .filter(|motion| motion.length() <= TELEPORT)
                .unwrap_or_default(),
        });
    }
}
