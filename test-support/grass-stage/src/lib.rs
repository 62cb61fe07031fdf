//! A plain host for grass, for its tests and benchmarks: ground with turf, a flat sky, pictures in
//! linear light, and the reference picture that faster ones are judged against.

mod image;
mod pipelines;
mod reference;
mod target;

use std::collections::HashMap;

use glam::camera::rh::{proj::directx, view::look_to_mat4};
use glam::{UVec2, Vec3};
use grass::{Answer, Answers, Camera, Field, Frame, Grass, Pipeline, Settings, View};
pub use image::{Band, Image};
pub use pipelines::render_pipeline;
pub use target::{COLOUR, DEPTH, Target, depth_pass};
use test_support::Gpu;
use wgpu::RenderPass;

/// `STAGE_CELLS`.
const CELLS: u32 = 160;
const LEVEL_GROUND: &str = "
    fn ground_height(xz: vec2f) -> f32 { return -grass_field.origin_altitude; }
    fn ground_normal(xz: vec2f) -> vec3f { return vec3f(0.0, 1.0, 0.0); }
    fn ground_presence(xz: vec2f) -> f32 { return 1.0; }";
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
    groups: [wgpu::BindGroup; 2],
    empty: (wgpu::BindGroupLayout, wgpu::BindGroup),
    grass_pipelines: HashMap<Kind, Pipeline>,
    ground_pipelines: HashMap<(&'static str, Kind), wgpu::RenderPipeline>,
}

impl Stage {
    /// The answers' bindings must be visible to every stage.
    pub fn new(gpu: &'static Gpu, answers: Answers, settings: Settings) -> Self {
        let grass =
            Grass::new(&gpu.device, &gpu.queue, answers.clone()).expect("the answers compile");
        let layout = gpu.storage_layout(wgpu::ShaderStages::COMPUTE, 0);
        let empty = gpu.bind_buffers(&layout, &[]);
        Self {
            field: Field::new(&grass, settings).expect("the settings are in range"),
            gpu,
            grass,
            answers,
            groups: [empty.clone(), empty.clone()],
            empty: (layout, empty),
            grass_pipelines: HashMap::new(),
            ground_pipelines: HashMap::new(),
        }
    }

    /// Moves the field on, in a submission of its own.
    pub fn advance(&mut self, frame: &Frame) {
        self.gpu.run(|encoder| self.record_advance(encoder, frame));
    }

    /// Moves the field on.
    pub fn record_advance(&mut self, encoder: &mut wgpu::CommandEncoder, frame: &Frame) {
        self.groups =
            [frame.ground, frame.wind].map(|group| group.unwrap_or(&self.empty.1).clone());
        self.field
            .prepare(encoder, frame)
            .expect("the frame is in range");
    }

    /// The ground's WGSL and the wind's, as the field has them.
    pub fn answers_wgsl(&self) -> String {
        let text = |answer: &Option<Answer>, default: &str| {
            answer
                .as_ref()
                .map_or(default, |answer| &answer.wgsl)
                .to_owned()
        };
        text(&self.answers.ground, LEVEL_GROUND) + "\n" + &text(&self.answers.wind, BREEZE)
    }

    /// The layouts of the turf, the ground and the wind, which are groups 0 to 2 of the stage's shaders.
    pub fn layouts(&self) -> [Option<&wgpu::BindGroupLayout>; 3] {
        let [ground, wind] = [&self.answers.ground, &self.answers.wind].map(|answer| {
            answer
                .as_ref()
                .and_then(|answer| answer.layout.as_ref())
                .unwrap_or(&self.empty.0)
        });
        [self.grass.turf_layout(), ground, wind].map(Some)
    }

    /// The bind groups for those layouts, after the view has been prepared.
    pub fn groups<'a>(&'a self, view: &'a View) -> [&'a wgpu::BindGroup; 3] {
        [view.turf_bind_group(), &self.groups[0], &self.groups[1]]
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
        self.draw_ground("ground", view, target, draw);
        Image::read(self.gpu, &target.colour)
    }

    /// Clears the target and draws only the ground's depth, in black, for grass to be timed against.
    pub fn lay_ground(&mut self, view: &View, target: &Target) {
        self.draw_ground("bare", view, target, |_| {});
    }

    /// For each pixel of a prepared view, the distance to the canopy, or `None` for the sky.
    pub fn distances(&mut self, view: &View, camera: &Camera) -> Vec<Option<f32>> {
        let target = Target::new(self.gpu, camera, 1);
        self.draw_ground("canopy", view, &target, |_| {});
        let image = Image::read(self.gpu, &target.colour);
        image
            .pixels
            .iter()
            .map(|pixel| (pixel.w > 0.0).then_some(pixel.x))
            .collect()
    }

    /// Draws the ground with a prepared view's turf.
    pub fn draw_turf(&mut self, pass: &mut RenderPass, view: &View, target: &Target) {
        self.record_ground("ground", pass, view, target);
    }

    fn draw_ground(
        &mut self,
        entry: &'static str,
        view: &View,
        target: &Target,
        first: impl FnOnce(&mut RenderPass),
    ) {
        self.gpu.run(|encoder| {
            let mut pass = target.begin(encoder);
            first(&mut pass);
            self.record_ground(entry, &mut pass, view, target);
        });
    }

    fn record_ground(
        &mut self,
        entry: &'static str,
        pass: &mut RenderPass,
        view: &View,
        target: &Target,
    ) {
        let key = (entry, (target.depth.sample_count(), target.is_reversed));
        if !self.ground_pipelines.contains_key(&key) {
            let source = grass::wgsl::turf(0) + &self.answers_wgsl() + include_str!("ground.wgsl");
            let strips = wgpu::PrimitiveTopology::TriangleStrip;
            let pipeline = render_pipeline(
                self.gpu,
                source,
                entry,
                &self.layouts(),
                strips,
                &target.forward(),
            );
            self.ground_pipelines.insert(key, pipeline);
        }
        pass.set_pipeline(&self.ground_pipelines[&key]);
        for (index, group) in (0..).zip(self.groups(view)) {
            pass.set_bind_group(index, group, &[]);
        }
        pass.draw(0..2 * (CELLS + 1), 0..CELLS);
    }
}
