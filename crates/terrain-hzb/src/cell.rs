//! The surface over one cell: two triangles that share the edge from (1, 0) to (0, 1).

use glam::{DVec2, UVec2};

use crate::pyramid::Span;

/// The heights at (0, 0), (1, 0), (0, 1) and (1, 1).
#[derive(Clone, Copy)]
pub(crate) struct Cell(pub [f32; 4]);

/// The corners of the triangle under `within`, each with its barycentric weight.
#[inline]
pub(crate) fn triangle_at(within: DVec2) -> [(UVec2, f64); 3] {
    let past_diagonal = within.x + within.y - 1.0;
    if past_diagonal <= 0.0 {
        [
            (UVec2::ZERO, -past_diagonal),
            (UVec2::X, within.x),
            (UVec2::Y, within.y),
        ]
    } else {
        [
            (UVec2::ONE, past_diagonal),
            (UVec2::X, 1.0 - within.y),
            (UVec2::Y, 1.0 - within.x),
        ]
    }
}

impl Cell {
    #[inline]
    pub fn is_hole(self) -> bool {
        let [a, b, c, d] = self.0;
        (a + b + c + d).is_nan()
    }

    #[inline]
    pub fn height(self, within: DVec2) -> f64 {
        let [near, right, below, far] = self.0.map(f64::from);
        let twist = near + far - right - below;
        let past_diagonal = (within.x + within.y - 1.0).max(0.0);
        near + (right - near) * within.x + (below - near) * within.y + twist * past_diagonal
    }

    #[inline]
    pub fn span(self) -> Span {
        if self.is_hole() {
            return Span::EMPTY;
        }
        let [a, b, c, d] = self.0.map(Span::of);
        a.union(b).union(c.union(d))
    }

    /// The exact extremes over a part of the cell: they lie at the part's corners, or where the
    /// diagonal enters and leaves it.
    pub fn extremes(self, low: DVec2, high: DVec2) -> (f64, f64) {
        let on_diagonal = |x: f64| DVec2::new(x, 1.0 - x).max(low).min(high);
        let candidates = [
            low,
            high,
            DVec2::new(low.x, high.y),
            DVec2::new(high.x, low.y),
            on_diagonal(low.x.max(1.0 - high.y)),
            on_diagonal(high.x.min(1.0 - low.y)),
        ];
        let heights = candidates.into_iter().map(|within| self.height(within));
        heights.fold((f64::MAX, f64::MIN), |(lowest, highest), height| {
            (lowest.min(height), highest.max(height))
        })
    }
}
