use std::collections::VecDeque;
use std::fmt;
use std::sync::atomic::{AtomicU64, Ordering};

use glam::{DVec2, UVec2};
use rayon::prelude::*;

use crate::cell::Cell;
use crate::grid::{GridRect, Placement, flat_index};
use crate::pyramid::Pyramid;

/// A copy that has missed more edits than this starts afresh.
const REMEMBERED_EDITS: usize = 4096;
const HEIGHTS_PER_TASK: usize = 1 << 19;

/// Why a heightfield was not built or changed.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum HeightfieldError {
    /// A side is too short or too long.
    #[error("a heightfield has 2 to {max} vertices a side, not {} x {}", .0.x, .0.y, max = Heightfield::MAX_SIDE)]
    Size(UVec2),
    /// The heights do not fill the grid.
    #[error("{} x {} vertices need {} heights, not {found}", .size.x, .size.y, .size.element_product())]
    Length {
        /// The grid's columns and rows.
        size: UVec2,
        /// How many heights came.
        found: usize,
    },
    /// A cell size or the corner is not usable.
    #[error("cell_size must be from 1e-6 to 1e6 metres and corner must be finite, not {0:?}")]
    Placement(Placement),
    /// A height is infinite or absurd, as an undeclared no-data value would be.
    #[error("the height at column {}, row {} is {height:e}; it must be within {max:e} metres of zero, or NaN for a hole", .vertex.x, .vertex.y, max = Heightfield::MAX_HEIGHT)]
    Height {
        /// Its column and row.
        vertex: UVec2,
        /// The refused value.
        height: f32,
    },
    /// A rectangle reaches past the grid.
    #[error("vertices {} up to {} are not all on a grid of {} x {}", .rect.min, .rect.end, .size.x, .size.y)]
    OffGrid {
        /// The refused rectangle.
        rect: GridRect,
        /// The grid's columns and rows.
        size: UVec2,
    },
    /// A mesh was asked for with a stride of zero.
    #[error("a mesh's stride must be at least 1")]
    Stride,
}

/// A grid of heights placed in the world, with a min/max pyramid over it.
///
/// The surface is the drawn one. Each cell is two triangles, split along the diagonal from
/// (column + 1, row) to (column, row + 1), which is also the default of parry and rapier. A NaN
/// height removes the four cells round its vertex. Queries take and return world metres in `f64`.
#[derive(Clone)]
pub struct Heightfield {
    size: UVec2,
    heights: Vec<f32>,
    placement: Placement,
    pub(crate) pyramid: Pyramid,
    revision: Revision,
    /// Recent edits, oldest first, each with the revision that it replaced.
    edits: VecDeque<(Revision, GridRect)>,
}

/// Names one state of one heightfield's heights; see [`Heightfield::edits_since`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Revision(u64);

impl Revision {
    /// Unique in the process, so that clones that part ways never pass for each other.
    fn next() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

impl Heightfield {
    /// The most vertices along a side.
    pub const MAX_SIDE: u32 = 32_769;
    /// The largest magnitude of a stored height, in metres.
    pub const MAX_HEIGHT: f32 = 1e9;

    /// Takes `size.x` columns by `size.y` rows of heights in metres, row by row, with NaN for holes.
    pub fn new(
        size: UVec2,
        heights: Vec<f32>,
        placement: Placement,
    ) -> Result<Self, HeightfieldError> {
        check_grid(size, placement)?;
        if heights.len() != size.element_product() as usize {
            let found = heights.len();
            return Err(HeightfieldError::Length { size, found });
        }
        check_heights(&heights, GridRect::new(UVec2::ZERO, size))?;
        Ok(Self {
            pyramid: Pyramid::new(size - 1, |at| cell_of(&heights, size.x, at)),
            size,
            heights,
            placement,
            revision: Revision::next(),
            edits: VecDeque::new(),
        })
    }

    /// Calls `height` for every column and row, in parallel.
    pub fn from_fn(
        size: UVec2,
        placement: Placement,
        height: impl Fn(UVec2) -> f32 + Sync,
    ) -> Result<Self, HeightfieldError> {
        check_grid(size, placement)?;
        let vertices = (0..size.element_product()).into_par_iter();
        let heights = vertices.map(|index| height(UVec2::new(index % size.x, index / size.x)));
        Self::new(size, heights.collect(), placement)
    }

    /// The number of vertex columns and rows.
    #[inline]
    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// All the vertices.
    pub fn vertices(&self) -> GridRect {
        GridRect::new(UVec2::ZERO, self.size)
    }

    /// The stored heights, row by row, relative to the placement's corner.
    #[inline]
    pub fn heights(&self) -> &[f32] {
        &self.heights
    }

