//! A plain host for grass, for its tests and benchmarks: ground with turf, a flat sky, pictures in
//! linear light, and the reference picture that faster ones are judged against.

mod image;
mod reference;

use std::collections::HashMap;

use glam::camera::rh::{proj::directx, view::look_to_mat4};
use glam::{UVec2, Vec3};
use grass::{Answer, Answers, Camera, Field, Frame, Grass, Pass, Pipeline, Settings, View};
pub use image::{Band, Image};
use test_support::Gpu;
use wgpu::{CommandEncoder, CompareFunction, RenderPass, TextureFormat};

/// Of the stage's colour target.
pub const COLOUR: TextureFormat = TextureFormat::Rgba16Float;
/// Of the stage's depth target.
pub const DEPTH: TextureFormat = TextureFormat::Depth32Float;

/// `STAGE_CELLS`.
const CELLS: u32 = 160;
const SKY: wgpu::Color = wgpu::Color {
    r: 0.5,
    g: 0.65,
    b: 0.85,
    a: 0.0,
};
const LEVEL_GROUND: &str = "
    fn ground_height(xz: vec2f) -> f32 { return -grass_field.origin_altitude; }
    fn ground_normal(xz: vec2f) -> vec3f { return vec3f(0.0, 1.0, 0.0); }";
const BREEZE: &str =
    "fn wind_velocity(position: vec3f) -> vec3f { return grass_breeze(position, 0.0); }";

/// A camera with reversed, infinite depth. Angles are degrees; a yaw of 0 looks along -Z.
pub fn camera(
    eye: Vec3,
    yaw: f32,
    pitch: f32,
    fov: f32,
    size: impl Into<UVec2>,
) -> Camera<'static> {
    let size = size.into();
    let turn = glam::Quat::from_euler(
        glam::EulerRot::YXZ,
        -yaw.to_radians(),
        pitch.to_radians(),
        0.0,
    );
    let aspect = size.x as f32 / size.y as f32;
    let projection = directx::perspective_infinite_reverse(fov.to_radians(), aspect, 0.05);
    Camera::new(
        look_to_mat4(eye, turn * Vec3::NEG_Z, turn * Vec3::Y),
        projection,
        size,
    )
}

fn is_reversed(camera: &Camera) -> bool {
    let depth = |distance: f32| camera.projection.project_point3(Vec3::NEG_Z * distance).z;
    depth(1.0) > depth(2.0)
}

/// Colour and depth to draw into.
pub struct Target {
    /// With one sample, after resolving.
    pub colour: wgpu::Texture,
    /// With the target's samples.
    pub depth: wgpu::Texture,
    views: [wgpu::TextureView; 2],
    multisampled: Option<wgpu::TextureView>,
    is_reversed: bool,
}

impl Target {
    /// Of the camera's size and its direction of depth.
    pub fn new(gpu: &Gpu, camera: &Camera, samples: u32) -> Self {
        let size = camera.size.max(UVec2::ONE).to_array();
        let view = |texture: &wgpu::Texture| texture.create_view(&Default::default());
        let (colour, depth) = (
            gpu.target(size, COLOUR, 1),
            gpu.target(size, DEPTH, samples),
        );
        Self {
            views: [&colour, &depth].map(view),
            multisampled: (samples > 1).then(|| view(&gpu.target(size, COLOUR, samples))),
            is_reversed: is_reversed(camera),
            colour,
            depth,
        }
    }

    /// The built-in lighting for this target.
    pub fn forward(&self) -> Pass<'static> {
        let compare = if self.is_reversed {
            CompareFunction::Greater
        } else {
            CompareFunction::Less
        };
        Pass {
            samples: self.depth.sample_count(),
            ..Pass::forward(COLOUR, DEPTH, compare)
        }
    }

    /// A pass that starts from the sky.
    pub fn begin<'a>(&self, encoder: &'a mut CommandEncoder) -> RenderPass<'a> {
        let [colour, depth] = &self.views;
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: self.multisampled.as_ref().unwrap_or(colour),
                depth_slice: None,
                resolve_target: self.multisampled.is_some().then_some(colour),
                ops: wgpu::Operations {
                    load: wgpu::LoadOp::Clear(SKY),
                    store: wgpu::StoreOp::Store,
                },
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: depth,
                depth_ops: Some(wgpu::Operations {
                    load: wgpu::LoadOp::Clear(if self.is_reversed { 0.0 } else { 1.0 }),
                    store: wgpu::StoreOp::Store,
                }),
                stencil_ops: None,
            }),
            ..Default::default()
        })
    }
}

/// Samples, and whether depth is reversed.
type Kind = (u32, bool);

/// A field with a ground to stand on.
pub struct Stage {
    /// The device.
    pub gpu: &'static Gpu,
    /// The shared pipelines.
    pub grass: Grass,
    /// The field.
    pub field: Field,
    answers: Answers,
    groups: [Option<wgpu::BindGroup>; 2],
    grass_pipelines: HashMap<Kind, Pipeline>,
    ground_pipelines: HashMap<(&'static str, Kind), wgpu::RenderPipeline>,
}

impl Stage {
    /// The answers' bindings must be visible to every stage.
    pub fn new(gpu: &'static Gpu, answers: Answers, settings: Settings) -> Self {
        let grass =
            Grass::new(&gpu.device, &gpu.queue, answers.clone()).expect("the answers compile");
        Self {
            field: Field::new(&grass, settings).expect("the settings are in range"),
            gpu,
            grass,
            answers,
            groups: [None, None],
            grass_pipelines: HashMap::new(),
            ground_pipelines: HashMap::new(),
        }
    }

