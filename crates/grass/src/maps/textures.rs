//! The maps on the GPU, with a pyramid that tells a tile in four reads what can grow on it.

use glam::UVec2;
use wgpu::{TextureFormat, TextureView};

use super::{Maps, Placement};
use crate::{MAX_SPECIES, gpu};

/// Texels a side under one of the pyramid's finest. `GRASS_SUMMARY_BLOCK` in `cull_tiles.wgsl`.
const BLOCK: u32 = 4;

/// Uploaded in one frame while streaming: four megabytes, with their tints.
const STREAMED_TEXELS: u32 = 1 << 19;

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
    fn refresh<const SIDE: u32>(
        &mut self,
        [low, high]: [UVec2; 2],
        (finer, finer_width): (&[[u8; 4]], u32),
        summarise: impl Fn([u8; 4]) -> Summary,
    ) -> [UVec2; 2] {
        let [low, high] = [low / SIDE, (high + SIDE - 1) / SIDE];
        let columns = low.x as usize..high.x as usize;
        let rows = self.summaries.chunks_mut(self.size.x as usize);
        let finer_bands = finer.chunks((SIDE * finer_width) as usize);
        for (row, band) in rows
            .zip(finer_bands)
            .take(high.y as usize)
            .skip(low.y as usize)
        {
            let summaries = &mut row[columns.clone()];
            summaries.fill([0; 4]);
            for finer_row in band.chunks(finer_width as usize) {
                let blocks = finer_row[(low.x * SIDE) as usize..].chunks(SIDE as usize);
                for (summary, block) in summaries.iter_mut().zip(blocks) {
                    *summary = block
                        .iter()
                        .map(|&texel| summarise(texel))
                        .fold(*summary, merged);
                }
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
    pub placement: Placement,
    levels: Vec<Level>,
    /// `None` in the frame that allocates, which is work enough.
    streamed_rows: Option<u32>,
}

impl MapTextures {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, maps: &Maps) -> Self {
        let mut textures = Self::blank(device, maps);
        textures.update(queue, maps, [UVec2::ZERO, maps.stored_size]);
        textures
    }

    /// With room for `maps`, which [`stream`](Self::stream) then fills.
    pub fn blank(device: &wgpu::Device, maps: &Maps) -> Self {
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
        Self {
            amounts: view(layer("grass amounts")),
            tints: view(layer("grass tints")),
            summary: view(wgpu::TextureDescriptor {
                mip_level_count: levels.len() as u32,
                ..gpu::texture_descriptor("grass map summary", finest, TextureFormat::Rgba8Uint)
            }),
            placement: maps.placement,
            levels,
            streamed_rows: None,
        }
    }

    /// Uploads the next rows, and says whether they were the last.
    pub fn stream(&mut self, queue: &wgpu::Queue, maps: &Maps) -> bool {
        let Some(first) = self.streamed_rows else {
            self.streamed_rows = Some(0);
            return false;
        };
        let size = maps.stored_size;
        let end = size.y.min(first + STREAMED_TEXELS.div_ceil(size.x));
        self.update(queue, maps, [UVec2::new(0, first), size.with_y(end)]);
        self.streamed_rows = Some(end);
        end == size.y
    }

    pub fn update(&mut self, queue: &wgpu::Queue, maps: &Maps, changed: [UVec2; 2]) {
        gpu::upload(queue, &self.amounts, 0, &maps.amounts, changed);
        gpu::upload(queue, &self.tints, 0, &maps.tints, changed);
        let mut changed = changed;
        let mut finer: Option<&Level> = None;
        for (mip_level, level) in (0..).zip(&mut self.levels) {
            changed = match finer {
                None => {
                    level.refresh::<BLOCK>(changed, (&maps.amounts, maps.stored_size.x), summary_of)
                }
                Some(finer) => {
                    level.refresh::<2>(changed, (&finer.summaries, finer.size.x), |summary| summary)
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
