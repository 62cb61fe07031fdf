//! Bind group 1 of every pipeline: the view, the daylight and the shadow maps.

use encase::ShaderType;
use glam::{Mat4, UVec2, Vec2, Vec3, Vec3Swizzles, vec2};
use terrain_hzb::{Tier, View};
use wgpu::BindingResource::{Sampler, TextureView};

use super::Inspection;
use super::cascades::{self, CASCADES, Cascade};
use super::pipeline::{DEPTH_FORMAT, shader};
use crate::art::textures;
use crate::gpu::{Gpu, UNIFORM, color_texture};
use crate::settings::Settings;
use crate::world::World;
use crate::world::daylight::Daylight;

pub const WGSL: &str = shader!("scene.wgsl");
pub const GROUP: u32 = 1;
/// Views are numbered: the cascades from the nearest, then the eye's.
pub const EYE: usize = CASCADES;
pub const VIEWS: usize = CASCADES + 1;

const TIME_PERIOD: f64 = 1000.0;
/// Repeats of the clouds' texture in each period. Whole, so that they do not jump when time wraps.
const CLOUD_DRIFT: Vec2 = vec2(-2.0, 1.0);
const FIRST_CLOUDS: Vec2 = vec2(0.31, 0.62);

/// `Scene` in `scene.wgsl`.
#[derive(ShaderType)]
struct Uniform {
    clip_from_eye: Mat4,
    right: Vec3,
    up: Vec3,
    eye: Vec3,
    time: f32,
    map_centre: Vec3,
    water_level: f32,
    cloud_drift: Vec2,
    lens: Vec2,
    daylight: Daylight,
    shadow_from_eye: [Mat4; CASCADES],
    shadow_reach: Vec3,
    shadow_texel: Vec3,
    prop_range: f32,
    mean_wind: Vec3,
    shows_rings: u32,
    shows_tiles: u32,
    brush: Vec3,
}

pub struct Scene {
    pub layout: wgpu::BindGroupLayout,
    pub shadow_maps: [wgpu::TextureView; CASCADES],
    pub shadow_resolution: u32,
    /// Metres from the eye to the farthest prop that each view draws.
    pub prop_ranges: [f32; VIEWS],
    noise: wgpu::TextureView,
    uniforms: [wgpu::Buffer; VIEWS],
    groups: [wgpu::BindGroup; VIEWS],
}

impl Scene {
    pub fn new(gpu: &Gpu, shadow_resolution: u32) -> Self {
        let noise = gpu.picture("noise", [textures::noise()]);
        Self::with_noise(gpu, noise, shadow_resolution)
    }

    /// Keeps the noise, which would take a frame or more to generate again.
    pub fn resized(&self, gpu: &Gpu, shadow_resolution: u32) -> Self {
        Self::with_noise(gpu, self.noise.clone(), shadow_resolution)
    }

