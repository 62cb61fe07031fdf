use std::time::Duration;

use encase::ShaderType;
use glam::{DVec3, Vec2, Vec3, Vec4};
use wgpu::{BindGroup, Buffer, BufferUsages, Device};

use super::pipelines::{GROUND_GROUP, WIND_GROUP};
use super::{
    EffectPipelines, EffectSettings, EffectView, GpuWind, Uniform, bind_buffers, buffer_of,
};
use crate::error::check_position;
use crate::{Wind, WindError};

/// The midpoints along each streak, from head to tail.
pub const STREAK_POINTS: u32 = 25;

const MOTES_PER_WORKGROUP: u32 = 64;
/// A player who moves further in one frame has been teleported, and gets fresh air.
const LONGEST_MOVE: f64 = 1000.0;
/// Pollen takes a longer frame as this many seconds.
const LONGEST_FRAME: f32 = 0.25;
/// Metres, few enough for an `f32` to place a mote to a millimetre.
const DRIFT_WRAP: f64 = 4096.0;

/// What [`Effects::prepare`] needs to know about a frame.
#[derive(Clone, Copy, Debug)]
pub struct EffectFrame<'a> {
    /// The wind, already advanced to this frame.
    pub wind: &'a Wind,
    /// The same wind, prepared for this frame with the same `origin`.
    pub gpu_wind: &'a GpuWind,
    /// The ground's bind group, if the pipelines were given a [`Ground`](crate::Ground).
    pub ground: Option<&'a BindGroup>,
    /// What the effects follow, in the world.
    pub player: DVec3,
    /// The render origin, which may move at any frame.
    pub origin: DVec3,
}

/// Pollen and streaks round one player.
#[derive(Debug)]
pub struct Effects {
    pipelines: EffectPipelines,
    settings: EffectSettings,
    step: Uniform<EffectsStep>,
    motes: Buffer,
    streak_points: Buffer,
    update_group: BindGroup,
    draw_group: BindGroup,
    /// The wind's time and the player's position at the last update.
    last: Option<(Duration, DVec3)>,
    /// The gust whose streaks the last update moved, if any.
    last_gust: Option<u32>,
    /// How many of each the last update left to draw.
    live_motes: u32,
    live_streaks: u32,
}

impl Effects {
    /// Creates the buffers. Nothing shows until the first [`prepare`](Self::prepare).
    pub fn new(
        device: &Device,
        pipelines: &EffectPipelines,
        settings: EffectSettings,
    ) -> Result<Self, WindError> {
        settings.validate()?;
        let (pollen, streaks) = (settings.pollen.count, settings.streaks.count);
        let usage = BufferUsages::STORAGE | BufferUsages::COPY_SRC;
        let step = Uniform::new(device);
        let motes = buffer_of::<Mote>(device, pollen, usage);
        let mote_states = buffer_of::<MoteState>(device, pollen, usage);
        let points = buffer_of::<Vec4>(device, streaks * STREAK_POINTS, usage);
        let streak_states = buffer_of::<StreakState>(device, streaks, usage);
        let updated = [&step.buffer, &motes, &mote_states, &points, &streak_states];
        let drawn = [&step.buffer, &motes, &points];
        Ok(Self {
            update_group: bind_buffers(device, &pipelines.update_layout, &updated),
            draw_group: bind_buffers(device, &pipelines.draw_layout, &drawn),
            pipelines: pipelines.clone(),
            settings,
            step,
            motes,
            streak_points: points,
            last: None,
            last_gust: None,
            live_motes: 0,
            live_streaks: 0,
        })
    }

    /// The settings in force.
    pub fn settings(&self) -> EffectSettings {
        self.settings
    }

    /// Changes the look from the next [`prepare`](Self::prepare). A new count allocates and starts
    /// the effects afresh.
    pub fn set_settings(
        &mut self,
        device: &Device,
        settings: EffectSettings,
    ) -> Result<(), WindError> {
        settings.validate()?;
        let counts = |settings: &EffectSettings| (settings.pollen.count, settings.streaks.count);
        if counts(&settings) != counts(&self.settings) {
            *self = Self::new(device, &self.pipelines, settings)?;
        }
        self.settings = settings;
        Ok(())
    }