    /// Moves the field on, in a submission of its own.
    pub fn advance(&mut self, frame: &Frame) {
        self.groups = [frame.ground.cloned(), frame.wind.cloned()];
        self.gpu
            .run(|encoder| self.field.prepare(encoder, frame))
            .expect("the frame is in range");
    }

    /// Prepares the view, in a submission of its own.
    pub fn look(&self, view: &mut View, camera: &Camera) {
        self.gpu
            .run(|encoder| view.prepare(encoder, &self.field, camera))
            .expect("the camera is usable");
    }

    /// The built-in lighting for a target.
    pub fn pipeline(&mut self, target: &Target) -> Pipeline {
        let kind = (target.depth.sample_count(), target.is_reversed);
        let compile =
            || Pipeline::new(&self.grass, &target.forward()).expect("the pass is supported");
        self.grass_pipelines
            .entry(kind)
            .or_insert_with(compile)
            .clone()
    }

    /// Prepares the view and draws it over the ground.
    pub fn photograph(&mut self, view: &mut View, camera: &Camera, samples: u32) -> Image {
        let target = Target::new(self.gpu, camera, samples);
        let pipeline = self.pipeline(&target);
        self.look(view, camera);
        self.expose(view, &target, |pass| {
            view.draw(pass, &pipeline).expect("no motion is read")
        })
    }

    /// Draws any grass, then the ground with a prepared view's turf.
    pub fn expose(
        &mut self,
        view: &View,
        target: &Target,
        draw: impl FnOnce(&mut RenderPass),
    ) -> Image {
        self.draw_ground("ground", view, target, draw)
    }

    /// For each pixel of a prepared view, the distance to the canopy, or `None` for the sky.
    pub fn distances(&mut self, view: &View, camera: &Camera) -> Vec<Option<f32>> {
        let image = self.draw_ground("canopy", view, &Target::new(self.gpu, camera, 1), |_| {});
        image
            .pixels
            .iter()
            .map(|pixel| (pixel.w > 0.0).then_some(pixel.x))
            .collect()
    }

    fn draw_ground(
        &mut self,
        entry: &'static str,
        view: &View,
        target: &Target,
        first: impl FnOnce(&mut RenderPass),
    ) -> Image {
        let key = (entry, (target.depth.sample_count(), target.is_reversed));
        let compile = || {
            ground_pipeline(
                self.gpu,
                &self.grass,
                &self.answers,
                entry,
                &target.forward(),
            )
        };
        let pipeline = self.ground_pipelines.entry(key).or_insert_with(compile);
        self.gpu.run(|encoder| {
            let mut pass = target.begin(encoder);
            first(&mut pass);
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, view.turf_bind_group(), &[]);
            for (index, group) in (1..).zip(&self.groups) {
                pass.set_bind_group(index, group.as_ref(), &[]);
            }
            pass.draw(0..2 * (CELLS + 1), 0..CELLS);
        });
        Image::read(self.gpu, &target.colour)
    }
}

/// A pipeline with no vertex buffers, whose entry points are `ENTRY_vertex` and `ENTRY_fragment`.
pub fn render_pipeline(
    gpu: &Gpu,
    source: String,
    entry: &str,
    groups: &[Option<&wgpu::BindGroupLayout>],
    topology: wgpu::PrimitiveTopology,
    pass: &Pass,
) -> wgpu::RenderPipeline {
    let module = gpu
        .device
        .create_shader_module(wgpu::ShaderModuleDescriptor {
            label: Some(entry),
            source: wgpu::ShaderSource::Wgsl(source.into()),
        });
    let layout = gpu
        .device
        .create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: groups,
            ..Default::default()
        });
    gpu.device
        .create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(entry),
            layout: Some(&layout),
            vertex: wgpu::VertexState {
                module: &module,
                entry_point: Some(&format!("{entry}_vertex")),
                compilation_options: Default::default(),
                buffers: &[],
            },
            primitive: wgpu::PrimitiveState {
                topology,
                ..Default::default()
            },
            depth_stencil: Some(pass.depth.clone()),
            multisample: wgpu::MultisampleState {
                count: pass.samples,
                ..Default::default()
            },
            fragment: Some(wgpu::FragmentState {
                module: &module,
                entry_point: Some(&format!("{entry}_fragment")),
                compilation_options: Default::default(),
                targets: &pass.targets,
            }),
            multiview_mask: None,
            cache: None,
        })
}

fn ground_pipeline(
    gpu: &Gpu,
    grass: &Grass,
    answers: &Answers,
    entry: &str,
    pass: &Pass,
) -> wgpu::RenderPipeline {
    let ground = answers
        .ground
        .clone()
        .unwrap_or(Answer::unbound(LEVEL_GROUND));
    let wind = answers.wind.clone().unwrap_or(Answer::unbound(BREEZE));
    let source = [
        &grass::wgsl::turf(0),
        &ground.wgsl,
        &wind.wgsl,
        include_str!("ground.wgsl"),
    ]
    .join("\n");
    let groups = [
        Some(grass.turf_layout()),
        ground.layout.as_ref(),
        wind.layout.as_ref(),
    ];
    render_pipeline(
        gpu,
        source,
        entry,
        &groups,
        wgpu::PrimitiveTopology::TriangleStrip,
        pass,
    )
}
