//! The noise behind dry patches, changes of height and hue, and drifts of flowers.
//! One texture read gives four channels of four octaves, where hashing them would take 64 hashes.

use glam::{UVec2, Vec2, Vec4};

use crate::gpu;

const SIDE: u32 = 256;
/// The strongest features across one repeat of the texture.
pub(crate) const PATCHES_PER_REPEAT: u32 = 32;
/// Lattice cells a side, with no common factor so that their grids do not line up, and weight.
const OCTAVES: [(u32, f32); 4] = [(9, 0.45), (PATCHES_PER_REPEAT, 0.6), (59, 0.4), (113, 0.25)];

/// Value noise about zero that tiles over the unit square.
struct Octave {
    side: u32,
    values: Vec<Vec4>,
}

impl Octave {
    fn new((side, weight): (u32, f32)) -> Self {
        let mut random = fastrand::Rng::with_seed(side.into());
        let value = |_| (Vec4::from_array(std::array::from_fn(|_| random.f32())) - 0.5) * weight;
        Self {
            side,
            values: (0..side * side).map(value).collect(),
        }
    }

    fn at(&self, point: Vec2) -> Vec4 {
        let point = point * self.side as f32;
        let blend = point.fract().map(|t| t * t * (3.0 - 2.0 * t));
        let value = |x, y| {
            let node = (point.as_uvec2() + UVec2::new(x, y)) % self.side;
            self.values[(node.y * self.side + node.x) as usize]
        };
        let row = |y| value(0, y).lerp(value(1, y), blend.x);
        row(0).lerp(row(1), blend.y)
    }
}

pub(crate) fn texture(device: &wgpu::Device, queue: &wgpu::Queue) -> wgpu::TextureView {
    let octaves = OCTAVES.map(Octave::new);
    let texel = |index: u32| {
        let point = UVec2::new(index % SIDE, index / SIDE).as_vec2() / SIDE as f32;
        let noise: Vec4 = octaves.iter().map(|octave| octave.at(point)).sum();
        (noise * 255.0 + 128.0).as_u8vec4().to_array()
    };
    let texels: Vec<_> = (0..SIDE * SIDE).map(texel).collect();
    let size = UVec2::splat(SIDE);
    let descriptor =
        gpu::texture_descriptor("grass patches", size, wgpu::TextureFormat::Rgba8Unorm);
    let view = device
        .create_texture(&descriptor)
        .create_view(&Default::default());
    gpu::upload(queue, &view, 0, &texels, [UVec2::ZERO, size]);
    view
}
