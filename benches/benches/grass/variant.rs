//! One way of drawing a scene's grass, timed or photographed.

use std::time::Duration;

use benches::GpuTimer;
use frame_clock::{Tuner, TunerSettings};
use grass::{Camera, Pipeline, Raster, View, ViewSettings};
use grass_stage::{Image, Target};
use wgpu::CommandEncoder;

use crate::world::World;
use crate::wrapped_field::WrappedField;

pub enum Variant {
    Ours(Box<View>, Pipeline),
    Rival(WrappedField),
}

impl Variant {
    pub fn ours(world: &mut World, raster: Raster, target: &Target) -> Self {
        let settings = ViewSettings {
            raster,
            ..world.scene.view
        };
        let view = View::new(&world.stage.field, settings).expect("the scene is in range");
        Self::Ours(Box::new(view), world.stage.pipeline(target))
    }

    /// The same lighting through a hook, as a host with its own lights would draw.
    pub fn hooked(world: &mut World, raster: Raster, target: &Target) -> Self {
        let mut variant = Self::ours(world, raster, target);
        if let Self::Ours(_, pipeline) = &mut variant {
            *pipeline = world.stage.per_pixel_pipeline(target);
        }
        variant
    }

    /// Starts from the library's default split, and keeps whichever the tuner finds fastest.
    pub fn tuned(world: &mut World, target: &Target) -> Self {
        let choices = [
            (Raster::default(), false),
            (Raster::Hardware, false),
            (Raster::Compute, false),
            (Raster::default(), true),
            (Raster::Compute, true),
        ];
        let settings = TunerSettings {
            warm_up_frames: 1,
            probe_frames: if benches::software_adapter() { 3 } else { 5 },
            ..TunerSettings::default()
        };
        let mut tuner = Tuner::new(choices, settings).expect("the tuner's settings are in range");
        let mut variant = Self::ours(world, Raster::default(), target);
        let timer = GpuTimer::new(world.gpu());
        for frame in 0.. {
            let (raster, light_in_compute) = tuner.choose(frame);
            if let Self::Ours(view, _) = &mut variant {
                let settings = ViewSettings {
                    raster,
                    light_in_compute,
                    ..*view.settings()
                };
                view.set_settings(settings)
                    .expect("each choice is in range");
            }
            if tuner.is_settled() {
                break;
            }
            tuner.report(frame, variant.time_frame(world, target, &timer));
        }
        variant
    }

    fn prepare(&mut self, encoder: &mut CommandEncoder, world: &mut World, camera: &Camera) {
        match self {
            Self::Ours(view, _) => {
                let occlusion = world.record_occlusion(encoder, camera);
                let camera = Camera {
                    occlusion: occlusion.as_ref(),
                    ..*camera
                };
                view.prepare(encoder, &world.stage.field, &camera)
                    .expect("the camera is usable");
            }
            Self::Rival(rival) => rival.prepare(encoder, world),
        }
    }

    fn draw(&self, pass: &mut wgpu::RenderPass, outline: &wgpu::BindGroup) {
        match self {
            Self::Ours(view, pipeline) => view.draw(pass, pipeline).expect("no motion is read"),
            Self::Rival(rival) => rival.draw(pass, outline),
        }
    }

    /// All the grass work of the world's current frame.
    pub fn record_frame(
        &mut self,
        encoder: &mut CommandEncoder,
        world: &mut World,
        target: &Target,
    ) {
        let camera = world.camera();
        world.record_field(encoder);
        self.prepare(encoder, world, &camera);
        self.draw(&mut target.resume(encoder), world.outline.draw_bind_group());
    }

    pub fn time_frame(&mut self, world: &mut World, target: &Target, timer: &GpuTimer) -> Duration {
        world.step();
        world.clear(target);
        timer.time(|encoder| self.record_frame(encoder, world, target))
    }

    /// The turfed ground alone, then a whole frame with the grass drawn first, as `nightshade` is timed.
    pub fn time_with_ground(
        &mut self,
        world: &mut World,
        target: &Target,
        timer: &GpuTimer,
    ) -> [Duration; 2] {
        let camera = world.camera();
        [false, true].map(|with_grass| {
            let mut times = [(); 5].map(|()| {
                timer.time(|encoder| {
                    if with_grass {
                        self.prepare(encoder, world, &camera);
                    }
                    let mut pass = target.begin(encoder);
                    if with_grass {
                        self.draw(&mut pass, world.outline.draw_bind_group());
                    }
                    world.stage.draw_turf(&mut pass, &world.outline, target);
                })
            });
            times.sort();
            times[times.len() / 2]
        })
    }

    /// The world's current frame with its ground and turf.
    pub fn photograph(&mut self, world: &mut World, target: &Target) -> Image {
        let camera = world.camera();
        world
            .gpu()
            .run(|encoder| self.prepare(encoder, world, &camera));
        let turf = match &*self {
            Self::Ours(view, _) => view,
            Self::Rival(_) => &world.rival_turf,
        };
        world.stage.expose(turf, target, |pass| {
            self.draw(pass, world.outline.draw_bind_group())
        })
    }

    pub fn blades(&self, world: &World) -> u32 {
        match self {
            Self::Ours(view, _) => view.stats().expect("a frame has finished").total.blades,
            Self::Rival(rival) => rival.blades(world),
        }
    }
}
