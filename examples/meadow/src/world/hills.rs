//! A generated valley: rolling hills, a lake and a level pitch inside a ring of mountains.

use fastnoise_lite::{FastNoiseLite, FractalType};
use glam::{DVec2, FloatExt, UVec2, Vec2, dvec3, vec2};
use terrain_hzb::{Heightfield, Placement};

use crate::art::smoothstep;

/// Vertices along each side.
const SIDE: u32 = 1537;
/// Metres between vertices.
const CELL: f32 = 4.0;
/// The world repeats the valley's plan at this spacing, each time among different hills.
const VALLEY_SPACING: f64 = 2048.0;

// Places, in metres from the valley's centre.
pub const WATER_LEVEL: f32 = 0.0;
pub const LAKE: Vec2 = vec2(70.0, -330.0);
/// No water lies farther from [`LAKE`] along either axis.
pub const LAKE_REACH: f32 = 420.0;
pub const PITCH: Vec2 = vec2(84.0, -36.0);
pub const PITCH_HALF_SIZE: Vec2 = vec2(16.0, 25.0);
pub const KNOLL: Vec2 = vec2(-38.0, -76.0);
pub const STONES: Vec2 = vec2(-190.0, 40.0);
pub const GATE: Vec2 = vec2(48.0, -232.0);
const PITCH_HEIGHT: f32 = 19.0;
const LOOKOUT: Vec2 = vec2(-4.0, 14.0);
/// The direction in which the mountains part, for the evening sun.
const PASS: Vec2 = vec2(-0.707, -0.707);

/// The centre of the valley nearest to `position`.
pub fn nearest_valley(position: DVec2) -> DVec2 {
    (position / VALLEY_SPACING).round() * VALLEY_SPACING
}

/// Noise over the ground, about -1 to 1. It takes f64, so it is as smooth 1,000 km out as at home.
pub struct Noise(FastNoiseLite);

impl Noise {
    pub fn new(seed: i32, wavelength: f32, octaves: i32, fractal: FractalType) -> Self {
        let mut noise = FastNoiseLite::with_seed(seed);
        noise.set_frequency(Some(wavelength.recip()));
        noise.set_fractal_type(Some(fractal));
        noise.set_fractal_octaves(Some(octaves));
        noise.set_fractal_gain(Some(0.42));
        Self(noise)
    }

    pub fn at(&self, position: DVec2) -> f32 {
        self.0.get_noise_2d(position.x, position.y)
    }
}

/// Metres from the edge of the pitch, negative on it.
pub fn beyond_pitch(place: Vec2) -> f32 {
    let beyond = (place - PITCH).abs() - PITCH_HALF_SIZE;
    beyond.max(Vec2::ZERO).length() + beyond.max_element().min(0.0)
}

/// The valley round `centre`.
pub fn generate(centre: DVec2) -> Heightfield {
    let rolling = Noise::new(7, 520.0, 3, FractalType::FBm);
    let ridges = Noise::new(3, 2300.0, 6, FractalType::Ridged);
    let height = |vertex: UVec2| {
        let place = (vertex.as_vec2() - (SIDE / 2) as f32) * CELL;
        let position = centre + place.as_dvec2();
        let roll = rolling.at(position);

        let from_lake = ((place - LAKE) * vec2(0.62, 1.0)).length();
        let bowl = -6.0 + 50.0 * smoothstep(-30.0, 620.0, from_lake + 50.0 * roll);
        // Calm ground keeps the view from the start to the lake open.
        let calm = smoothstep(40.0, 420.0, (place - LAKE * 0.45).length());
        let mut height = bowl + 24.0 * roll * calm * smoothstep(110.0, 420.0, from_lake);

        let open = smoothstep(0.55, 0.95, place.normalize_or_zero().dot(PASS));
        let highland = smoothstep(450.0, 2800.0, from_lake) * (1.0 - 0.85 * open);
        if highland > 0.0 {
            height += highland * (270.0 + 250.0 * ridges.at(position));
        }
        height += 9.0 * smoothstep(110.0, 0.0, place.distance(LOOKOUT));
        height += 9.0 * smoothstep(62.0, 0.0, place.distance(KNOLL));
        PITCH_HEIGHT.lerp(height, smoothstep(6.0, 50.0, beyond_pitch(place)))
    };
    let (size, cell_size) = (UVec2::splat(SIDE), DVec2::splat(CELL.into()));
    let placement = Placement::centred(dvec3(centre.x, 0.0, centre.y), size, cell_size);
    Heightfield::from_fn(size, placement, height).expect("the hills are finite")
}
