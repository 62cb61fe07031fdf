//! The maps on the GPU, with a pyramid that tells a tile in four reads what can grow on it.

use glam::UVec2;
use wgpu::{TextureFormat, TextureView};

use super::Maps;
use crate::{MAX_SPECIES, gpu};

/// Texels a side under one of the pyramid's finest. `GRASS_SUMMARY_BLOCK` in `cull_tiles.wgsl`.
const BLOCK: u32 = 4;

/// The greatest height and density, a bit for each species planted, and whether the mix is.
type Summary = [u8; 4];

fn summary_of([height, density, _, species]: [u8; 4]) -> Summary {
    match usize::from(species) {
        planted @ 1..=MAX_SPECIES => [height, density, 1 << (planted - 1), 0],
        _ => [height, density, 0, 1],
    }
}

fn merged(a: Summary, b: Summary) -> Summary {
    [a[0].max(b[0]), a[1].max(b[1]), a[2] | b[2], a[3] | b[3]]
}

#[derive(Debug)]
struct Level {
    size: UVec2,
    summaries: Vec<Summary>,
}

impl Level {
    /// Summarises again the blocks over a changed rectangle of the finer grid, and returns them.
    fn refresh(
        &mut self,
        block: u32,
        [low, high]: [UVec2; 2],
        finer_size: UVec2,
        finer: impl Fn(usize) -> Summary,
    ) -> [UVec2; 2] {
        let [low, high] = [low / block, (high + block - 1) / block];
        for y in low.y..high.y {
            for x in low.x..high.x {
                let rows = y * block..((y + 1) * block).min(finer_size.y);
                let columns = x * block..((x + 1) * block).min(finer_size.x);
                self.summaries[(y * self.size.x + x) as usize] = rows
                    .flat_map(|row| {
                        columns
                            .clone()
                            .map(move |column| row * finer_size.x + column)
                    })
                    .map(|index| finer(index as usize))
                    .fold([0; 4], merged);
            }
        }
        [low, high]
    }
}

#[derive(Debug)]
pub(crate) struct MapTextures {
    pub amounts: TextureView,
    pub tints: TextureView,
    pub summary: TextureView,
    levels: Vec<Level>,
}

impl MapTextures {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, maps: &Maps) -> Self {
        // Powers of two, since a texture's levels round down and would drop the last row.
        let finest = maps
            .stored_size
            .map(|side| side.div_ceil(BLOCK).next_power_of_two());
        let level = |level: u32| {
            let size = (finest >> level).max(UVec2::ONE);
            let summaries = vec![[0; 4]; size.element_product() as usize];
            Level { size, summaries }
        };
        let levels: Vec<_> = (0..=finest.max_element().ilog2()).map(level).collect();
        let view = |descriptor| {
            device
                .create_texture(&descriptor)
                .create_view(&Default::default())
        };
        let layer =
            |label| gpu::texture_descriptor(label, maps.stored_size, TextureFormat::Rgba8Unorm);
        let mut textures = Self {
            amounts: view(layer("grass amounts")),
            tints: view(layer("grass tints")),
            summary: view(wgpu::TextureDescriptor {
                mip_level_count: levels.len() as u32,
                ..gpu::texture_descriptor("grass map summary", finest, TextureFormat::Rgba8Uint)
            }),
            levels,
        };
        textures.update(queue, maps, [UVec2::ZERO, maps.stored_size]);
        textures
    }

    pub fn update(&mut self, queue: &wgpu::Queue, maps: &Maps, changed: [UVec2; 2]) {
        gpu::upload(queue, &self.amounts, 0, &maps.amounts, changed);
        gpu::upload(queue, &self.tints, 0, &maps.tints, changed);
        let mut changed = changed;
        let mut finer: Option<&Level> = None;
        for (mip_level, level) in (0..).zip(&mut self.levels) {
            changed = match finer {
                None => level.refresh(BLOCK, changed, maps.stored_size, |index| {
                    summary_of(maps.amounts[index])
                }),
                Some(finer) => {
                    level.refresh(2, changed, finer.size, |index| finer.summaries[index])
                }
            };
            gpu::upload(queue, &self.summary, mip_level, &level.summaries, changed);
            finer = Some(level);
        }
    }

    pub fn bytes(&self) -> u64 {
        [&self.amounts, &self.tints, &self.summary]
            .map(gpu::texture_bytes)
            .iter()
            .sum()
    }
}
