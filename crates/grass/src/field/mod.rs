//! A field: the world data that every view of it shares.

mod frame;
mod mesh;
pub(crate) mod trampling;
pub(crate) mod uniform;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use encase::ShaderType;
pub use frame::{Frame, Lighting, MAX_TRAMPLERS, Trampler};
use glam::{DVec2, DVec3, UVec2};
use mesh::MeshGround;
pub use mesh::{MAX_MESH_TILES, Mesh};
use trampling::Trails;
use uniform::FieldUniform;
use wgpu::{BindGroup, BindingResource};

use crate::answers::layout_of;
use crate::layouts::{CANOPY_FORMAT, FieldResource, Layout, Resource};
use crate::maps::MapTextures;
use crate::{Error, GROUND_GROUP, Grass, MAX_SPECIES, Maps, Settings, Texel, gpu};

/// `GRASS_WIND_ROWS`.
const CANOPY_WINDS: u32 = 4;
/// As `canopy_table.wgsl` lays it out, for the mix and for each species.
const CANOPY_SIZE: UVec2 = UVec2::new(16, (2 + CANOPY_WINDS) * (1 + MAX_SPECIES as u32));

/// What views need from the latest [`Field::prepare`].
#[derive(Debug)]
pub(crate) struct Prepared {
    pub origin: DVec3,
    pub is_mesh: bool,
    pub ground: BindGroup,
    pub wind: BindGroup,
}

/// What a field keeps on the GPU.
#[derive(Debug)]
pub(crate) struct FieldResources {
    pub grass: Grass,
    uniform: wgpu::Buffer,
    canopy: wgpu::TextureView,
    maps: MapTextures,
    mesh: MeshGround,
    trails: Trails,
    /// Replaced along with any of the above, which tells views to bind them again.
    pub identity: Arc<()>,
}

impl FieldResources {
    /// `layer` is the layer of the trails that is written.
    pub fn find(&self, resource: FieldResource, layer: usize) -> BindingResource<'_> {
        use BindingResource::{Sampler, TextureView};
        match resource {
            FieldResource::Uniform => self.uniform.as_entire_binding(),
            FieldResource::Amounts => TextureView(&self.maps.amounts),
            FieldResource::Tints => TextureView(&self.maps.tints),
            FieldResource::MapSummary => TextureView(&self.maps.summary),
            FieldResource::Patches => TextureView(&self.grass.0.patches),
            FieldResource::Clamping => Sampler(&self.grass.0.clamping),
            FieldResource::Repeating => Sampler(&self.grass.0.repeating),
            FieldResource::Canopy => TextureView(&self.canopy),
            FieldResource::Trampling => self.trails.uniform.as_entire_binding(),
            FieldResource::Trails => TextureView(&self.trails.both_layers),
            FieldResource::LastTrails => TextureView(&self.trails.layers[layer ^ 1]),
            FieldResource::NextTrails => TextureView(&self.trails.layers[layer]),
            FieldResource::Triangles => self.mesh.triangles.as_entire_binding(),
        }
    }

    fn bind(&self, layout: &Layout, layer: usize) -> BindGroup {
        layout.bind(&self.grass.0.device, |resource| match resource {
            Resource::Field(resource) => self.find(resource, layer),
            Resource::View(_) => unreachable!("a field's passes bind nothing of a view"),
        })
    }

    fn show(&mut self, maps: MapTextures) {
        self.maps = maps;
        self.identity = Arc::default();
    }

    pub fn mesh_tiles(&self) -> u32 {
        self.mesh.tiles
    }
}

/// Grass in the world: its settings, painted maps and trails. Any number of [`View`](crate::View)s draw it.
#[derive(Debug)]
pub struct Field {
    pub(crate) resources: FieldResources,
    pub(crate) prepared: Option<Prepared>,
    settings: Settings,
    maps: Option<Maps>,
    /// Of `maps`, while they stream in and the old ones are still drawn.
    arriving: Option<MapTextures>,
    time: Option<f64>,
    /// Set once the GPU has baked the canopy, and shared with the encoder that is to do it meanwhile.
    is_baked: Arc<AtomicBool>,
    bake_group: BindGroup,
    trample_groups: [BindGroup; 2],
}

impl Field {
    /// A field that covers all the ground.
    pub fn new(grass: &Grass, settings: Settings) -> Result<Self, Error> {
        settings.check()?;
        let shared = &grass.0;
        let device = &shared.device;
        let mut canopy = gpu::texture_descriptor("grass canopy", CANOPY_SIZE, CANOPY_FORMAT);
        canopy.usage |= wgpu::TextureUsages::STORAGE_BINDING;
        let resources = FieldResources {
            grass: grass.clone(),
            uniform: gpu::uniform_buffer(device, "grass field", FieldUniform::min_size().get()),
            canopy: device
                .create_texture(&canopy)
                .create_view(&Default::default()),
            maps: MapTextures::new(device, &shared.queue, &Maps::unpainted()),
            mesh: MeshGround::new(shared, None)?,
            trails: Trails::new(device),
            identity: Arc::default(),
        };
        Ok(Self {
            bake_group: resources.bind(&shared.layouts.bake, 0),
            trample_groups: [0, 1].map(|layer| resources.bind(&shared.layouts.trample, layer)),
            resources,
            prepared: None,
            settings,
            maps: None,
            arriving: None,
            time: None,
            is_baked: Arc::default(),
        })
    }

    /// What grows.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Takes effect at the next [`prepare`](Self::prepare). Setting the current ones costs nothing.
    pub fn set_settings(&mut self, settings: &Settings) -> Result<(), Error> {
        if *settings != self.settings {
            settings.check()?;
            self.settings.clone_from(settings);
            self.is_baked = Arc::default();
        }
        Ok(())
    }

