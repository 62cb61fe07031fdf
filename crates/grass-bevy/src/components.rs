//! What a game spawns.

use std::sync::Arc;

use bevy::asset::RenderAssetUsages;
use bevy::math::DVec3;
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::prelude::*;
use grass::{Maps, Preset, Quality, Settings};
use terrain_hzb::Heightfield;

/// A field of grass. Any change shows in the next frame.
///
/// It follows the entity's translation, `Visibility` and `RenderLayers`, but neither turns nor
/// scales. A `Mesh3d` on the same entity is its ground: see [`Turf`]. While a value is out of range
/// the field is not drawn, and the log names that value.
#[derive(Component, Clone)]
#[require(Transform, Visibility)]
pub struct GrassField {
    /// What grows.
    pub settings: Settings,
    /// The ground, whose hills also cull the grass behind them. Without one it is level and endless.
    pub heightmap: Option<Arc<Heightfield>>,
    /// Where it grows, how tall and in what tint. Without any, everywhere.
    pub maps: Option<Arc<Maps>>,
    /// How finely each camera draws it.
    pub quality: Quality,
    /// Metres from a camera, 1 or more, within which blades cast the shadows of directional lights.
    pub shadow_range: Option<f32>,
}

impl GrassField {
    /// A preset on level ground.
    pub fn new(preset: Preset) -> Self {
        Self {
            settings: preset.settings(),
            heightmap: None,
            maps: None,
            quality: Quality::default(),
            shadow_range: Some(16.0),
        }
    }

    /// The same field on a heightmap. [`ground_mesh`] makes the ground to match.
    pub fn on(self, heightmap: impl Into<Arc<Heightfield>>) -> Self {
        Self {
            heightmap: Some(heightmap.into()),
            ..self
        }
    }
}

impl Default for GrassField {
    fn default() -> Self {
        Self::new(Preset::default())
    }
}

/// Marks a `Mesh3d` as more ground of the given [`GrassField`], such as a chunk of terrain.
///
/// Blades thin out with distance, and turf takes over their colour. It is laid over the mesh's own
/// opaque material, which still shows wherever nothing grows.
#[derive(Component, Clone, Copy, Debug)]
pub struct Turf(pub Entity);

/// A capsule round the entity's origin that presses grass down along its path.
///
/// A move of more than 10 m in one frame is a teleport, and leaves no trail.
#[derive(Component, Clone, Copy, Debug)]
#[require(Transform)]
pub struct Trampler {
    /// In metres, whatever the entity's scale.
    pub radius: f32,
    /// Metres between the centres of its two ends, along the entity's Y axis.
    pub length: f32,
}

impl Trampler {
    /// A ball.
    pub fn sphere(radius: f32) -> Self {
        Self {
            radius,
            length: 0.0,
        }
    }
}

/// Marks the entity round which trails are kept, out to `Settings::trampling.range`. Without one,
/// that is the first camera to draw the field.
#[derive(Component, Clone, Copy, Debug, Default)]
#[require(Transform)]
pub struct TrailFocus;

/// The wind in every field. Change it, add blasts to it, and sample it for your own things.
#[derive(Resource, Clone, Debug, Default, Deref, DerefMut)]
pub struct Wind(pub wind_field::Wind);

/// The very triangles that blades on `heightmap` are rooted in: two for each cell.
pub fn ground_mesh(heightmap: &Heightfield) -> Mesh {
    let mesh = heightmap
        .mesh(heightmap.vertices(), 1, DVec3::ZERO)
        .expect("a heightfield holds its own vertices");
    Mesh::new(
        PrimitiveTopology::TriangleList,
        RenderAssetUsages::default(),
    )
    .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, mesh.positions)
    .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, mesh.normals)
    .with_inserted_indices(Indices::U32(mesh.indices))
}
