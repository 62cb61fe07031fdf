//! Small fields and cameras.

use glam::{Vec2, Vec3};
use grass::{Answer, Answers, Camera, Frame, Raster, Settings, Species, View, ViewSettings};
use grass_stage::Stage;
use test_support::Gpu;

pub const SIZE: [u32; 2] = [256, 144];

/// Blades wide enough to show in a small picture, and nothing else.
pub fn blades() -> Settings {
    Settings {
        density: 120.0,
        species: vec![Species {
            width: 0.03,
            ..Species::default()
        }],
        ..Settings::default()
    }
}

pub fn steady_wind(velocity: Vec3) -> Answers {
    let [x, y, z] = velocity.to_array();
    wind(&format!("vec3f({x:?}, {y:?}, {z:?})"))
}

/// Wind from a WGSL expression in `position`.
pub fn wind(velocity: &str) -> Answers {
    let functions = ["wind_velocity", "wind_velocity_previous"]
        .map(|name| format!("fn {name}(position: vec3f) -> vec3f {{ return {velocity}; }}\n"));
    Answers {
        wind: Some(Answer::unbound(functions.concat())),
        ..Answers::default()
    }
}

pub fn calm() -> Answers {
    steady_wind(Vec3::ZERO)
}

/// Ground from WGSL expressions in `xz`. The slope is at most `steepest`.
pub fn ground(height: &str, presence: &str, steepest: f32) -> Option<Answer> {
    Some(Answer::unbound(format!(
        "fn ground_height(xz: vec2f) -> f32 {{ return {height}; }}
        fn ground_presence(xz: vec2f) -> f32 {{ return {presence}; }}
        fn ground_normal(xz: vec2f) -> vec3f {{
            let ahead = vec2f(ground_height(xz + vec2f(0.01, 0.0)), ground_height(xz + vec2f(0.0, 0.01)));
            let slope = (ahead - ground_height(xz)) / 0.01;
            return normalize(vec3f(-slope.x, 1.0, -slope.y));
        }}
        fn ground_bounds(low: vec2f, high: vec2f) -> vec2f {{
            return ground_height(0.5 * (low + high)) + vec2f(-0.5, 0.5) * {steepest:?} * distance(low, high);
        }}"
    )))
}

/// On a device with WebGPU's default limits and no features, at time 0.
pub fn stage(answers: Answers, settings: Settings) -> Stage {
    let mut stage = Stage::new(Gpu::baseline(), answers, settings);
    stage.advance(&Frame::default());
    stage
}

/// The defaults, with a budget that suits a small picture.
pub fn small() -> ViewSettings {
    let mut settings = ViewSettings::default();
    settings.quality.budget = 150_000;
    settings
}

pub fn view_with(stage: &Stage, change: impl FnOnce(&mut ViewSettings)) -> View {
    let mut settings = small();
    change(&mut settings);
    View::new(&stage.field, settings).unwrap()
}

pub fn view(stage: &Stage, raster: Raster) -> View {
    view_with(stage, |settings| settings.raster = raster)
}

pub fn eye_level() -> Camera<'static> {
    grass_stage::camera(Vec3::new(0.0, 1.7, 0.0), 0.0, -12.0, 60.0, SIZE)
}

/// Straight down on a square `2 * half_side` metres across, at a centimetre a pixel so that nothing is thinned.
pub fn from_above(centre: Vec3, half_side: f32) -> Camera<'static> {
    use glam::camera::rh::{proj::directx, view::look_to_mat4};
    let projection =
        directx::orthographic(-half_side, half_side, -half_side, half_side, 0.0, 100.0);
    let view = look_to_mat4(centre + Vec3::Y * 50.0, Vec3::NEG_Y, Vec3::NEG_Z);
    Camera::new(view, projection, [(200.0 * half_side) as u32; 2])
}

/// Where a point lands, in pixels, if it is in the picture.
pub fn on_screen(camera: &Camera, point: Vec3) -> Option<Vec2> {
    let clip = camera.projection * camera.view * point.extend(1.0);
    let unit = Vec2::new(clip.x, -clip.y) / clip.w;
    (clip.w > 0.0 && unit.abs().max_element() < 1.0)
        .then(|| (unit * 0.5 + 0.5) * camera.size.as_vec2())
}