    /// The maps as painted so far, to save or to rebuild the field from.
    pub fn maps(&self) -> Option<&Maps> {
        self.maps.as_ref()
    }

    /// Replaces the maps, and returns the old ones. Without any, grass grows everywhere.
    ///
    /// They are uploaded at once, which for the largest takes several frames' time. During play, use
    /// [`stream_maps`](Self::stream_maps).
    pub fn set_maps(&mut self, maps: Option<Maps>) -> Option<Maps> {
        let shared = &self.resources.grass.0;
        let unpainted = Maps::unpainted();
        let shown = maps.as_ref().unwrap_or(&unpainted);
        self.resources
            .show(MapTextures::new(&shared.device, &shared.queue, shown));
        self.arriving = None;
        self.prepared = None;
        std::mem::replace(&mut self.maps, maps)
    }

    /// As [`set_maps`](Self::set_maps), but each [`prepare`](Self::prepare) after the next uploads half
    /// a million texels, and the old maps are drawn until all have arrived: 34 frames at most. Painting
    /// meanwhile changes the new ones.
    pub fn stream_maps(&mut self, maps: Maps) -> Option<Maps> {
        self.arriving = Some(MapTextures::blank(&self.resources.grass.0.device, &maps));
        self.maps.replace(maps)
    }

    /// As [`Maps::paint`], and uploads only that rectangle. It shows in the next submission.
    pub fn paint(
        &mut self,
        low: DVec2,
        high: DVec2,
        brush: impl FnMut(DVec2, &mut Texel),
    ) -> Result<(), Error> {
        let maps = self.maps.as_mut().ok_or(Error::NoMaps)?;
        maps.paint(low, high, brush);
        if let Some(changed) = maps.texels_within(low, high) {
            let textures = self.arriving.as_mut().unwrap_or(&mut self.resources.maps);
            textures.update(&self.resources.grass.0.queue, maps, changed);
        }
        Ok(())
    }

    /// Grows the field on a mesh instead of the answered ground, or with `None` on the ground again.
    /// The maps are projected onto it from above.
    pub fn set_mesh(&mut self, mesh: Option<&Mesh>) -> Result<(), Error> {
        self.resources.mesh = MeshGround::new(&self.resources.grass.0, mesh)?;
        self.resources.identity = Arc::default();
        self.prepared = None;
        Ok(())
    }

    /// Moves the field on to `frame`. Call it once a submission, after any change and before the views'.
    pub fn prepare(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        frame: &Frame,
    ) -> Result<(), Error> {
        frame.check()?;
        self.stream();
        let resources = &mut self.resources;
        let shared = &resources.grass.0;
        let bound = |name, answer, group: Option<&BindGroup>| match layout_of(answer) {
            Some(_) => group.cloned().ok_or(Error::MissingBindGroup(name)),
            None => Ok(shared.empty_group.clone()),
        };
        let prepared = Prepared {
            origin: frame.origin,
            is_mesh: resources.mesh.tiles > 0,
            ground: bound("ground", &shared.answers.ground, frame.ground)?,
            wind: bound("wind", &shared.answers.wind, frame.wind)?,
        };
        let last_time = self.time.replace(frame.time).unwrap_or(frame.time);
        let time_step = (frame.time - last_time).max(0.0);

        let maps = resources.maps.placement;
        let uniform = FieldUniform::new(&self.settings, maps, &resources.mesh, frame, time_step);
        shared
            .queue
            .write_buffer(&resources.uniform, 0, &gpu::encode(&uniform));
        // An encoder that is dropped unsubmitted lets go without setting it, and the bake is recorded again.
        if Arc::strong_count(&self.is_baked) == 1 && !self.is_baked.load(Ordering::Acquire) {
            let is_baked = self.is_baked.clone();
            encoder.on_submitted_work_done(move || is_baked.store(true, Ordering::Release));
            let mut pass = gpu::compute_pass(encoder, "grass canopy");
            pass.set_pipeline(&shared.kernels.bake);
            pass.set_bind_group(0, &self.bake_group, &[]);
            pass.dispatch_workgroups(1 + self.settings.species.len() as u32, CANOPY_WINDS, 1);
        }
        if resources.trails.advance(
            &shared.queue,
            &self.settings.trampling,
            frame,
            time_step,
            prepared.is_mesh,
        ) {
            let mut pass = gpu::compute_pass(encoder, "grass trampling");
            pass.set_pipeline(&shared.kernels.trample);
            pass.set_bind_group(0, &self.trample_groups[resources.trails.layer], &[]);
            pass.set_bind_group(GROUND_GROUP, &prepared.ground, &[]);
            pass.dispatch_workgroups(trampling::WORKGROUPS, trampling::WORKGROUPS, 1);
        }
        self.prepared = Some(prepared);
        Ok(())
    }

    fn stream(&mut self) {
        let (Some(maps), queue) = (&self.maps, &self.resources.grass.0.queue) else {
            return;
        };
        if let Some(arrived) = self
            .arriving
            .take_if(|textures| textures.stream(queue, maps))
        {
            self.resources.show(arrived);
            self.prepared = None;
        }
    }

    /// The GPU memory that it holds or shares with other fields, without its views'.
    pub fn gpu_bytes(&self) -> u64 {
        let resources = &self.resources;
        let shared = &resources.grass.0;
        let buffers = [
            &resources.uniform,
            &resources.mesh.triangles,
            &shared.indices,
        ]
        .map(wgpu::Buffer::size);
        let textures = [&resources.canopy, &shared.patches].map(gpu::texture_bytes);
        buffers.iter().chain(&textures).sum::<u64>()
            + resources.maps.bytes()
            + self.arriving.as_ref().map_or(0, MapTextures::bytes)
            + resources.trails.bytes()
    }
}
