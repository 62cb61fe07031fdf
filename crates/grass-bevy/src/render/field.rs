//! A field on the GPU, with a view for each camera and cascade that sees it.

use std::sync::Arc;

use bevy::ecs::entity::EntityHashMap;
use bevy::math::DVec3;
use bevy::pbr::MeshPipelineKey;
use bevy::prelude::*;
use grass::{Answer, Answers, Field, Frame, Grass, Maps, Pipeline, Raster, View, ViewSettings};
use terrain_hzb::{CullPipelines, GpuCuller, GpuHeightfield, Occluders, PyramidSettings};
use wgpu::CommandEncoder;
use wind_field::GpuWind;

use super::cameras::Eye;
use super::extract::{Scene, WantedField};
use super::pipelines::Passes;
use super::{Error, turf};
use crate::{GrassField, Wind};

/// What all fields use. Each kind of ground is compiled when a field first needs it.
#[derive(Resource)]
pub struct Shared {
    device: wgpu::Device,
    queue: wgpu::Queue,
    pub wind: GpuWind,
    level: Option<Grass>,
    hilly: Option<(Grass, CullPipelines)>,
}

/// Only the horizon is used: Bevy's depth is not drawn yet when grass grows.
fn culler(pipelines: &CullPipelines) -> Result<GpuCuller, Error> {
    let no_pyramid = PyramidSettings {
        max_size: UVec2::splat(16),
        ..default()
    };
    Ok(GpuCuller::new(pipelines, no_pyramid)?)
}

impl Shared {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        Self {
            device: device.clone(),
            queue: queue.clone(),
            wind: GpuWind::new(device),
            level: None,
            hilly: None,
        }
    }

    pub fn prepare(&mut self, wind: &Wind) {
        let prepared = self.wind.prepare(&self.queue, wind, DVec3::ZERO);
        prepared.expect("zero is a valid origin");
    }

    fn grass(&mut self, ground: Option<&GpuHeightfield>) -> Result<Grass, Error> {
        let wind = self.wind.wgsl(grass::WIND_GROUP);
        let mut answers = Answers {
            wind: Some(Answer::new(wind, self.wind.layout())),
            ..default()
        };
        Ok(match (ground, &self.level, &self.hilly) {
            (None, Some(grass), _) | (Some(_), _, Some((grass, _))) => grass.clone(),
            (None, None, _) => {
                let grass = Grass::new(&self.device, &self.queue, answers)?;
                self.level.insert(grass).clone()
            }
            (Some(ground), _, None) => {
                let pipelines = CullPipelines::new(&self.device);
                let culler = culler(&pipelines)?;
                let heights = ground.wgsl(grass::GROUND_GROUP);
                let occlusion = culler.wgsl(grass::OCCLUSION_GROUP);
                answers.ground = Some(Answer::new(heights, ground.layout()));
                answers.occlusion = Some(Answer::new(occlusion, culler.layout()));
                let grass = Grass::new(&self.device, &self.queue, answers)?;
                self.hilly.insert((grass, pipelines)).0.clone()
            }
        })
    }
}

pub struct GpuView {
    pub blades: View,
    culler: Option<GpuCuller>,
    /// For a shadow map or the prepass.
    pub depth: Option<Pipeline>,
    pub shaded: Option<Pipeline>,
    pub turf: Vec<turf::Patch>,
}

pub struct GpuField {
    pub grass: Grass,
    field: Field,
    ground: Option<GpuHeightfield>,
    ground_size: Option<UVec2>,
    maps: Option<Arc<Maps>>,
    /// Those prepared this frame, by the view's entity in the render world.
    pub views: EntityHashMap<GpuView>,
}

fn ground_size(field: &GrassField) -> Option<UVec2> {
    field.heightmap.as_ref().map(|heightmap| heightmap.size())
}

fn view_settings(field: &GrassField, key: MeshPipelineKey) -> ViewSettings {
    let (samples, raster) = match key.msaa_samples() {
        samples @ (1 | 4) => (samples, Raster::default()),
        _ => (1, Raster::Hardware),
    };
    ViewSettings {
        quality: field.quality,
        samples,
        raster,
        motion_vectors: key.contains(MeshPipelineKey::MOTION_VECTOR_PREPASS),
        stats: false,
        ..default()
    }
}