    /// Records one compute pass that moves everything on to the wind's time. Call it once for each
    /// submission, however many views there are.
    pub fn prepare(
        &mut self,
        queue: &wgpu::Queue,
        encoder: &mut wgpu::CommandEncoder,
        frame: &EffectFrame,
    ) -> Result<(), WindError> {
        check_position("player", frame.player)?;
        check_position("origin", frame.origin)?;
        if frame.ground.is_some() != self.pipelines.has_ground {
            return Err(WindError::GroundMismatch);
        }
        let step = self.next_step(frame);
        self.step.write(queue, &step);
        self.last = Some((frame.wind.time(), frame.player));
        let guided = frame.wind.weather.guide.is_some();
        self.last_gust = guided.then_some(frame.wind.gusts);
        self.live_motes = self.settings.pollen.count;
        self.live_streaks = self.settings.streaks.count * u32::from(guided);

        let mut pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor {
            label: Some("wind effects"),
            timestamp_writes: None,
        });
        pass.set_bind_group(0, &self.update_group, &[]);
        pass.set_bind_group(WIND_GROUP, frame.gpu_wind.bind_group(), &[]);
        pass.set_bind_group(GROUND_GROUP, frame.ground, &[]);
        let pollen_workgroups = self.live_motes.div_ceil(MOTES_PER_WORKGROUP);
        for (pipeline, workgroups) in [
            (&self.pipelines.update_pollen, pollen_workgroups),
            (&self.pipelines.update_streaks, self.live_streaks),
        ] {
            if workgroups > 0 {
                pass.set_pipeline(pipeline);
                pass.dispatch_workgroups(workgroups, 1, 1);
            }
        }
        Ok(())
    }

    /// Blends the effects into the host's pass. It sets the pipeline and bind groups 0 and 1.
    pub fn draw(&self, pass: &mut wgpu::RenderPass, view: &EffectView) {
        pass.set_bind_group(0, &self.draw_group, &[]);
        pass.set_bind_group(1, &view.bind_group, &[]);
        if self.live_streaks > 0 {
            pass.set_pipeline(&self.pipelines.draw_streaks);
            pass.draw(0..2 * STREAK_POINTS, 0..self.live_streaks);
        }
        if self.live_motes > 0 {
            pass.set_pipeline(&self.pipelines.draw_pollen);
            pass.draw(0..6 * self.live_motes, 0..1);
        }
    }

    /// Eight `f32`s for each mote, to draw them your own way: position from the origin, scale
    /// (0 when hidden), velocity, brightness.
    pub fn pollen_buffer(&self) -> &Buffer {
        &self.motes
    }

    /// Four `f32`s for each of a streak's [`STREAK_POINTS`]: position from the origin, opacity.
    /// Only updated during a guiding gust.
    pub fn streak_buffer(&self) -> &Buffer {
        &self.streak_points
    }

    fn next_step(&self, frame: &EffectFrame) -> EffectsStep {
        let (pollen, streaks) = (&self.settings.pollen, &self.settings.streaks);
        let (wind, weather) = (frame.wind, &frame.wind.weather);
        let since_last = self.last.and_then(|(time, player)| {
            let moved = frame.player - player;
            let elapsed = wind.time().checked_sub(time)?;
            (moved.length() < LONGEST_MOVE).then_some((elapsed, moved))
        });
        let (elapsed, moved) = since_last.unwrap_or_default();
        let pull = weather.pull();
        EffectsStep {
            pollen: PollenLook {
                colour: pollen.colour.into(),
                count: pollen.count,
                range: pollen.range,
                height: pollen.height,
                size: pollen.size,
                fill: pollen.calm_share + (1.0 - pollen.calm_share) * pull.strength,
                drift: (weather.drift % DRIFT_WRAP).as_vec2(),
                restart: since_last.is_none().into(),
            },
            streaks: StreakLook {
                colour: streaks.colour.into(),
                opacity: streaks.opacity,
                length: streaks.length,
                width: streaks.width,
                range: streaks.range,
                height: streaks.height,
                sway: streaks.sway,
                clearance: streaks.clearance,
                restart: (since_last.is_none() || self.last_gust != Some(wind.gusts)).into(),
            },
            player: (frame.player - frame.origin).as_vec3(),
            seconds: elapsed.as_secs_f32().min(LONGEST_FRAME),
            player_moved: moved.as_vec3(),
            gust_direction: weather.guide.map_or(Vec2::X, |guide| guide.direction),
            gust_bearing: pull.bearing,
            gust_run: weather.guided_run as f32,
            gust_number: wind.gusts,
            seed: self.settings.seed,
            sea_level: -frame.origin.y as f32,
        }
    }
}

// These mirror the structs of the same names in `shaders/`, where the fields are explained.

#[derive(Debug, ShaderType)]
pub(super) struct EffectsStep {
    pollen: PollenLook,
    streaks: StreakLook,
    player: Vec3,
    seconds: f32,
    player_moved: Vec3,
    gust_direction: Vec2,
    gust_bearing: Vec2,
    gust_run: f32,
    gust_number: u32,
    seed: u32,
    sea_level: f32,
}

#[derive(Debug, ShaderType)]
struct PollenLook {
    colour: Vec3,
    count: u32,
    range: f32,
    height: f32,
    size: f32,
    fill: f32,
    drift: Vec2,
    restart: u32,
}

#[derive(Debug, ShaderType)]
struct StreakLook {
    colour: Vec3,
    opacity: f32,
    length: f32,
    width: f32,
    range: f32,
    height: f32,
    sway: f32,
    clearance: f32,
    restart: u32,
}

// Only the GPU reads these, so only their sizes matter here.
pub(super) type Mote = [Vec4; 2];
pub(super) type MoteState = [Vec4; 2];
pub(super) type StreakState = [Vec4; 2];
