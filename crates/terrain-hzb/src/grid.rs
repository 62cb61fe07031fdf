use glam::{DVec2, DVec3, UVec2, Vec3Swizzles};

/// Where a grid of heights lies in the world. Columns run along +X and rows along +Z.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placement {
    /// The world position of column 0, row 0 at a stored height of zero.
    pub corner: DVec3,
    /// Metres between columns and between rows.
    pub cell_size: DVec2,
}

impl Default for Placement {
    fn default() -> Self {
        Self {
            corner: DVec3::ZERO,
            cell_size: DVec2::ONE,
        }
    }
}

impl Placement {
    /// Puts the middle of a grid of `size` vertices at `centre`.
    pub fn centred(centre: DVec3, size: UVec2, cell_size: DVec2) -> Self {
        let half = (size.as_dvec2() - 1.0) * cell_size / 2.0;
        Self {
            corner: centre - DVec3::new(half.x, 0.0, half.y),
            cell_size,
        }
    }

    /// The fractional column and row at a world X and Z.
    #[inline]
    pub fn to_grid(&self, xz: DVec2) -> DVec2 {
        (xz - self.corner.xz()) / self.cell_size
    }

    /// The world X and Z of a fractional column and row.
    #[inline]
    pub fn to_world(&self, grid: DVec2) -> DVec2 {
        self.corner.xz() + grid * self.cell_size
    }
}

/// The columns and rows from `min` up to, but not including, `end`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct GridRect {
    /// The first column and row.
    pub min: UVec2,
    /// One past the last column and row.
    pub end: UVec2,
}

impl GridRect {
    /// `size` columns and rows, starting at `min`.
    pub fn new(min: UVec2, size: UVec2) -> Self {
        Self {
            min,
            end: min.saturating_add(size),
        }
    }

    /// The number of columns and rows.
    pub fn size(&self) -> UVec2 {
        self.end.saturating_sub(self.min)
    }

    /// Whether it holds nothing.
    pub fn is_empty(&self) -> bool {
        self.size().min_element() == 0
    }

    /// The part that is also in `other`.
    pub fn intersect(&self, other: Self) -> Self {
        Self {
            min: self.min.max(other.min),
            end: self.end.min(other.end),
        }
    }

    /// Every column and row in it, row by row.
    pub fn points(self) -> impl Iterator<Item = UVec2> {
        (self.min.y..self.end.y)
            .flat_map(move |row| (self.min.x..self.end.x).map(move |col| UVec2::new(col, row)))
    }

    pub(crate) fn inclusive(first: UVec2, last: UVec2) -> Self {
        Self {
            min: first,
            end: last + 1,
        }
    }

    /// The cells that have one of these vertices as a corner, on a grid of `cells` cells.
    pub(crate) fn cells_touching(&self, cells: UVec2) -> Self {
        Self {
            min: self.min.saturating_sub(UVec2::ONE),
            end: self.end.min(cells),
        }
    }

    /// The nodes that cover it, `levels` further up a pyramid. It must not be empty.
    pub(crate) fn coarser(&self, levels: u32) -> Self {
        Self::inclusive(self.min >> levels, (self.end - 1) >> levels)
    }
}

/// The position of `at` in a row-major array `width` wide.
#[inline]
pub(crate) fn flat_index(at: UVec2, width: u32) -> usize {
    at.y as usize * width as usize + at.x as usize
}