impl GpuField {
    pub fn new(shared: &mut Shared, wanted: &GrassField) -> Result<Self, Error> {
        let heightmap = wanted.heightmap.as_ref();
        let ground = heightmap.map(|heightmap| GpuHeightfield::new(&shared.device, heightmap));
        let grass = shared.grass(ground.as_ref())?;
        Ok(Self {
            field: Field::new(&grass, wanted.settings.clone())?,
            grass,
            ground,
            ground_size: ground_size(wanted),
            maps: None,
            views: default(),
        })
    }

    /// Everything else can change in place.
    pub fn suits(&self, wanted: &GrassField) -> bool {
        self.ground_size == ground_size(wanted)
    }

    pub fn prepare(
        &mut self,
        encoder: &mut CommandEncoder,
        shared: &Shared,
        scene: &Scene,
        WantedField { field, origin, .. }: &WantedField,
        eyes: &[Eye],
    ) -> Result<(), Error> {
        let Some(first) = eyes.first() else {
            return Ok(());
        };
        self.field.set_settings(&field.settings)?;
        if self.maps.as_ref().map(Arc::as_ptr) != field.maps.as_ref().map(Arc::as_ptr) {
            self.maps.clone_from(&field.maps);
            self.field.set_maps(field.maps.as_deref().cloned());
        }
        if let Some((ground, heightmap)) = self.ground.as_mut().zip(field.heightmap.as_ref()) {
            ground.prepare(&shared.queue, heightmap, *origin, first.position)?;
        }

        let focus = scene.focus.unwrap_or(first.position).as_dvec3() + origin;
        let mut tramplers = scene.tramplers.clone();
        tramplers
            .iter_mut()
            .for_each(|each| each.position += origin);
        if tramplers.len() > grass::MAX_TRAMPLERS {
            let away = |trampler: &grass::Trampler| trampler.position.distance_squared(focus);
            tramplers.sort_unstable_by(|one, other| away(one).total_cmp(&away(other)));
            tramplers.truncate(grass::MAX_TRAMPLERS);
        }
        let frame = Frame {
            time: scene.time,
            origin: *origin,
            tramplers: &tramplers,
            focus: Some(focus),
            ground: self.ground.as_ref().map(GpuHeightfield::bind_group),
            wind: Some(shared.wind.bind_group()),
            ..default()
        };
        Ok(self.field.prepare(encoder, &frame)?)
    }

    /// Grows the blades of one camera and its cascades, in the views of the last frame if it had any.
    pub fn look(
        &mut self,
        encoder: &mut CommandEncoder,
        shared: &Shared,
        WantedField { field, origin, .. }: &WantedField,
        eye: &Eye,
        passes: Passes,
        unused: &mut EntityHashMap<GpuView>,
    ) -> Result<(), Error> {
        let mut view = self.view(unused.remove(&eye.entity), view_settings(field, eye.key))?;
        let terrain = field.heightmap.as_deref().zip(self.ground.as_ref());
        if let (Some(_), Some((_, pipelines))) = (terrain, &shared.hilly) {
            let mut culler = view.culler.map_or_else(|| culler(pipelines), Ok)?;
            let seen = terrain_hzb::View::new(eye.camera.view, eye.camera.projection);
            let depth = None;
            let hills = Occluders { terrain, depth };
            culler.prepare(&shared.queue, encoder, *origin, &seen, hills)?;
            view.culler = Some(culler);
        }
        let camera = grass::Camera {
            occlusion: view.culler.as_ref().map(GpuCuller::bind_group),
            ..eye.camera
        };
        view.blades.prepare(encoder, &self.field, &camera)?;
        (view.shaded, view.depth, view.turf) = (Some(passes.shaded), passes.prepass, passes.turf);
        self.views.insert(eye.entity, view);

        let Some(settings) = field.shadow_range.map(ViewSettings::shadow) else {
            return Ok(());
        };
        settings.check().map_err(Error::ShadowRange)?;
        for &(entity, mut cascade) in &eye.cascades {
            cascade.detail = Some(&eye.camera);
            let mut view = self.view(unused.remove(&entity), settings)?;
            view.blades.prepare(encoder, &self.field, &cascade)?;
            view.depth.clone_from(&passes.shadow);
            self.views.insert(entity, view);
        }
        Ok(())
    }

    fn view(&self, last: Option<GpuView>, settings: ViewSettings) -> Result<GpuView, Error> {
        if let Some(mut view) = last {
            view.blades.set_settings(settings)?;
            return Ok(view);
        }
        Ok(GpuView {
            blades: View::new(&self.field, settings)?,
            culler: None,
            depth: None,
            shaded: None,
            turf: Vec::new(),
        })
    }
}
