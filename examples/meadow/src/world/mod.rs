//! What exists and how it moves. Nothing here touches the GPU.

pub mod ball;
pub mod camera;
pub mod daylight;
pub mod garden;
pub mod hills;
pub mod land;
mod lookout;
pub mod scatter;

use std::time::Duration;

use anyhow::Result;
use glam::{DVec2, DVec3, Vec2, Vec3Swizzles, dvec3};
use wind_field::{Wind, WindError};

use self::ball::Ball;
use self::camera::{Camera, direction};
use self::daylight::Weather;
use self::land::Land;
use self::scatter::Props;
use crate::args::Args;
use crate::files;
use crate::settings::Settings;

/// The render origin jumps to the nearest multiple of this many metres as the camera moves.
const ORIGIN_STEP: f64 = 256.0;
/// Metres from the follow camera to the ball.
pub const FOLLOW_DISTANCE: f32 = 5.5;

pub struct World {
    pub land: Land,
    pub props: Props,
    pub ball: Ball,
    /// Its clock is the world's.
    pub wind: Wind,
    pub camera: Camera,
    /// Where the camera was when culling was frozen.
    pub frozen_camera: Option<Camera>,
    /// Whether the player is the ball, with the camera following, or the camera itself.
    pub is_rolling: bool,
    /// How far this frame lies between the ball's last two steps.
    pub alpha: f32,
    /// Where the ball was drawn last frame, and is now.
    pub ball_path: [DVec3; 2],
    origin_shift: DVec2,
}

impl World {
    pub fn new(args: &Args, settings: &Settings) -> Result<Self> {
        let land = Land::new(args)?;
        let mut pose = args.camera.unwrap_or_default();
        if args.camera.is_none() && !land.is_valley {
            // The usual sun, so that moving the sun does not move the camera.
            pose.position = lookout::find(&land.heights, Weather::default().daylight().to_sun);
        }
        let feet = land.standing_at(pose.position);
        let is_rolling = args.camera.is_none() && !args.is_headless();
        let ball_ahead = if is_rolling {
            FOLLOW_DISTANCE
        } else {
            -FOLLOW_DISTANCE
        };
        let ball = feet + (direction(pose.yaw, 0.0) * ball_ahead).as_dvec3();
        let ball = Ball::new(land.standing_at(ball.xz()));
        let mut world = Self {
            props: Props::scatter(&land, land.place_of(feet)),
            ball_path: [ball.pose(1.0).0; 2],
            ball,
            frozen_camera: None,
            wind: Wind::new(settings.wind)?,
            camera: Camera {
                eye: feet + DVec3::Y * pose.height,
                yaw: pose.yaw,
                pitch: pose.pitch,
                aspect: 1.0,
            },
            is_rolling,
            alpha: 1.0,
            origin_shift: args.origin.unwrap_or_default(),
            land,
        };
        if args.gust {
            world.call_wind(0)?;
        }
        world.wind.advance(Duration::from_secs_f64(args.time));
        Ok(world)
    }

    /// The maps saved beside the settings that `args` name, or else the ones that it starts with.
    pub fn first_maps(&self, args: &Args) -> Result<grass::Maps> {
        let saved = args.settings.as_deref().map(files::load_maps).transpose()?;
        Ok(saved
            .flatten()
            .unwrap_or_else(|| garden::maps(&self.land, self.camera.eye.xz())))
    }

    /// The world position that the GPU calls zero.
    pub fn origin(&self) -> DVec3 {
        let shift = dvec3(self.origin_shift.x, 0.0, self.origin_shift.y);
        (self.frozen_camera.unwrap_or(self.camera).eye / ORIGIN_STEP).round() * ORIGIN_STEP + shift
    }

    pub fn player(&self) -> DVec3 {
        if self.is_rolling {
            self.ball_path[1]
        } else {
            self.camera.eye
        }
    }

    /// One fixed step of the physics.
    pub fn step(&mut self, step: Duration, steering: Vec2) {
        self.ball
            .step(step.as_secs_f32(), steering, &self.land, &self.props);
    }

    /// Starts a frame, after its steps. Returns whether the player has reached the wind's target.
    pub fn advance(&mut self, delta: Duration, alpha: f32) -> bool {
        self.alpha = alpha;
        let (before, now) = (self.ball_path[1], self.ball.pose(alpha).0);
        let has_respawned = before.distance(now) > 20.0;
        self.ball_path = [if has_respawned { now } else { before }, now];
        self.props.moved.clear();
        self.wind.advance(delta);
        self.wind.track_player(self.player())
    }

    pub fn call_wind(&mut self, landmark: usize) -> Result<(), WindError> {
        let target = self.land.world_xz(self.land.landmarks[landmark].place);
        self.wind
            .guide(self.player(), self.land.standing_at(target))
    }
}
