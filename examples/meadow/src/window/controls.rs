//! What the keys and the mouse do.

use std::path::PathBuf;

use anyhow::Result;
use clap::ValueEnum;
use egui::{InputState, Key};
use glam::{DVec3, Vec2, Vec3, Vec3Swizzles, vec3};
use grass::Field;
use terrain_hzb::Ray;
use web_time::Instant;

use super::brush::{Brush, Tool};
use super::errand::Errand;
use crate::args::Args;
use crate::platform::HAS_FILES;
use crate::render::Inspection;
use crate::settings::Settings;
use crate::world::camera::direction;
use crate::world::{FOLLOW_DISTANCE, World};

pub const HELP: &str = "WASD steer   drag look   C camera   Q E down, up   Shift fast   L landmark   \
    G call the wind   B brush   P pause   T slow motion   H hide";
pub const FILE_HELP: &str = "   F5 save   F9 load";

const DEGREES_PER_POINT: f32 = 0.2;
const FLY_SPEED: f32 = 9.0;
const FAST: f32 = 10.0;
/// Metres above the ball that the follow camera looks through.
const FOLLOW_HEIGHT: f64 = 1.4;

/// What the player has chosen, by key or on the panel.
pub struct Desk {
    pub settings: Settings,
    pub inspection: Inspection,
    pub brush: Brush,
    /// The species whose settings the panel shows.
    pub species: usize,
    pub file: PathBuf,
    pub landmark: usize,
    pub steering: Vec2,
    /// The share of the window's pixels, each way, that the picture has.
    pub resolution: f32,
    pub is_paused: bool,
    pub is_slow: bool,
    pub shows_interface: bool,
    pub message: Option<(String, Instant)>,
    pub errand: Option<Errand>,
}

impl Desk {
    pub fn new(args: &Args, settings: Settings) -> Self {
        Self {
            settings,
            inspection: Inspection::default(),
            file: args.settings.clone().unwrap_or("meadow.toml".into()),
            brush: Brush {
                tool: Tool::None,
                radius: 3.0,
                species: None,
            },
            species: 0,
            landmark: 0,
            steering: Vec2::ZERO,
            resolution: 1.0,
            is_paused: false,
            is_slow: false,
            shows_interface: true,
            message: None,
            errand: None,
        }
    }

    pub fn say(&mut self, message: impl Into<String>) {
        self.message = Some((message.into(), Instant::now()));
    }

    fn tell(&mut self, outcome: Result<String>) {
        self.say(outcome.unwrap_or_else(|error| format!("{error:#}")));
    }

    pub fn call_wind(&mut self, world: &mut World) {
        let success = format!(
            "The wind blows towards: {}",
            world.land.landmarks[self.landmark].name
        );
        let outcome = world.call_wind(self.landmark);
        self.tell(outcome.map(|()| success).map_err(Into::into));
    }

    pub fn save(&mut self, world: &mut World, field: &mut Field) {
        self.finish_errand(world, field);
        self.errand = Some(Errand::save(&self.file, &self.settings, world, field));
    }

    pub fn load(&mut self, world: &mut World, field: &mut Field) {
        self.finish_errand(world, field);
        self.errand = Some(Errand::load(&self.file));
    }

    /// Waits for it if need be, so that saves and loads happen in order.
    fn finish_errand(&mut self, world: &mut World, field: &mut Field) {
        if let Some(errand) = self.errand.take() {
            let outcome = errand.finish(&mut self.settings, world, field);
            self.tell(outcome);
        }
    }
}

pub fn apply(
    context: &egui::Context,
    seconds: f32,
    desk: &mut Desk,
    world: &mut World,
    field: &mut Field,
) {
    if desk.errand.as_ref().is_some_and(Errand::is_finished) {
        desk.finish_errand(world, field);
    }
    let mut input = context.input(InputState::clone);
    if context.text_edit_focused() {
        input.keys_down.clear();
        input.events.clear();
    }
    for event in &input.events {
        if let egui::Event::Key {
            key,
            pressed: true,
            repeat: false,
            ..
        } = event
        {
            press(*key, desk, world, field);
        }
    }
    let is_on_land = !context.egui_wants_pointer_input() && !context.is_pointer_over_egui();
    let is_painting = desk.brush.tool != Tool::None && input.pointer.primary_down();
    let pointer = input
        .pointer
        .hover_pos()
        .filter(|_| is_on_land && desk.brush.tool != Tool::None);
    let aim = pointer.and_then(|pointer| ground_under(pointer, context.content_rect(), world));
    desk.inspection.brush = aim.map(|centre| (centre, desk.brush.reach(world)));
    if let Some(centre) = aim.filter(|_| is_painting)
        && let Err(error) = desk.brush.apply(centre, seconds, world, field)
    {
        desk.say(error.to_string());
    }
    if is_on_land && !is_painting && input.pointer.is_decidedly_dragging() {
        let turn = input.pointer.delta() * DEGREES_PER_POINT;
        world.camera.yaw += turn.x;
        world.camera.pitch = (world.camera.pitch - turn.y).clamp(-89.0, 89.0);
    }

    let held = |keys: &[Key]| f32::from(keys.iter().any(|&key| input.key_down(key)));
    let push = vec3(
        held(&[Key::D, Key::ArrowRight]) - held(&[Key::A, Key::ArrowLeft]),
        held(&[Key::E]) - held(&[Key::Q]),
        held(&[Key::W, Key::ArrowUp]) - held(&[Key::S, Key::ArrowDown]),
    );
    let camera = world.camera;
    if world.is_rolling {
        desk.steering = (camera.right() * push.x + direction(camera.yaw, 0.0) * push.z)
            .xz()
            .normalize_or_zero();
        follow(world);
    } else {
        desk.steering = Vec2::ZERO;
        let heading = camera.right() * push.x + Vec3::Y * push.y + camera.forward() * push.z;
        let speed = FLY_SPEED * if input.modifiers.shift { FAST } else { 1.0 };
        world.camera.eye += (heading * speed * seconds).as_dvec3();
    }
}

fn ground_under(pointer: egui::Pos2, window: egui::Rect, world: &World) -> Option<DVec3> {
    let ndc = (pointer - window.center()) / window.size() * 2.0;
    let ray = Ray::new(
        world.camera.eye,
        world.camera.ray(Vec2::new(ndc.x, -ndc.y)).into(),
    );
    world.land.heights.cast_ray(&ray).map(|hit| hit.position)
}

fn press(key: Key, desk: &mut Desk, world: &mut World, field: &mut Field) {
    match key {
        Key::C => world.is_rolling ^= true,
        Key::L => desk.landmark = (desk.landmark + 1) % world.land.landmarks.len(),
        Key::G => desk.call_wind(world),
        Key::P => desk.is_paused ^= true,
        Key::T => desk.is_slow ^= true,
        Key::H => desk.shows_interface ^= true,
        Key::B => {
            let tools = Tool::value_variants();
            desk.brush.tool = tools[(desk.brush.tool as usize + 1) % tools.len()];
        }
        Key::F5 if HAS_FILES => desk.save(world, field),
        Key::F9 if HAS_FILES => desk.load(world, field),
        _ => {}
    }
}

/// Puts the camera behind the ball, and above the grass.
fn follow(world: &mut World) {
    let eye = world.player() + DVec3::Y * FOLLOW_HEIGHT
        - (world.camera.forward() * FOLLOW_DISTANCE).as_dvec3();
    let ground = world.land.heights.height(eye.xz()).unwrap_or(f64::MIN);
    world.camera.eye = eye.with_y(eye.y.max(ground + FOLLOW_HEIGHT));
}
