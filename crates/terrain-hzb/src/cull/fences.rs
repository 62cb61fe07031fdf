//! The geometry of the fence horizon, shared by the CPU and GPU builds.
//!
//! The plane round the eye is split into four faces (+X, +Z, -X, -Z), and each face into sectors of
//! equal width in lateral offset over depth. Lengths are in cells, so the cells' shape does not
//! matter. A fence is a grid line across a face. The surface along it is piecewise linear whichever
//! diagonal is drawn, so its lowest point in a sector is known exactly, and a ray that passes below
//! that point has already gone into the ground.
//!
//! A max pyramid cannot prove that anything is hidden, and a few rays to a box miss the gaps between
//! them. Any subset of fences is a proof, so far ones are sparse.

use glam::{DVec2, DVec3, IVec2, UVec2, Vec2, Vec3Swizzles};

use super::footprint::footprint;
use super::view::{Frame, ROUNDING, Tier};
use crate::grid::GridRect;
use crate::heightfield::Heightfield;

pub(crate) const SECTORS_PER_FACE: u32 = 512;
pub(crate) const SECTORS: u32 = 4 * SECTORS_PER_FACE;
/// Sectors are stored and compared four at a time.
pub(crate) const GROUPS: u32 = SECTORS / 4;
/// The sectors in view are built in whole blocks, which never straddle two faces.
pub(crate) const SECTORS_PER_BLOCK: u32 = 32;
/// There are 2^this fences for each doubling of distance.
const FENCE_BITS: u32 = 5;

/// The direction of each face. Its lateral axis is the next face's direction.
pub(super) const FACES: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];

/// How many grid lines lie between the first fence and `fence`.
#[inline]
pub(super) const fn lines_to_fence(fence: u32) -> u32 {
    let doublings = (fence >> FENCE_BITS).saturating_sub(1);
    (fence - (doublings << FENCE_BITS)) << doublings
}

/// The last fence within `lines` grid lines of the first.
#[inline]
pub(crate) const fn last_fence_within(lines: u32) -> u32 {
    let doublings = (lines | 1 << FENCE_BITS).ilog2() - FENCE_BITS;
    (lines >> doublings) + (doublings << FENCE_BITS)
}

/// Everything about one eye's horizon but the slopes themselves.
#[derive(Clone, Debug)]
pub(crate) struct Fences {
    /// The vertex at the low corner of the eye's cell, and the eye's place in that cell.
    pub eye_vertex: UVec2,
    pub eye_in_cell: Vec2,
    /// As a stored height, raised by the host's height error and by rounding.
    pub eye_height: f32,
    pub error_per_metre: f32,
    pub cells_per_metre: Vec2,
    /// The most metres of distance in one cell of depth.
    pub cell_diagonal: f32,
    pub count: u32,
    /// The sectors in view. All others are out of sight.
    pub first_sector: u32,
    pub sector_count: u32,
}

impl Fences {
    /// `None` where fences prove nothing: for parallel rays, or unless the eye and the whole near
    /// plane are over the `held` vertices and clear of the drawn ground.
    pub fn new(frame: &Frame, field: &Heightfield, held: GridRect) -> Option<Self> {
        let view = &frame.view;
        if view.tier < Tier::Horizon || view.is_orthographic() {
            return None;
        }
        let placement = field.placement();
        let eye = frame.origin + frame.eye;
        let grid = placement.to_grid(eye.xz());
        let to_rim = (grid - held.min.as_dvec2(), (held.end - 1).as_dvec2() - grid);
        let corners = frame.near_corners();
        let whole = field.pyramid.whole();
        let eye_height = (eye.y - placement.corner.y) as f32;
        // The drawn vertices are rounded too, by more the farther the origin is.
        let magnitude =
            whole.low.abs().max(whole.high.abs()) + eye_height.abs() + frame.eye.length() as f32;
        let error = view.height_error + magnitude * ROUNDING;
        if to_rim.0.min(to_rim.1).min_element() < 0.0
            || !is_clear(field, eye, corners, error, view.height_error_per_metre)
        {
            return None;
        }
        let in_range = f64::from(view.range) / placement.cell_size.min_element();
        let farthest = to_rim.0.max(to_rim.1).max_element().min(in_range);
        let in_cells = |corner: DVec3| corner.xz() / placement.cell_size;
        let (first_sector, sector_count) = sectors_between(corners.map(in_cells));
        Some(Self {
            eye_vertex: grid.as_uvec2(),
            eye_in_cell: grid.fract().as_vec2(),
            eye_height: eye_height + error,
            error_per_metre: view.height_error_per_metre,
            cells_per_metre: placement.cell_size.recip().as_vec2(),
            cell_diagonal: placement.cell_size.length() as f32,
            count: last_fence_within(farthest as u32) + 1,
            first_sector,
            sector_count,
        })
    }

    /// The depth of each face's first fence.
    #[inline]
    pub fn gaps(&self) -> [f32; 4] {
        let Vec2 { x, y } = self.eye_in_cell;
        [1.0 - x, 1.0 - y, x, y]
    }

    /// How many sectors round from the first in view `sector` is.
    #[inline]
    pub(super) fn slot(&self, sector: u32) -> u32 {
        sector.wrapping_sub(self.first_sector) % SECTORS
    }
}

/// A near plane that cuts the ground lets rays start underneath it.
fn is_clear(
    field: &Heightfield,
    eye: DVec3,
    corners: [DVec3; 4],
    error: f32,
    per_metre: f32,
) -> bool {
    let low = corners.into_iter().fold(DVec3::ZERO, DVec3::min);
    let high = corners.into_iter().fold(DVec3::ZERO, DVec3::max);
    let ground = field.bounds((eye + low).xz(), (eye + high).xz());
    ground.is_some_and(|(_, highest)| {
        let clearance = eye.y + low.y - highest;
        let distance = clearance + (high - low).length();
        clearance > f64::from(error) + f64::from(per_metre) * distance
    })
}

/// The first sector and the number of sectors in the blocks that cover a fan of directions.
fn sectors_between(directions: [DVec2; 4]) -> (u32, u32) {
    let ahead: DVec2 = directions.iter().map(|side| side.normalize_or_zero()).sum();
    let turn = |side: &DVec2| ahead.perp_dot(*side) / ahead.dot(*side);
    let mut sides = directions;
    sides.sort_by(|a, b| turn(a).total_cmp(&turn(b)));
    let sector = |side: DVec2| footprint(side.normalize().as_vec2(), 0.0);
    let is_fan = sides.iter().all(|side| ahead.dot(*side) > 0.0);
    match is_fan
        .then(|| sector(sides[0]).zip(sector(sides[3])))
        .flatten()
    {
        Some(((_, start, _), (_, _, end))) => {
            let first = (start - 1) / SECTORS_PER_BLOCK * SECTORS_PER_BLOCK % SECTORS;
            let count = (end + 1 - first) % SECTORS + 1;
            (first, count.next_multiple_of(SECTORS_PER_BLOCK))
        }
        None => (0, SECTORS),
    }
}
