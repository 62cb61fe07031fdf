//! Tiling noise, leaves, needles and bark.

use std::f32::consts::TAU;

use fastrand::Rng;
use glam::{FloatExt, Vec2, Vec4, vec2, vec4};
use rayon::prelude::*;

use super::{between, smoothstep};

/// A square picture with values from 0 to 1.
pub struct Image {
    pub side: usize,
    texels: Vec<Vec4>,
}

impl Image {
    fn from_fn(side: usize, texel: impl Fn(Vec2) -> Vec4 + Sync) -> Self {
        let uv = |index| (vec2((index % side) as f32, (index / side) as f32) + 0.5) / side as f32;
        let indices = (0..side * side).into_par_iter();
        let texels = indices.map(|index| texel(uv(index))).collect();
        Self { side, texels }
    }

    /// The bytes of every mip level, largest first.
    pub fn mip_chain(self) -> impl Iterator<Item = u8> {
        std::iter::successors(Some(self), |image| (image.side > 1).then(|| image.halved()))
            .flat_map(|image| image.texels)
            .flat_map(|texel| (texel * 255.0).round().to_array().map(|value| value as u8))
    }

    fn halved(&self) -> Self {
        Self::from_fn(self.side / 2, |uv| {
            let corner = (uv * self.side as f32 - 0.5).as_usizevec2();
            let first = corner.y * self.side + corner.x;
            let block = [0, 1, self.side, self.side + 1].map(|step| self.texels[first + step]);
            block.iter().sum::<Vec4>() / 4.0
        })
    }
}

/// Gradient noise that repeats over the unit square, which the noise crate's does not.
struct TilingNoise {
    gradients: Vec<Vec2>,
}

impl TilingNoise {
    const SIDE: usize = 256;

    fn new(seed: u64) -> Self {
        let mut random = Rng::with_seed(seed);
        let gradients = (0..Self::SIDE * Self::SIDE).map(|_| Vec2::from_angle(random.f32() * TAU));
        Self {
            gradients: gradients.collect(),
        }
    }

    fn octave(&self, uv: Vec2, cells: usize) -> f32 {
        let at = uv * cells as f32;
        let (cell, within) = (at.as_usizevec2(), at.fract());
        let ramp = |x: usize, y: usize| {
            let index = (cell.y + y) % cells * Self::SIDE + (cell.x + x) % cells;
            self.gradients[index].dot(within - vec2(x as f32, y as f32))
        };
        let ease = within.map(|t| smoothstep(0.0, 1.0, t));
        let row = |y| ramp(0, y).lerp(ramp(1, y), ease.x);
        row(0).lerp(row(1), ease.y)
    }

    fn fractal(&self, uv: Vec2, cells: usize, octaves: u32, shape: fn(f32) -> f32) -> f32 {
        let layer = |octave| shape(self.octave(uv, cells << octave)) / (1 << octave) as f32;
        (0..octaves).map(layer).sum()
    }
}

/// The texture behind `scene_noise`.
pub fn noise() -> Image {
    let [broad, billows, grain, other_grain] = [11, 2, 3, 4].map(TilingNoise::new);
    Image::from_fn(512, |uv| {
        vec4(
            0.5 + 0.62 * broad.fractal(uv, 5, 5, |value| value),
            0.1 + 1.05 * billows.fractal(uv, 14, 4, f32::abs),
            0.5 + 0.6 * grain.fractal(uv, 24, 3, |value| value),
            0.5 + 0.6 * other_grain.fractal(uv, 24, 3, |value| value),
        )
    })
}

/// The layers of the trees' texture. Red is brightness, green a shift of hue and alpha the outline.
#[derive(Clone, Copy)]
pub enum Layer {
    Leaves,
    Needles,
    Bark,
}

/// One image for each [`Layer`], in order.
pub fn foliage() -> [Image; 3] {
    const SIDE: usize = 256;
    let grain = TilingNoise::new(5);
    let bark = |uv: Vec2| {
        let furrows = grain.fractal(vec2(uv.x, uv.y * 0.25), 8, 3, f32::abs);
        vec4(0.3 + furrows, 0.5, 0.0, 1.0)
    };
    [
        spray(SIDE, 150, vec2(0.052, 0.028), 1.3),
        spray(SIDE, 190, vec2(0.12, 0.014), 0.45),
        Image::from_fn(SIDE, bark),
    ]
}

/// Pointed leaves that fan out from the middle, each turned at random by up to `disorder` radians.
fn spray(side: usize, count: usize, half_size: Vec2, disorder: f32) -> Image {
    let mut random = Rng::with_seed(count as u64);
    let leaves: Vec<_> = (0..count)
        .map(|_| {
            let bearing = random.f32() * TAU;
            let centre = Vec2::from_angle(bearing) * random.f32().powf(0.6) * (0.49 - half_size.x);
            let turn = Vec2::from_angle(between(&mut random, -disorder, disorder) - bearing);
            let color = vec2(between(&mut random, 0.45, 1.0), random.f32());
            (centre + 0.5, turn, color)
        })
        .collect();
    Image::from_fn(side, |uv| {
        let clear = vec4(0.65, 0.5, 0.0, 0.0);
        let near = leaves
            .iter()
            .filter(|leaf| leaf.0.distance_squared(uv) < half_size.length_squared());
        near.fold(clear, |under, &(centre, turn, color)| {
            let on_leaf = turn.rotate(uv - centre) / half_size;
            let inside = (1.0 - on_leaf.x * on_leaf.x - on_leaf.y.abs()) * half_size.y;
            let leaf = vec4(color.x * (0.9 + 0.1 * on_leaf.x), color.y, 0.0, 1.0);
            under.lerp(leaf, (inside * side as f32 + 0.5).clamp(0.0, 1.0))
        })
    })
}
