//! A camera and a quality, in the form that `view.wgsl` reads.

use encase::ShaderType;
use glam::{DMat4, DVec3, IVec2, Mat4, UVec2, Vec2, Vec3, Vec3Swizzles, Vec4};

use crate::camera::Optics;
use crate::{Camera, Error, ViewSettings};

/// `GRASS_RINGS`.
pub(super) const RINGS: usize = 8;
pub(super) const RING_TILES: u32 = 32 * 32;
/// Tiles from the eye to a ring's edge, at least.
const RING_REACH: f32 = 15.0;
/// Metres. A camera this near to the one that decides its detail trims the same grass.
const EYES_APART: f64 = 0.1;

/// The tiles in the squares of the rings that reach `range`, and those of them that are considered:
/// each ring but the first leaves a quarter of its square to the ring inside it.
pub(super) fn ring_tiles(range: f32) -> (u32, u32) {
    let rings = 1 + (range / RING_REACH).max(1.0).log2().ceil() as u32;
    (rings * RING_TILES, RING_TILES / 4 * (1 + 3 * rings))
}

/// The camera as it was, for the next frame's motion vectors.
#[derive(Clone, Copy, Debug)]
pub(super) struct History {
    clip_from_world: DMat4,
    origin: DVec3,
}

#[derive(Debug, Default, ShaderType)]
pub(crate) struct ViewUniform {
    clip_from_world: Mat4,
    steady_clip_from_world: Mat4,
    previous_clip_from_world: Mat4,
    raster_from_world: Mat4,
    world_from_raster: Mat4,
    depth_from_raster: Vec4,
    planes: [Vec4; 5],
    near_plane: Vec4,
    viewer: Vec4,
    trim_viewer: Vec4,
    trim_near_plane: Vec4,
    detail_viewer: Vec4,
    centre: Vec3,
    own_pixel_size: f32,
    centre_cell: IVec2,
    pixel_size: Vec2,
    size: UVec2,
    range: f32,
    density: f32,
    thinnest: f32,
    curve_error: f32,
    max_segments: f32,
    compute_below: f32,
    budget: u32,
    tile_count: u32,
    samples: u32,
    motion_vectors: u32,
}

impl ViewUniform {
    pub(super) fn new(
        settings: &ViewSettings,
        camera: &Camera,
        origin: DVec3,
        tile_count: u32,
        history: Option<History>,
    ) -> Result<(Self, History), Error> {
        let own = Optics::new(camera)?;
        let detail = Optics::new(camera.detail.unwrap_or(camera))?;
        let frustum = Optics::new(camera.frustum.unwrap_or(camera))?;
        let is_one_of_two_eyes =
            camera.detail.is_some() && detail.viewer().distance(frustum.viewer()) < EYES_APART;
        let trimming = if is_one_of_two_eyes {
            &detail
        } else {
            &frustum
        };
        let now = History {
            clip_from_world: own.clip_from_world,
            origin,
        };
        let before = history.unwrap_or(now);
        let previous = before.clip_from_world * DMat4::from_translation(origin - before.origin);
        let clip_from_world = own.jittered_clip_from_world();
        let raster_from_world = own.raster_from_world();
        let world_from_raster = raster_from_world
            .try_inverse()
            .ok_or(Error::Matrix("projection"))?;
        let quality = &settings.quality;
        let uniform = Self {
            clip_from_world: clip_from_world.as_mat4(),
            steady_clip_from_world: own.clip_from_world.as_mat4(),
            previous_clip_from_world: previous.as_mat4(),
            raster_from_world: raster_from_world.as_mat4(),
            world_from_raster: world_from_raster.as_mat4(),
            depth_from_raster: (clip_from_world * world_from_raster).row(2).as_vec4(),
            planes: frustum.culling_planes().map(|plane| plane.as_vec4()),
            near_plane: own.depth_planes()[0].as_vec4(),
            viewer: own.viewer().as_vec4(),
            trim_viewer: trimming.viewer().as_vec4(),
            trim_near_plane: trimming.depth_planes()[0].as_vec4(),
            detail_viewer: detail.viewer().as_vec4(),
            centre: detail.centre().as_vec3(),
            own_pixel_size: own.pixel_size() as f32,
            centre_cell: (detail.centre() + origin).xz().floor().as_ivec2(),
            pixel_size: detail.pixel_size_by_distance(quality.lines).as_vec2(),
            size: camera.size,
            range: quality.range,
            density: quality.density,
            thinnest: quality.thinnest,
            curve_error: quality.curve_error,
            max_segments: quality.max_segments as f32,
            compute_below: settings.raster.compute_below(),
            budget: quality.budget,
            tile_count,
            samples: settings.samples,
            motion_vectors: settings.motion_vectors.into(),
        };
        Ok((uniform, now))
    }
}