    fn with_noise(gpu: &Gpu, noise: wgpu::TextureView, shadow_resolution: u32) -> Self {
        let shadow_binding = wgpu::BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Depth,
            view_dimension: wgpu::TextureViewDimension::D2Array,
            multisampled: false,
        };
        let types = [
            UNIFORM,
            shadow_binding,
            wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Comparison),
            color_texture(wgpu::TextureViewDimension::D2),
            wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering),
        ];
        let layout = gpu.layout(
            wgpu::ShaderStages::VERTEX_FRAGMENT | wgpu::ShaderStages::COMPUTE,
            &types,
        );

        let maps = |side| {
            gpu.target(
                "shadows",
                UVec2::splat(side),
                CASCADES as u32,
                DEPTH_FORMAT,
                1,
            )
        };
        let shadows = maps(shadow_resolution);
        // A pass cannot bind the texture that it draws into, so the cascades get a stand-in.
        let [stand_in, all_shadows] =
            [&maps(1), &shadows].map(|maps| maps.create_view(&Default::default()));
        let smooth = wgpu::SamplerDescriptor {
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            ..Default::default()
        };
        let comparing = gpu.device.create_sampler(&wgpu::SamplerDescriptor {
            compare: Some(wgpu::CompareFunction::GreaterEqual),
            ..smooth.clone()
        });
        let tiling = gpu.device.create_sampler(&wgpu::SamplerDescriptor {
            address_mode_u: wgpu::AddressMode::Repeat,
            address_mode_v: wgpu::AddressMode::Repeat,
            mipmap_filter: wgpu::MipmapFilterMode::Linear,
            ..smooth
        });

        let size = Uniform::min_size().get();
        let uniforms = [(); VIEWS].map(|()| gpu.buffer("scene", wgpu::BufferUsages::UNIFORM, size));
        let groups = std::array::from_fn(|view| {
            let resources = [
                uniforms[view].as_entire_binding(),
                TextureView(if view == EYE { &all_shadows } else { &stand_in }),
                Sampler(&comparing),
                TextureView(&noise),
                Sampler(&tiling),
            ];
            gpu.bind(&layout, resources)
        });
        let shadow_maps = std::array::from_fn(|layer| {
            shadows.create_view(&wgpu::TextureViewDescriptor {
                dimension: Some(wgpu::TextureViewDimension::D2),
                base_array_layer: layer as u32,
                array_layer_count: Some(1),
                ..Default::default()
            })
        });
        Self {
            layout,
            shadow_maps,
            shadow_resolution,
            prop_ranges: [0.0; VIEWS],
            noise,
            uniforms,
            groups,
        }
    }

    /// Returns each view, set to cull by its frustum.
    pub fn prepare(
        &mut self,
        gpu: &Gpu,
        world: &World,
        settings: &Settings,
        inspection: &Inspection,
    ) -> [View; VIEWS] {
        let daylight = settings.weather.daylight();
        let (camera, origin) = (&world.camera, world.origin());
        let reaches = cascades::reaches(settings.tree_range);
        let cascades = reaches
            .map(|reach| Cascade::new(camera, daylight.to_sun, reach, self.shadow_resolution));
        let views_from = |origin| -> [View; VIEWS] {
            std::array::from_fn(|index| View {
                tier: Tier::Frustum,
                ..match cascades.get(index) {
                    Some(cascade) => View::new(cascade.view(origin), cascade.projection),
                    None => View::new(camera.view(origin), camera.projection()),
                }
            })
        };
        let from_eye = views_from(camera.eye);
        let clip_from_eye = |view: usize| from_eye[view].projection * from_eye[view].view;

        self.prop_ranges = std::array::from_fn(|view| {
            let casting = reaches
                .get(view)
                .map(|&reach| cascades::caster_range(reach, daylight.to_sun));
            settings.tree_range.min(casting.unwrap_or(f32::MAX))
        });
        let time = (world.wind.time().as_secs_f64() % TIME_PERIOD) as f32;
        let brush = inspection
            .brush
            .map(|(at, radius)| (at - origin).as_vec3().xz().extend(radius));
        for (index, buffer) in self.uniforms.iter().enumerate() {
            let uniform = Uniform {
                clip_from_eye: clip_from_eye(index),
                right: from_eye[index].view.row(0).truncate(),
                up: from_eye[index].view.row(1).truncate(),
                eye: (camera.eye - origin).as_vec3(),
                time,
                map_centre: (world.land.centre - origin).as_vec3(),
                water_level: world
                    .land
                    .water_level()
                    .map_or(-1e12, |level| level - origin.y as f32),
                cloud_drift: FIRST_CLOUDS + CLOUD_DRIFT * time / TIME_PERIOD as f32,
                lens: camera.lens(),
                daylight,
                shadow_from_eye: std::array::from_fn(clip_from_eye),
                shadow_reach: reaches.into(),
                shadow_texel: cascades.each_ref().map(|cascade| cascade.texel).into(),
                prop_range: self.prop_ranges[index],
                mean_wind: world.wind.mean_velocity(),
                shows_rings: inspection.shows_rings.into(),
                shows_tiles: inspection.shows_tiles.into(),
                brush: brush.unwrap_or_default(),
            };
            gpu.write_uniform(buffer, &uniform);
        }
        views_from(origin)
    }

    pub fn bind_group(&self, view: usize) -> &wgpu::BindGroup {
        &self.groups[view]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::art::models::Corner;
    use crate::world::scatter::Prop;

    #[test]
    fn rust_and_wgsl_agree_on_the_sizes_of_shared_structs() {
        let source = [WGSL, shader!("prop.wgsl"), shader!("props.wgsl")].concat();
        let module = test_support::validate_wgsl(&source, Default::default());
        let size_in_wgsl = |name| {
            let mut types = module.types.iter().map(|(_, ty)| ty);
            let found = types.find(|ty| ty.name.as_deref() == Some(name)).unwrap();
            found.inner.size(module.to_ctx()) as usize
        };
        assert_eq!(size_in_wgsl("Scene"), Uniform::min_size().get() as usize);
        assert_eq!(
            size_in_wgsl("Daylight"),
            Daylight::min_size().get() as usize
        );
        assert_eq!(size_in_wgsl("Prop"), size_of::<Prop>());
        assert_eq!(size_in_wgsl("Corner"), size_of::<Corner>());
    }
}
