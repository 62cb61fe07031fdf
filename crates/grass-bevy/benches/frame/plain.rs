//! The same field, wind, camera and cascades with nothing of Bevy's in the frame.

use bevy::light::{CascadeShadowConfig, cascade::Cascades};
use bevy::math::DVec3;
use bevy::prelude::*;
use bevy::render::render_resource::{BindGroupEntries, BindGroupLayoutEntries, binding_types::*};
use grass_bevy::grass::{
    self, Answer, Answers, Field, Frame, Grass, Hook, Pass, Pipeline, Shading, View, ViewSettings,
};
use grass_bevy::wind_field::GpuWind;
use grass_bevy::{GrassField, Wind};
use wgpu::TextureFormat::{Depth32Float, Rgba16Float};
use wgpu::util::DeviceExt;

use crate::timer::Timer;

/// Metres from the middle to the edge.
pub const GROUND: f32 = 1000.0;
pub const TO_SUN: Vec3 = Vec3::new(-0.6, 0.55, -0.45);
const NEARER: wgpu::CompareFunction = wgpu::CompareFunction::GreaterEqual;
const SHADOW_SIZE: UVec2 = UVec2::splat(2048);
/// Of Bevy's four, those that the default shadow range reaches.
const CASTING_CASCADES: usize = 2;

pub struct Plain {
    field: Field,
    wind: GpuWind,
    eye: (View, grass::Camera<'static>),
    casters: Vec<(View, grass::Camera<'static>, wgpu::TextureView)>,
    blades: Pipeline,
    casting: Pipeline,
    turf: wgpu::RenderPipeline,
    sun: wgpu::BindGroup,
    colour: wgpu::TextureView,
    resolved: Option<wgpu::TextureView>,
    depth: wgpu::TextureView,
}

fn texture(
    device: &wgpu::Device,
    size: UVec3,
    format: wgpu::TextureFormat,
    sample_count: u32,
) -> wgpu::TextureView {
    let texture = device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d {
            width: size.x,
            height: size.y,
            depth_or_array_layers: size.z,
        },
        mip_level_count: 1,
        sample_count,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    });
    texture.create_view(&default())
}

fn begin<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    colours: &[Option<wgpu::RenderPassColorAttachment>],
    depth: &wgpu::TextureView,
) -> wgpu::RenderPass<'a> {
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: colours,
        depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
            view: depth,
            depth_ops: Some(default()),
            stencil_ops: None,
        }),
        ..default()
    })
}

/// The layout and group of `plain.wgsl`.
fn bind_sun(
    device: &wgpu::Device,
    numbers: impl Iterator<Item = f32>,
    shadow_map: &wgpu::TextureView,
) -> (wgpu::BindGroupLayout, wgpu::BindGroup) {
    let uniform = device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
        label: None,
        contents: &numbers.flat_map(f32::to_le_bytes).collect::<Vec<_>>(),
        usage: wgpu::BufferUsages::UNIFORM,
    });
    let comparing = device.create_sampler(&wgpu::SamplerDescriptor {
        mag_filter: wgpu::FilterMode::Linear,
        min_filter: wgpu::FilterMode::Linear,
        compare: Some(NEARER),
        ..default()
    });
    let kinds = (
        uniform_buffer_sized(false, None),
        texture_2d_array(wgpu::TextureSampleType::Depth),
        sampler(wgpu::SamplerBindingType::Comparison),
    );
    let layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
        label: None,
        entries: &BindGroupLayoutEntries::sequential(wgpu::ShaderStages::FRAGMENT, kinds),
    });
    let resources = (
        uniform.as_entire_binding(),
        wgpu::BindingResource::TextureView(shadow_map),
        wgpu::BindingResource::Sampler(&comparing),
    );
    let group = device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout: &layout,
        entries: &BindGroupEntries::sequential(resources),
    });
    (layout, group)
}

fn turf_pipeline(
    device: &wgpu::Device,
    wgsl: String,
    groups: [&wgpu::BindGroupLayout; 3],
    pass: &Pass,
) -> wgpu::RenderPipeline {
    let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor {
        label: None,
        source: wgpu::ShaderSource::Wgsl(wgsl.into()),
    });
    let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        bind_group_layouts: &groups.map(Some),
        ..default()
    });
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: Some(&layout),
        vertex: wgpu::VertexState {
            module,
            entry_point: None,
            compilation_options: default(),
            buffers: &[],
        },
        primitive: wgpu::PrimitiveState {
            topology: wgpu::PrimitiveTopology::TriangleStrip,
            ..default()
        },
        depth_stencil: Some(pass.depth.clone()),
        multisample: wgpu::MultisampleState {
            count: pass.samples,
            ..default()
        },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: default(),
            targets: &pass.targets,
        }),
        multiview_mask: None,
        cache: None,
    })
}

