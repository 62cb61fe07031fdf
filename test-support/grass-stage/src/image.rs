//! Pictures in linear light, and the measures that they are compared by.

use std::ops::Range;

use glam::{UVec2, Vec3, Vec4, Vec4Swizzles};
use test_support::{Gpu, Picture};

/// Linear colour, with the share of each pixel that blades cover in `w`.
#[derive(Clone, PartialEq)]
pub struct Image {
    /// In pixels.
    pub size: UVec2,
    /// Rows from the top.
    pub pixels: Vec<Vec4>,
}

/// Means over the pixels in one range of distances.
#[derive(Clone, Copy, Debug)]
pub struct Band {
    /// How many there are.
    pub pixels: usize,
    /// Linear.
    pub luminance: f32,
    /// The share that blades cover.
    pub coverage: f32,
    /// The root mean square difference between a pixel and the mean of its 3 x 3, over the luminance.
    pub contrast: f32,
}

fn luminance(pixel: Vec4) -> f32 {
    pixel.xyz().dot(Vec3::new(0.2126, 0.7152, 0.0722))
}

fn srgb(linear: f32) -> f32 {
    match linear.clamp(0.0, 1.0) {
        dark @ ..0.003_130_8 => 12.92 * dark,
        bright => 1.055 * bright.powf(1.0 / 2.4) - 0.055,
    }
}

fn mean(values: impl Iterator<Item = f32>) -> f32 {
    let (sum, count) = values.fold((0.0, 0), |(sum, count), value| {
        (sum + f64::from(value), count + 1)
    });
    (sum / f64::from(count)) as f32
}

impl Image {
    /// The contents of an `Rgba16Float` texture.
    pub fn read(gpu: &Gpu, texture: &wgpu::Texture) -> Self {
        let widen =
            |texel: [u16; 4]| Vec4::from(texel.map(|bits| half::f16::from_bits(bits).to_f32()));
        Self {
            size: UVec2::new(texture.width(), texture.height()),
            pixels: gpu.read_texture(texture).into_iter().map(widen).collect(),
        }
    }

    /// The pixel at a column and a row.
    pub fn at(&self, x: u32, y: u32) -> Vec4 {
        self.pixels[(y * self.size.x + x) as usize]
    }

    /// Clipped to sRGB, without tone mapping.
    pub fn picture(&self) -> Picture {
        let encode = |pixel: &Vec4| {
            (pixel.xyz().map(srgb) * 255.0)
                .round()
                .as_u8vec3()
                .to_array()
        };
        Picture {
            size: self.size.to_array(),
            pixels: self.pixels.iter().map(encode).collect(),
        }
    }

    /// The share of the whole picture that blades cover.
    pub fn coverage(&self) -> f32 {
        mean(self.pixels.iter().map(|pixel| pixel.w))
    }

    /// The mean over the whole picture.
    pub fn luminance(&self) -> f32 {
        mean(self.pixels.iter().copied().map(luminance))
    }

    /// The share of pixels that differ from `other`'s by more than `tolerance` in any channel.
    pub fn share_changed(&self, other: &Self, tolerance: f32) -> f32 {
        let pairs = self.pixels.iter().zip(&other.pixels);
        mean(pairs.map(|(a, b)| f32::from(!a.abs_diff_eq(*b, tolerance))))
    }

    fn squared_contrast(&self, index: usize) -> f32 {
        let at = UVec2::new(index as u32 % self.size.x, index as u32 / self.size.x);
        let neighbour = |offset: u32| {
            let neighbour =
                (at + UVec2::new(offset % 3, offset / 3)).clamp(UVec2::ONE, self.size) - 1;
            luminance(self.at(neighbour.x, neighbour.y))
        };
        (luminance(self.pixels[index]) - mean((0..9).map(neighbour))).powi(2)
    }

    /// Measures the pixels whose distance lies in `range`.
    pub fn band(&self, distances: &[Option<f32>], range: Range<f32>) -> Band {
        let is_inside =
            |&index: &usize| distances[index].is_some_and(|distance| range.contains(&distance));
        let inside: Vec<usize> = (0..self.pixels.len()).filter(is_inside).collect();
        let mean_of = |measure: &dyn Fn(usize) -> f32| mean(inside.iter().copied().map(measure));
        let mean_luminance = mean_of(&|index| luminance(self.pixels[index]));
        Band {
            pixels: inside.len(),
            luminance: mean_luminance,
            coverage: mean_of(&|index| self.pixels[index].w),
            contrast: mean_of(&|index| self.squared_contrast(index)).sqrt() / mean_luminance,
        }
    }

    /// The mean absolute difference between the frame-to-frame change of `frames` and that of
    /// `reference`, in sRGB-encoded luminance from 0 to 1. Only `counted` pixels take part.
    pub fn flicker(frames: &[Self], reference: &[Self], counted: impl Fn(usize) -> bool) -> f32 {
        let change = |pair: &[Self], index: usize| {
            srgb(luminance(pair[1].pixels[index])) - srgb(luminance(pair[0].pixels[index]))
        };
        let counted = &counted;
        mean(
            frames
                .windows(2)
                .zip(reference.windows(2))
                .flat_map(|(ours, true_pair)| {
                    let indices = (0..ours[0].pixels.len()).filter(|&index| counted(index));
                    indices.map(move |index| (change(ours, index) - change(true_pair, index)).abs())
                }),
        )
    }
}
