//! What exists and how it moves. Nothing here touches the GPU.

pub mod ball;
pub mod camera;
pub mod daylight;
pub mod garden;
pub mod hills;
pub mod land;
mod lookout;
pub mod scatter;
pub mod sculpture;

use std::time::Duration;

use anyhow::Result;
use glam::{DVec2, DVec3, Vec2, Vec3Swizzles, dvec3};
use wind_field::{Wind, WindError};

use self::ball::Ball;
use self::camera::{Camera, direction};
use self::daylight::Weather;
use self::land::Land;
use self::scatter::Props;
use self::sculpture::{Dab, Sculpture};
use crate::args::Args;
use crate::files::Edits;
use crate::platform::Background;
use crate::settings::Settings;

/// The render origin jumps to the nearest multiple of this many metres as the camera moves.
const ORIGIN_STEP: f64 = 256.0;
/// Metres from the follow camera to the ball.
pub const FOLLOW_DISTANCE: f32 = 5.5;

/// A world on its way, with the maps that its grass starts from.
pub type Growing = Background<Result<(World, grass::Maps)>>;

pub struct World {
    pub land: Land,
    pub sculpture: Sculpture,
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
    /// Reads the files that `args` name, so that a bad one is refused at once. The rest is built
    /// while the caller starts the device.
    pub fn grow(args: &Args, settings: &Settings) -> Result<Growing> {
        let saved = args.settings.as_deref().map(Edits::load).transpose()?;
        let Edits { maps, dabs } = saved.unwrap_or_default();
        let (imported, wind) = (Land::import(args)?, Wind::new(settings.wind)?);
        let args = args.clone();
        Ok(Background::start(move || {
            let valley = || Land::valley(args.camera.unwrap_or_default().position);
            let land = imported.unwrap_or_else(valley);
            let world = Self::new(&args, land, &dabs.unwrap_or_default(), wind)?;
            let maps = maps.unwrap_or_else(|| garden::maps(&world.land, world.camera.eye.xz()));
            Ok((world, maps))
        }))
    }

    fn new(args: &Args, mut land: Land, dabs: &[Dab], wind: Wind) -> Result<Self> {
        let mut pose = args.camera.unwrap_or_default();
        if args.camera.is_none() && !land.is_valley {
            // The usual sun, so that moving the sun does not move the camera.
            pose.position = lookout::find(&land.heights, Weather::default().daylight().to_sun);
        }
        // Before any sculpting, so that a saved world has the props that it was sculpted among.
        let mut props = Props::scatter(&land, land.place_of(land.standing_at(pose.position)));
        let mut sculpture = Sculpture::default();
        if !dabs.is_empty() {
            sculpture.replace(&mut land.heights, dabs)?;
            props.settle(&land, Vec2::ZERO, f32::INFINITY);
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
            props,
            sculpture,
            ball_path: [ball.pose(1.0).0; 2],
            ball,
            frozen_camera: None,
            wind,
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

    pub fn sculpt(&mut self, dab: Dab) -> Result<()> {
        self.sculpture.add(&mut self.land.heights, dab)?;
        let place = (dab.centre - self.land.centre.xz()).as_vec2();
        self.props.settle(&self.land, place, 2.0 * dab.radius);
        Ok(())
    }

    /// Leaves the ground as these dabs alone would have.
    pub fn set_sculpture(&mut self, dabs: &[Dab]) -> Result<()> {
        let outcome = self.sculpture.replace(&mut self.land.heights, dabs);
        self.props.settle(&self.land, Vec2::ZERO, f32::INFINITY);
        outcome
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

#[cfg(test)]
mod tests {
    use clap::Parser;
    use glam::UVec2;
    use terrain_hzb::{Heightfield, Placement};

    use super::*;

    fn plain(dabs: &[Dab]) -> World {
        let size = UVec2::splat(129);
        let placement = Placement::centred(DVec3::ZERO, size, DVec2::splat(2.0));
        let land = Land::from_heights(Heightfield::from_fn(size, placement, |_| 5.0).unwrap());
        let args = Args::parse_from(["meadow", "--camera=0,0,2,0,0"]);
        World::new(&args, land, dabs, Wind::default()).unwrap()
    }

    fn dab(x: f64, rise: f32) -> Dab {
        let (centre, radius) = (DVec2::new(x, 0.1), 60.0);
        Dab {
            centre,
            radius,
            rise,
        }
    }

    fn assert_alike(one: &World, other: &World) {
        let heights = |world: &World| {
            let props = world.props.all.iter().map(|prop| prop.position.y);
            Vec::from_iter(world.land.heights.heights().iter().copied().chain(props))
        };
        let (one, other) = (heights(one), heights(other));
        assert_eq!(one.len(), other.len());
        assert!(one.iter().zip(other).all(|(a, b)| (a - b).abs() < 1e-4));
    }

    #[test]
    fn sculpted_ground_and_its_props_come_back_as_saved() {
        let mut world = plain(&[]);
        // The last lies off the map.
        for dab in [dab(0.0, 30.1), dab(100.0, -7.3), dab(1e5, 1.0)] {
            world.sculpt(dab).unwrap();
        }
        assert!(!world.props.moved.is_empty());
        let folder = tempfile::tempdir().unwrap();
        let settings = folder.path().join("saved.toml");
        Edits::save(&settings, None, world.sculpture.dabs()).unwrap();
        let saved = Edits::load(&settings).unwrap().dabs.unwrap();
        assert_eq!(saved, world.sculpture.dabs());

        let restarted = plain(&saved);
        assert_alike(&restarted, &world);
        assert!((restarted.camera.eye.y - 37.1).abs() < 0.01);

        world.sculpt(dab(-20.0, 9.0)).unwrap();
        world.set_sculpture(&saved).unwrap();
        assert_alike(&world, &restarted);
        world.set_sculpture(&[]).unwrap();
        assert_alike(&world, &plain(&[]));
    }
}
