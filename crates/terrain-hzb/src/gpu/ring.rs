//! A window onto a large grid, kept in a texture that wraps round, so that moving it uploads only
//! the strips that come into view.

use bytemuck::Pod;
use glam::UVec2;
use rayon::prelude::*;

use crate::grid::GridRect;

/// Bounds the memory that one upload stages.
const TEXELS_PER_UPLOAD: u32 = 1 << 20;
const TEXELS_PER_TASK: u32 = 1 << 13;

/// The part of a texture that holds grid point `p` at `corner + p % size`.
#[derive(Clone, Copy)]
pub(super) struct Ring {
    pub corner: UVec2,
    pub size: UVec2,
}

impl Ring {
    /// Uploads `rect`, which is no larger than the ring, and returns the bytes sent.
    pub fn write<T: Pod + Send>(
        self,
        queue: &wgpu::Queue,
        texture: &wgpu::Texture,
        rect: GridRect,
        texel: impl Fn(UVec2) -> T + Sync,
    ) -> u64 {
        let rows_per_upload = TEXELS_PER_UPLOAD / self.size.x;
        for (top, height) in runs(rect.min.y, rect.end.y, self.size.y, rows_per_upload) {
            for (left, width) in runs(rect.min.x, rect.end.x, self.size.x, u32::MAX) {
                let mut texels: Vec<T> = bytemuck::zeroed_vec((width * height) as usize);
                let rows = texels.par_chunks_mut(width as usize).zip(top..top + height);
                rows.with_min_len(TEXELS_PER_TASK.div_ceil(width) as usize)
                    .for_each(|(texels, row)| {
                        for (slot, col) in texels.iter_mut().zip(left..) {
                            *slot = texel(UVec2::new(col, row));
                        }
                    });
                let UVec2 { x, y } = self.corner + UVec2::new(left, top) % self.size;
                let destination = wgpu::TexelCopyTextureInfo {
                    origin: wgpu::Origin3d { x, y, z: 0 },
                    ..texture.as_image_copy()
                };
                let layout = wgpu::TexelCopyBufferLayout {
                    bytes_per_row: Some(width * size_of::<T>() as u32),
                    ..Default::default()
                };
                let size = super::extent(UVec2::new(width, height));
                queue.write_texture(destination, bytemuck::cast_slice(&texels), layout, size);
            }
        }
        u64::from(rect.size().element_product()) * size_of::<T>() as u64
    }
}

/// Cuts `start..end` into (start, length) runs that neither wrap nor exceed `longest`.
fn runs(mut start: u32, end: u32, period: u32, longest: u32) -> impl Iterator<Item = (u32, u32)> {
    std::iter::from_fn(move || {
        let length = end
            .saturating_sub(start)
            .min(period - start % period)
            .min(longest);
        start += length;
        (length > 0).then_some((start - length, length))
    })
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
