//! One frame in the window: wait, read the controls, step the world, draw.

use std::sync::Arc;

use anyhow::{Context, Result, bail};
use frame_clock::{Frame, FrameClock};
use glam::{UVec2, uvec2};
use web_time::Instant;
use wgpu::CurrentSurfaceTexture;
use winit::dpi::{LogicalSize, PhysicalSize};
use winit::event::WindowEvent;
use winit::window::Window;

use super::controls::{self, Desk};
use super::errand::Errand;
use super::gui::Gui;
use super::hud::Hud;
use super::panel;
use crate::args::Args;
use crate::gpu::Gpu;
use crate::platform;
use crate::render::timings::Timed;
use crate::render::{Display, Renderer};
use crate::settings::Settings;
use crate::world::{Growing, World};

const SOFTWARE_NOTICE: &str =
    "This adapter is software, so the demo starts small and with less detail.";
const SIZE: LogicalSize<u32> = LogicalSize::new(1440, 810);
const SOFTWARE_SIZE: LogicalSize<u32> = LogicalSize::new(1024, 640);
const SOFTWARE_RESOLUTION: f32 = 0.5;

pub struct Demo {
    window: Arc<Window>,
    surface: wgpu::Surface<'static>,
    surface_config: wgpu::SurfaceConfiguration,
    is_occluded: bool,
    gpu: Gpu,
    renderer: Renderer,
    _precompiling: platform::Background<()>,
    gui: Gui,
    occlusion_map: egui::TextureId,
    hud: Hud,
    desk: Desk,
    /// The last settings that the device took.
    accepted: Settings,
    world: World,
    clock: FrameClock,
    started: Instant,
    frames_left: Option<u32>,
}

impl Demo {
    pub async fn new(
        window: Arc<Window>,
        args: &Args,
        settings: Settings,
        world: Growing,
    ) -> Result<Self> {
        let instance = Gpu::instance();
        let surface = instance.create_surface(window.clone())?;
        let gpu = Gpu::new(&instance, Some(&surface)).await?;
        let mut surface_config = surface
            .get_default_config(&gpu.adapter, 0, 0)
            .context("the adapter cannot draw to this window")?;
        surface_config.format = surface_config.format.remove_srgb_suffix();
        surface_config.present_mode = wgpu::PresentMode::AutoVsync;

        let mut desk = Desk::new(args, settings);
        if gpu.is_software() {
            println!("{SOFTWARE_NOTICE}");
            desk.say(SOFTWARE_NOTICE);
            desk.resolution = if args.size.is_some() {
                1.0
            } else {
                SOFTWARE_RESOLUTION
            };
            if args.quality.is_none() && args.settings.is_none() {
                desk.settings.set_quality(grass::Tier::Low);
                // The picture is so small that finer blades cost little.
                let medium = grass::Tier::Medium.quality();
                let range = args.range.map_or(medium.range, |range| range as f32);
                desk.settings.quality = grass::Quality { range, ..medium };
            }
        }
        let display = Display {
            size: args.size.unwrap_or(UVec2::ONE),
            format: surface_config.format,
            samples: args
                .samples
                .unwrap_or(if gpu.is_software() { 1 } else { 4 }),
        };
        let (world, maps) = world.finish()?;
        let renderer = Renderer::new(&gpu, &world, maps, &desk.settings, display)?;
        let mut gui = Gui::new(&gpu, &window, display.format);
        let usual_size = if gpu.is_software() {
            SOFTWARE_SIZE
        } else {
            SIZE
        };
        let asked_size = args
            .size
            .map(|size| PhysicalSize::new(size.x, size.y).into());
        platform::show(&window, asked_size.unwrap_or(usual_size.into()));
        let mut demo = Self {
            occlusion_map: gui.register(&gpu, renderer.occlusion_map()),
            _precompiling: platform::Background::start(renderer.precompilation()),
            renderer,
            gui,
            hud: Hud::default(),
            accepted: desk.settings.clone(),
            clock: FrameClock::new(desk.settings.clock())?,
            started: Instant::now(),
            frames_left: args.frames,
            is_occluded: false,
            window,
            surface,
            surface_config,
            gpu,
            desk,
            world,
        };
        demo.read_refresh_rate();
        Ok(demo)
    }

    pub fn request_frame(&self) {
        self.window.request_redraw();
    }

    pub fn is_finished(&self) -> bool {
        self.frames_left == Some(0)
    }

    /// Before quitting, so that a save which fails is still reported.
    pub fn wait_for_files(&mut self) -> Result<()> {
        self.desk.errand.take().map_or(Ok(()), Errand::wait)
    }