    /// Where it lies.
    #[inline]
    pub fn placement(&self) -> Placement {
        self.placement
    }

    /// The world X and Z of the first and last vertex.
    pub fn extent(&self) -> (DVec2, DVec2) {
        let corner = |grid| self.placement.to_world(grid);
        (corner(DVec2::ZERO), corner(self.cells().as_dvec2()))
    }

    /// Replaces each stored height in `rect` by `change(vertex, height)`, and rebuilds the pyramid
    /// above it. On an error nothing changes.
    pub fn edit(
        &mut self,
        rect: GridRect,
        mut change: impl FnMut(UVec2, f32) -> f32,
    ) -> Result<(), HeightfieldError> {
        self.check_rect(rect)?;
        if rect.is_empty() {
            return Ok(());
        }
        let changed: Vec<f32> = rect
            .points()
            .map(|at| change(at, self.stored(at)))
            .collect();
        check_heights(&changed, rect)?;
        for (row, heights) in (rect.min.y..).zip(changed.chunks(rect.size().x as usize)) {
            let start = flat_index(rect.min.with_y(row), self.size.x);
            self.heights[start..][..heights.len()].copy_from_slice(heights);
        }
        let cells = rect.cells_touching(self.cells());
        let cell = |at| cell_of(&self.heights, self.size.x, at);
        self.pyramid.refresh(cells, cell);

        if self.edits.len() == REMEMBERED_EDITS {
            self.edits.pop_front();
        }
        self.edits.push_back((self.revision, rect));
        self.revision = Revision::next();
        Ok(())
    }

    /// The present state. Every edit changes it.
    pub fn revision(&self) -> Revision {
        self.revision
    }

    /// The vertices edited after `revision`, for keeping a mesh or collider up to date. For a
    /// revision that is thousands of edits old, or another heightfield's, this is the whole grid.
    pub fn edits_since(&self, revision: Revision) -> Vec<GridRect> {
        if revision == self.revision {
            return Vec::new();
        }
        match self.edits.iter().rposition(|edit| edit.0 == revision) {
            Some(first) => self.edits.range(first..).map(|edit| edit.1).collect(),
            None => vec![self.vertices()],
        }
    }

    #[inline]
    pub(crate) fn cells(&self) -> UVec2 {
        self.size - 1
    }

    #[inline]
    pub(crate) fn stored(&self, vertex: UVec2) -> f32 {
        self.heights[flat_index(vertex, self.size.x)]
    }

    #[inline]
    pub(crate) fn cell(&self, at: UVec2) -> Cell {
        cell_of(&self.heights, self.size.x, at)
    }

    pub(crate) fn check_rect(&self, rect: GridRect) -> Result<(), HeightfieldError> {
        let size = self.size;
        if rect.end.cmpgt(size).any() || rect.min.cmpgt(rect.end).any() {
            return Err(HeightfieldError::OffGrid { rect, size });
        }
        Ok(())
    }
}

impl fmt::Debug for Heightfield {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Heightfield")
            .field("size", &self.size)
            .field("placement", &self.placement)
            .finish_non_exhaustive()
    }
}

#[inline]
fn cell_of(heights: &[f32], width: u32, at: UVec2) -> Cell {
    let first = flat_index(at, width);
    let upper = &heights[first..first + 2];
    let lower = &heights[first + width as usize..][..2];
    Cell([upper[0], upper[1], lower[0], lower[1]])
}

fn check_grid(size: UVec2, placement: Placement) -> Result<(), HeightfieldError> {
    if size.min_element() < 2 || size.max_element() > Heightfield::MAX_SIDE {
        return Err(HeightfieldError::Size(size));
    }
    let usable = |metres| (1e-6..=1e6).contains(&metres);
    let Placement { corner, cell_size } = placement;
    if !(corner.is_finite() && usable(cell_size.x) && usable(cell_size.y)) {
        return Err(HeightfieldError::Placement(placement));
    }
    Ok(())
}

fn check_heights(heights: &[f32], rect: GridRect) -> Result<(), HeightfieldError> {
    let refused = |height: &f32| height.abs() > Heightfield::MAX_HEIGHT;
    // No early exit, so that the usual case, where all is well, is vectorised.
    let any_refused = |band: &[f32]| band.iter().fold(false, |any, height| any | refused(height));
    if !heights.par_chunks(HEIGHTS_PER_TASK).any(any_refused) {
        return Ok(());
    }
    let first = rect
        .points()
        .zip(heights)
        .find(|(_, height)| refused(height));
    first.map_or(Ok(()), |(vertex, &height)| {
        Err(HeightfieldError::Height { vertex, height })
    })
}
