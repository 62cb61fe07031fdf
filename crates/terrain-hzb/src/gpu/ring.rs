//! A window onto a large grid, kept in a texture that wraps round, so that moving it uploads only
//! the strips that come into view.

use bytemuck::Pod;
use glam::UVec2;
use rayon::prelude::*;

use crate::grid::GridRect;

/// A large upload goes in bands of this many, each filled while wgpu copies the one before.
const TEXELS_PER_BAND: u32 = 1 << 19;
const TEXELS_PER_TASK: u32 = 1 << 15;

/// The part of a texture that holds grid point `p` at `corner + p % size`.
#[derive(Clone, Copy)]
pub(super) struct Ring {
    pub corner: UVec2,
    pub size: UVec2,
}

impl Ring {
    /// Uploads `rect`, which is no larger than the ring, and returns the bytes sent. `fill_row` gets
    /// the first grid point of the texels that it is to fill.
    pub fn write<T: Pod + Send>(
        self,
        queue: &wgpu::Queue,
        texture: &wgpu::Texture,
        rect: GridRect,
        fill_row: impl Fn(UVec2, &mut [T]) + Sync,
    ) -> u64 {
        let fill = |band: GridRect, texels: &mut Vec<T>| {
            texels.resize(band.size().element_product() as usize, T::zeroed());
            let width = band.size().x;
            (texels.par_chunks_mut(width as usize))
                .zip(band.min.y..band.end.y)
                .with_min_len(TEXELS_PER_TASK.div_ceil(width) as usize)
                .for_each(|(texels, row)| fill_row(band.min.with_y(row), texels));
        };
        let (mut ready, mut spare) = (Vec::new(), Vec::new());
        for part in self.unwrapped(rect) {
            let height = TEXELS_PER_BAND.div_ceil(part.size().x);
            let band_at = |top| GridRect::new(part.min.with_y(top), part.size().with_y(height));
            let mut band = band_at(part.min.y).intersect(part);
            fill(band, &mut ready);
            while band.end.y < part.end.y {
                let next = band_at(band.end.y).intersect(part);
                // The queue stays on this thread, as it must on the web.
                rayon::in_place_scope(|scope| {
                    scope.spawn(|_| fill(next, &mut spare));
                    self.send(queue, texture, band, &ready);
                });
                std::mem::swap(&mut ready, &mut spare);
                band = next;
            }
            self.send(queue, texture, band, &ready);
        }
        u64::from(rect.size().element_product()) * size_of::<T>() as u64
    }

    /// The parts of `rect`, at most four, that do not wrap.
    fn unwrapped(self, rect: GridRect) -> impl Iterator<Item = GridRect> {
        let lap = rect.min / self.size;
        let laps = GridRect::new(lap, UVec2::splat(2)).points();
        laps.map(move |lap| GridRect::new(lap * self.size, self.size).intersect(rect))
            .filter(|part| !part.is_empty())
    }

    fn send<T: Pod>(
        self,
        queue: &wgpu::Queue,
        texture: &wgpu::Texture,
        band: GridRect,
        texels: &[T],
    ) {
        let UVec2 { x, y } = self.corner + band.min % self.size;
        let destination = wgpu::TexelCopyTextureInfo {
            origin: wgpu::Origin3d { x, y, z: 0 },
            ..texture.as_image_copy()
        };
        let layout = wgpu::TexelCopyBufferLayout {
            bytes_per_row: Some(band.size().x * size_of::<T>() as u32),
            ..Default::default()
        };
        let size = super::extent(band.size());
        queue.write_texture(destination, bytemuck::cast_slice(texels), layout, size);
    }
}

/// The strips of `new` that `old` does not cover.
pub(super) fn uncovered(new: GridRect, old: GridRect) -> Vec<GridRect> {
    let kept = new.intersect(old);
    if kept.is_empty() {
        return vec![new];
    }
    let strips = [
        (new.min, new.end.with_y(kept.min.y)),
        (new.min.with_y(kept.end.y), new.end),
        (kept.min.with_x(new.min.x), kept.end.with_x(kept.min.x)),
        (kept.min.with_x(kept.end.x), kept.end.with_x(new.end.x)),
    ];
    let strips = strips.into_iter().map(|(min, end)| GridRect { min, end });
    strips.filter(|strip| !strip.is_empty()).collect()
}