    pub fn handle(&mut self, event: &WindowEvent) -> Result<()> {
        self.gui.handle(&self.window, event);
        match event {
            WindowEvent::RedrawRequested => return self.redraw(),
            WindowEvent::Moved(_) => self.read_refresh_rate(),
            WindowEvent::Occluded(is_occluded) => self.is_occluded = *is_occluded,
            _ => {}
        }
        // A hidden window stops asking for frames, and whatever shows it again restarts them.
        self.window.request_redraw();
        Ok(())
    }

    fn read_refresh_rate(&mut self) {
        let millihertz = self
            .window
            .current_monitor()
            .and_then(|monitor| monitor.refresh_rate_millihertz());
        self.clock
            .set_refresh_rate(millihertz.map(|rate| f64::from(rate) / 1e3));
    }

    fn redraw(&mut self) -> Result<()> {
        let size = self.window.inner_size();
        let size = uvec2(size.width, size.height).min(UVec2::splat(
            self.gpu.device.limits().max_texture_dimension_2d,
        ));
        if self.is_occluded || size.min_element() == 0 {
            return Ok(());
        }
        self.window.request_redraw();
        platform::wait_for_frame(&mut self.clock, self.started.elapsed());
        let Some(frame) = self.clock.tick(self.started.elapsed()) else {
            return Ok(());
        };
        let Some(picture) = self.acquire(size)? else {
            return Ok(());
        };

        let work = Instant::now();
        self.world.camera.aspect = size.x as f32 / size.y as f32;
        self.update(&frame)?;
        let target = picture.texture.create_view(&Default::default());
        self.renderer
            .resize((size.as_vec2() * self.desk.resolution).ceil().as_uvec2());
        let interface = |timed: &mut Timed| self.gui.draw(&self.gpu, timed, &target, size);
        self.renderer.render(
            &self.world,
            &self.desk.settings,
            &self.desk.inspection,
            &target,
            interface,
        )?;
        self.clock.record_cpu(work.elapsed());
        self.window.pre_present_notify();
        self.gpu.queue.present(picture);

        while let Some(times) = self.renderer.take_times() {
            self.hud.record_gpu(&mut self.clock, times);
        }
        self.frames_left = self.frames_left.map(|left| left.saturating_sub(1));
        Ok(())
    }

    fn acquire(&mut self, size: UVec2) -> Result<Option<wgpu::SurfaceTexture>> {
        let config = &mut self.surface_config;
        if size != uvec2(config.width, config.height) {
            (config.width, config.height) = size.into();
            self.surface.configure(&self.gpu.device, config);
        }
        match self.surface.get_current_texture() {
            CurrentSurfaceTexture::Success(picture)
            | CurrentSurfaceTexture::Suboptimal(picture) => return Ok(Some(picture)),
            CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded => {}
            CurrentSurfaceTexture::Outdated => self.surface.configure(&self.gpu.device, config),
            CurrentSurfaceTexture::Lost | CurrentSurfaceTexture::Validation => {
                bail!("the window's surface was lost")
            }
        }
        Ok(None)
    }

    fn update(&mut self, frame: &Frame) -> Result<()> {
        let (desk, world) = (&mut self.desk, &mut self.world);
        for _ in 0..frame.steps {
            world.step(frame.step, desk.steering);
        }
        if world.advance(frame.delta, frame.alpha) {
            desk.say("You have arrived.");
        }

        self.hud.record_frame(frame);
        let stats = self.renderer.stats();
        let field = self.renderer.field();
        self.gui.run(&self.gpu, &self.window, |context| {
            if desk.shows_interface {
                panel::show(context, desk, world, field, self.occlusion_map);
                self.hud.show(context, &self.clock, &stats, desk);
            }
            // egui may lay a frame out twice.
            if context.current_pass_index() == 0 {
                controls::apply(context, frame.real_delta.as_secs_f32(), desk, world, field);
            }
        });
        if desk.settings != self.accepted {
            // Stopping here would lose whatever has been painted.
            match self.renderer.try_settings(world, &desk.settings) {
                Ok(()) => self.accepted = desk.settings.clone(),
                Err(error) => {
                    desk.say(error.to_string());
                    desk.settings = self.accepted.clone();
                }
            }
        }
        world.wind.set_settings(desk.settings.wind)?;
        self.clock.set_paused(desk.is_paused);
        self.clock.set_speed(if desk.is_slow { 0.2 } else { 1.0 })?;
        Ok(self.clock.set_settings(desk.settings.clock())?)
    }
}
