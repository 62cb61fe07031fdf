//! The grass's painted maps as they start: a mown pitch, and a footpath to the lake.

use glam::{DVec2, FloatExt, UVec2, Vec2, Vec3, Vec3Swizzles, vec3};
use grass::{Maps, Texel};

use super::hills::{GATE, PITCH, PITCH_HALF_SIZE, beyond_pitch};
use super::land::Land;
use crate::art::smoothstep;

const TEXELS: u32 = 1024;
const TEXEL_METRES: f64 = 0.5;
pub const MOWN_HEIGHT: f32 = 0.09;
const STRIPE_METRES: f32 = 5.0;

/// Maps round the valley's centre, or on any other land round `start`, a world X and Z.
pub fn maps(land: &Land, start: DVec2) -> Maps {
    let middle = if land.is_valley {
        land.centre.xz()
    } else {
        start
    };
    let corner = middle - f64::from(TEXELS / 2) * TEXEL_METRES;
    let mut maps = Maps::new(corner, TEXEL_METRES, UVec2::splat(TEXELS), Texel::GROWN)
        .expect("the size is in range");
    let mut paint = |low: Vec2, high: Vec2, brush: fn(Vec2, &mut Texel)| {
        let on_map = |at: DVec2, texel: &mut Texel| brush((at - middle).as_vec2(), texel);
        maps.paint(land.world_xz(low), land.world_xz(high), on_map);
    };
    if land.is_valley {
        paint(
            PITCH - PITCH_HALF_SIZE - 4.0,
            PITCH + PITCH_HALF_SIZE + 4.0,
            mow_pitch,
        );
        paint(Vec2::new(-30.0, GATE.y), Vec2::new(70.0, 120.0), tread_path);
    }
    maps
}

fn mow_pitch(place: Vec2, texel: &mut Texel) {
    let mown = smoothstep(3.5, 1.5, beyond_pitch(place));
    let is_pale = ((place.y - PITCH.y) / STRIPE_METRES).floor() % 2.0 == 0.0;
    let stripe = vec3(0.85, 1.05, 0.85) * if is_pale { 1.12 } else { 0.85 };
    texel.height = 1.0.lerp(MOWN_HEIGHT, mown);
    texel.tint = Vec3::ONE.lerp(stripe, mown);
}

fn tread_path(place: Vec2, texel: &mut Texel) {
    let along = place.y / GATE.y;
    let bends = 9.0 * (along * 12.57).sin() * (0.2 + along.abs()).min(1.0);
    let off_path = (place.x - 5.0.lerp(GATE.x, along) + bends).abs();
    texel.density = smoothstep(0.25, 1.0, off_path);
    texel.height = 0.2.lerp(1.0, smoothstep(0.4, 2.2, off_path));
}
