//! Bevy's lighting as plain WGSL, for grass's hook.
//!
//! Bevy's own cache gives out only finished modules, so a second one, fed the same shaders, resolves
//! the imports of `lights.wesl` and keeps the text.

use std::sync::Arc;

use bevy::asset::uuid::Uuid;
use bevy::prelude::*;
use bevy::render::Extract;
use bevy::shader::{ShaderCache, ShaderCacheError, ShaderCacheSource, ShaderDefVal};

use super::Error;

const LIGHTS: AssetId<Shader> = AssetId::Uuid {
    uuid: Uuid::from_u128(0x6a1d_37c4_90be_4f52_a8e3_5c07_d2b9_4e61),
};

#[derive(Resource)]
pub struct Shaders {
    cache: ShaderCache<String, ()>,
    /// Whether a shader that the lighting imports was reloaded.
    pub is_stale: bool,
    /// Whether shaders arrived this frame. More may follow, and Bevy warns of each missing import.
    is_loading: bool,
}

impl Default for Shaders {
    fn default() -> Self {
        let mut cache = ShaderCache::new((), |(), source, _| match source {
            ShaderCacheSource::Wgsl(text) => Ok(text),
            ShaderCacheSource::SpirV(_) => unreachable!("only `lights.wesl` is asked for"),
        });
        let lights = include_str!("../../shaders/lights.wesl");
        cache.set_shader(LIGHTS, Shader::from_wesl(lights, "grass_bevy/lights.wesl"));
        Self {
            cache,
            is_stale: false,
            is_loading: true,
        }
    }
}

impl Shaders {
    /// `bevy_shade(surface)`, for a view whose meshes are compiled with `defs`.
    pub fn lighting(
        &mut self,
        device: &wgpu::Device,
        mut defs: Vec<ShaderDefVal>,
    ) -> Result<String, Error> {
        if self.is_loading {
            return Err(Error::Loading);
        }
        // Bevy's pipeline cache adds these to every shader.
        let buffers = device.limits().max_storage_buffers_per_shader_stage;
        let name = "AVAILABLE_STORAGE_BUFFER_BINDINGS";
        defs.push(ShaderDefVal::UInt(name.into(), buffers));
        let at_least =
            |least| ShaderDefVal::Bool(format!("{name}__GE_{least}").into(), buffers >= least);
        defs.extend([3, 6].map(at_least));

        match self.cache.get(0, LIGHTS, &defs) {
            Ok(lights) => {
                Ok(Arc::unwrap_or_clone(lights) + include_str!("../../shaders/shade.wgsl"))
            }
            Err(ShaderCacheError::ShaderImportNotYetAvailable) => Err(Error::Loading),
            Err(error) => Err(Error::Lighting(error.to_string())),
        }
    }
}

pub fn extract(
    mut shaders: ResMut<Shaders>,
    assets: Extract<Res<Assets<Shader>>>,
    mut events: Extract<MessageReader<AssetEvent<Shader>>>,
) {
    shaders.is_loading = !events.is_empty();
    for event in events.read() {
        let dependents = match *event {
            AssetEvent::Added { id } | AssetEvent::Modified { id } => match assets.get(id) {
                Some(shader) => shaders.cache.set_shader(id, shader.clone()),
                None => continue,
            },
            AssetEvent::Removed { id } => shaders.cache.remove(id),
            _ => continue,
        };
        shaders.is_stale |= !dependents.is_empty();
    }
}
