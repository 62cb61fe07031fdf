//! A Bevy app that draws into an image, a frame at a time, with no window.

use std::sync::mpsc;
use std::time::Duration;

use bevy::camera::{RenderTarget, ShadowLodOrigin};
use bevy::prelude::*;
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy::render::render_resource::{PipelineCache, TextureFormat};
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use bevy::render::{RenderApp, RenderPlugin};
use bevy::time::TimeUpdateStrategy;
use bevy::window::ExitCondition;

/// Of the game's time.
pub const FRAME: Duration = Duration::from_millis(40);

pub struct Headless {
    pub app: App,
    image: Handle<Image>,
}

impl Headless {
    pub fn new(size: UVec2, plugin: impl Plugin) -> Self {
        let no_window = WindowPlugin {
            primary_window: None,
            exit_condition: ExitCondition::DontExit,
            ..default()
        };
        let render = RenderPlugin {
            synchronous_pipeline_compilation: true,
            ..default()
        };
        let plugins = DefaultPlugins.set(no_window).set(render);
        let mut app = App::new();
        app.add_plugins((plugins.disable::<PipelinedRenderingPlugin>(), plugin))
            .insert_resource(TimeUpdateStrategy::ManualDuration(FRAME));
        app.finish();
        app.cleanup();
        let image = Image::new_target_texture(size.x, size.y, TextureFormat::Rgba8UnormSrgb, None);
        let image = app.world_mut().add_asset(image);
        Self { app, image }
    }

    pub fn world(&mut self) -> &mut World {
        self.app.world_mut()
    }

    /// A camera that draws into the picture.
    pub fn camera(&mut self, eye: Vec3, subject: Vec3) -> EntityWorldMut<'_> {
        let target = RenderTarget::from(self.image.clone());
        let place = Transform::from_translation(eye).looking_at(subject, Vec3::Y);
        self.world()
            .spawn((Camera3d::default(), ShadowLodOrigin, target, place))
    }

    pub fn mesh(
        &mut self,
        mesh: impl Into<Mesh>,
        colour: Color,
    ) -> (Mesh3d, MeshMaterial3d<StandardMaterial>) {
        let material = StandardMaterial {
            perceptual_roughness: 0.9,
            reflectance: 0.1,
            ..colour.into()
        };
        let mesh: Mesh = mesh.into();
        let world = self.world();
        (
            Mesh3d(world.add_asset(mesh)),
            MeshMaterial3d(world.add_asset(material)),
        )
    }

    pub fn step(&mut self) {
        self.app.update();
        assert!(self.app.should_exit().is_none(), "Bevy's renderer failed");
    }

    /// Steps until Bevy's shaders have loaded and compiled.
    pub fn settle(&mut self) {
        let mut quiet_frames = 0;
        while quiet_frames < 2 {
            self.step();
            let pipelines = self
                .app
                .sub_app(RenderApp)
                .world()
                .resource::<PipelineCache>();
            let is_quiet = pipelines.waiting_pipelines().next().is_none();
            quiet_frames = if is_quiet { quiet_frames + 1 } else { 0 };
        }
    }

    pub fn picture(&mut self) -> Image {
        self.settle();
        let (sender, receiver) = mpsc::channel();
        let screenshot = Screenshot::image(self.image.clone());
        self.world()
            .spawn(screenshot)
            .observe(move |captured: On<ScreenshotCaptured>| {
                sender.send(captured.image.clone()).expect("it is awaited");
            });
        loop {
            self.step();
            if let Ok(picture) = receiver.try_recv() {
                return picture;
            }
        }
    }
}

/// Waits for the GPU, and returns what is in `buffer`.
#[allow(dead_code, reason = "for the tests and the benchmark")]
pub fn read(device: &wgpu::Device, queue: &wgpu::Queue, buffer: &wgpu::Buffer) -> Vec<u8> {
    let (sender, receiver) = mpsc::channel();
    wgpu::util::DownloadBuffer::read_buffer(device, queue, &buffer.slice(..), move |bytes| {
        sender
            .send(bytes.map(|bytes| bytes.to_vec()))
            .expect("it is awaited");
    });
    device
        .poll(wgpu::PollType::wait_indefinitely())
        .expect("the device is there");
    receiver.recv().expect("it was polled").expect("it maps")
}
