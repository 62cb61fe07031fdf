//! A vertex as `shaders/ground.wgsl` reads it: the height's bits, then a 14 + 14 bit octahedral normal
//! and a bit for each solid cell round it.

use glam::{UVec2, Vec3};

use crate::grid::flat_index;
use crate::heightfield::Heightfield;

type Texel = [u32; 2];

const NORMAL_BITS: u32 = 14;
const NORMAL_ZERO: f32 = 8191.0;
const SOLID_SHIFT: u32 = 2 * NORMAL_BITS;
const ALL_SOLID: u32 = 0b1111;

/// Packs the vertices of one row, from `first` on.
pub(super) fn pack_row(field: &Heightfield, first: UVec2, texels: &mut [Texel]) {
    texels.fill([0; 2]);
    let start = first.x.max(1);
    let end = (first.x + texels.len() as u32).min(field.cells().x);
    if start < end && (1..field.cells().y).contains(&first.y) {
        let inner = &mut texels[(start - first.x) as usize..(end - first.x) as usize];
        pack_inner(field, first.with_x(start), inner);
    }
    for (texel, column) in texels.iter_mut().zip(first.x..) {
        if texel[1] >> SOLID_SHIFT != ALL_SOLID {
            *texel = pack_any(field, first.with_x(column));
        }
    }
}

/// Vertices inside the rim, without a branch so that it is vectorised. One beside a hole is only
/// marked as not solid.
fn pack_inner(field: &Heightfield, first: UVec2, texels: &mut [Texel]) {
    let count = texels.len();
    let [above, row, below] = [0, 1, 2].map(|down| {
        let start = flat_index(first - 1 + UVec2::Y * down, field.size().x);
        &field.heights()[start..][..count + 2]
    });
    for index in 0..count {
        let column =
            |right: usize| above[index + right] + row[index + right] + below[index + right];
        let is_solid = !(column(0) + column(1) + column(2)).is_nan();
        let upward = field.upward(
            (row[index + 2] - row[index]) / 2.0,
            (below[index + 1] - above[index + 1]) / 2.0,
        );
        texels[index] = pack(row[index + 1], upward, u32::from(is_solid) * ALL_SOLID);
    }
}

fn pack_any(field: &Heightfield, vertex: UVec2) -> Texel {
    let is_solid = |back: UVec2| {
        let cell = vertex.wrapping_sub(back);
        u32::from(cell.cmplt(field.cells()).all() && !field.cell(cell).is_hole())
    };
    let solid = is_solid(UVec2::ONE)
        | is_solid(UVec2::Y) << 1
        | is_solid(UVec2::X) << 2
        | is_solid(UVec2::ZERO) << 3;
    pack(field.filled(vertex), field.vertex_normal(vertex), solid)
}

/// The `normal` may have any length.
#[inline]
fn pack(height: f32, normal: Vec3, solid: u32) -> Texel {
    // Adding 2^23 leaves the nearest whole number in the low bits; `as u32` is not vectorised.
    const ROUNDER: f32 = (1 << 23) as f32 + NORMAL_ZERO;
    let scale = NORMAL_ZERO / normal.abs().element_sum();
    let bits = |tilt: f32| (tilt * scale + ROUNDER).to_bits() & ((1 << NORMAL_BITS) - 1);
    let packed = bits(normal.x) | bits(normal.z) << NORMAL_BITS | solid << SOLID_SHIFT;
    [height.to_bits(), packed]
}