impl Plain {
    /// Copies the scene as it stands in `world`.
    pub fn new(
        world: &World,
        Timer { device, queue, .. }: &Timer,
        eye: Entity,
        sun: Entity,
    ) -> Result<Self> {
        let (camera, place, msaa) = world
            .entity(eye)
            .components::<(&Camera, &GlobalTransform, &Msaa)>();
        let (light, cascades, config) =
            world
                .entity(sun)
                .components::<(&DirectionalLight, &Cascades, &CascadeShadowConfig)>();
        let (size, samples) = (
            camera.physical_viewport_size().ok_or("no target")?,
            msaa.samples(),
        );
        let camera = grass::Camera::new(place.to_matrix().inverse(), camera.clip_from_view(), size);
        let cascades = cascades
            .cascades
            .get(&eye)
            .filter(|_| light.shadow_maps_enabled)
            .map_or(&[][..], Vec::as_slice);

        let mut wind = GpuWind::new(device);
        wind.prepare(queue, world.resource::<Wind>(), DVec3::ZERO)?;
        let blowing = Some(Answer::new(wind.wgsl(grass::WIND_GROUP), wind.layout()));
        let grass = Grass::new(
            device,
            queue,
            Answers {
                wind: blowing,
                ..default()
            },
        )?;
        let wanted = GrassField::default();
        let field = Field::new(&grass, wanted.settings)?;
        let view = View::new(
            &field,
            ViewSettings {
                samples,
                stats: false,
                ..default()
            },
        )?;

        let shadow_map = texture(device, SHADOW_SIZE.extend(4), Depth32Float, 1);
        let mut casters = Vec::new();
        for (base_array_layer, cascade) in (0..).zip(cascades).take(CASTING_CASCADES) {
            let layer = wgpu::TextureViewDescriptor {
                base_array_layer,
                array_layer_count: Some(1),
                dimension: Some(wgpu::TextureViewDimension::D2),
                ..default()
            };
            casters.push((
                View::new(
                    &field,
                    ViewSettings::shadow(wanted.shadow_range.ok_or("no shadows")?),
                )?,
                grass::Camera::new(
                    cascade.world_from_cascade.inverse(),
                    cascade.clip_from_cascade,
                    SHADOW_SIZE,
                ),
                shadow_map.texture().create_view(&layer),
            ));
        }
        let matrices = (0..4).map(|index| {
            cascades
                .get(index)
                .map_or(Mat4::ZERO, |cascade| cascade.clip_from_world)
        });
        let numbers = matrices
            .flat_map(|matrix| matrix.to_cols_array())
            .chain(config.bounds.clone());
        let (sun_layout, sun) = bind_sun(device, numbers, &shadow_map);

        let shade = format!(
            "const GROUND = {GROUND:?};\nconst SHADOWS = {};\n{}",
            light.shadow_maps_enabled,
            include_str!("plain.wgsl")
        );
        let hook = shade.clone()
            + "fn grass_shade(surface: GrassSurface) -> GrassOutput { return GrassOutput(vec4f(shade(surface), 1.0)); }";
        let pass = Pass {
            samples,
            shading: Shading::Hook(Hook {
                wgsl: &hook,
                layouts: &[&sun_layout],
                motion_vectors: false,
            }),
            ..Pass::forward(Rgba16Float, Depth32Float, NEARER)
        };
        let turf = shade + &grass::wgsl::turf(0) + &wind.wgsl(2) + include_str!("plain_turf.wgsl");
        Ok(Self {
            blades: Pipeline::new(&grass, &pass)?,
            casting: Pipeline::new(&grass, &Pass::depth_only(Depth32Float, NEARER))?,
            turf: turf_pipeline(
                device,
                turf,
                [grass.turf_layout(), &sun_layout, wind.layout()],
                &pass,
            ),
            colour: texture(device, size.extend(1), Rgba16Float, samples),
            resolved: (samples > 1).then(|| texture(device, size.extend(1), Rgba16Float, 1)),
            depth: texture(device, size.extend(1), Depth32Float, samples),
            eye: (view, camera),
            field,
            wind,
            casters,
            sun,
        })
    }

    /// One frame, which without grass only clears and resolves.
    pub fn time(&mut self, timer: &Timer, has_grass: bool) -> Result<f32> {
        let mut encoder = timer.device.create_command_encoder(&default());
        timer.stamp(&mut encoder, 0);
        let (view, camera) = &mut self.eye;
        if has_grass {
            let lighting = grass::Lighting {
                sun_direction: TO_SUN,
                ..default()
            };
            self.field.prepare(
                &mut encoder,
                &Frame {
                    lighting,
                    wind: Some(self.wind.bind_group()),
                    ..default()
                },
            )?;
            view.prepare(&mut encoder, &self.field, camera)?;
            for (caster, cascade, _) in &mut self.casters {
                caster.prepare(
                    &mut encoder,
                    &self.field,
                    &grass::Camera {
                        detail: Some(camera),
                        ..*cascade
                    },
                )?;
            }
        }
        for (caster, _, layer) in &self.casters {
            let mut pass = begin(&mut encoder, &[], layer);
            if has_grass {
                caster.draw(&mut pass, &self.casting)?;
            }
        }
        let colour = wgpu::RenderPassColorAttachment {
            view: &self.colour,
            depth_slice: None,
            resolve_target: self.resolved.as_ref(),
            ops: default(),
        };
        let mut pass = begin(&mut encoder, &[Some(colour)], &self.depth);
        if has_grass {
            pass.set_bind_group(1, &self.sun, &[]);
            view.draw(&mut pass, &self.blades)?;
            pass.set_pipeline(&self.turf);
            pass.set_bind_group(0, view.turf_bind_group(), &[]);
            pass.set_bind_group(2, self.wind.bind_group(), &[]);
            pass.draw(0..4, 0..1);
        }
        drop(pass);
        timer.stamp(&mut encoder, 1);
        timer.queue.submit([encoder.finish()]);
        Ok(timer.microseconds())
    }
}
