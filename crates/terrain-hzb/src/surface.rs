//! Heights, normals and bounds on the drawn triangles. `shaders/ground.wgsl` is the GPU's twin.

use glam::{DVec2, UVec2, Vec3};

use crate::cell::triangle_at;
use crate::grid::GridRect;
use crate::heightfield::Heightfield;
use crate::pyramid::Span;

impl Heightfield {
    /// The world height of the ground at a world X and Z; `None` in a hole or off the map.
    #[inline]
    pub fn height(&self, xz: DVec2) -> Option<f64> {
        let (at, within) = self.locate(self.placement().to_grid(xz))?;
        Some(self.placement().corner.y + self.cell(at).height(within))
    }

    /// The smooth shading normal: the triangle's vertex normals, blended as a rasteriser does.
    pub fn normal(&self, xz: DVec2) -> Option<Vec3> {
        let (at, within) = self.locate(self.placement().to_grid(xz))?;
        let blend = |(corner, weight)| self.vertex_normal(at + corner) * weight as f32;
        let sum: Vec3 = triangle_at(within).map(blend).iter().sum();
        Some(sum.normalize_or(Vec3::Y))
    }

    /// The geometric normal of the triangle at a world X and Z.
    pub fn face_normal(&self, xz: DVec2) -> Option<Vec3> {
        let (at, within) = self.locate(self.placement().to_grid(xz))?;
        Some(self.triangle_normal(at, within))
    }

    /// The lowest and highest world height of all the ground; `None` if it is all holes.
    pub fn height_range(&self) -> Option<(f64, f64)> {
        self.to_world_heights(self.pyramid.whole())
    }

    /// World heights that enclose the ground in the rectangle from `low` to `high`, in constant time.
    ///
    /// Exact for a rectangle that touches at most 2 x 2 cells. A larger one is first rounded out to at
    /// most 5 x 5 nodes of the pyramid. `None` means that there is no ground.
    pub fn bounds(&self, low: DVec2, high: DVec2) -> Option<(f64, f64)> {
        let cells = self.cells();
        if low.is_nan() || high.is_nan() {
            return None;
        }
        let low = self.placement().to_grid(low).max(DVec2::ZERO);
        let high = self.placement().to_grid(high).min(cells.as_dvec2());
        if low.cmpgt(high).any() {
            return None;
        }
        let first = (low.ceil() - 1.0).as_uvec2();
        let last = high.as_uvec2().min(cells - 1);
        let touched = GridRect::inclusive(first, last);
        let reach = (last - first).max_element();
        if reach > 1 {
            let level = (reach.ilog2() - 1).max(1);
            let nodes = touched.coarser(level).points();
            let spans = nodes.map(|node| self.pyramid.level(level).span(node));
            return self.to_world_heights(spans.fold(Span::EMPTY, Span::union));
        }
        let solid = touched.points().filter(|&at| !self.cell(at).is_hole());
        let parts = solid.map(|at| {
            let within = |grid: DVec2| (grid - at.as_dvec2()).clamp(DVec2::ZERO, DVec2::ONE);
            self.cell(at).extremes(within(low), within(high))
        });
        let (lowest, highest) = parts.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))?;
        let base = self.placement().corner.y;
        Some((base + lowest, base + highest))
    }

    /// The solid cell under a grid position, and the position within it. The edge of a hole is ground.
    #[inline]
    pub(crate) fn locate(&self, grid: DVec2) -> Option<(UVec2, DVec2)> {
        if !(grid.cmpge(DVec2::ZERO) & grid.cmple(self.cells().as_dvec2())).all() {
            return None;
        }
        let mut at = grid.as_uvec2().min(self.cells() - 1);
        if self.cell(at).is_hole() {
            let mut touched = GridRect::inclusive((grid.ceil() - 1.0).as_uvec2(), at).points();
            at = touched.find(|&at| !self.cell(at).is_hole())?;
        }
        Some((at, grid - at.as_dvec2()))
    }

    #[inline]
    pub(crate) fn triangle_normal(&self, at: UVec2, within: DVec2) -> Vec3 {
        let [near, right, below, far] = self.cell(at).0;
        let (along_x, along_z) = if within.x + within.y <= 1.0 {
            (right - near, below - near)
        } else {
            (far - below, far - right)
        };
        self.upward(along_x, along_z).normalize()
    }

    /// From central differences, or one-sided ones beside a hole or the rim.
    #[inline]
    pub(crate) fn vertex_normal(&self, vertex: UVec2) -> Vec3 {
        let here = self.stored(vertex);
        let rise = |step: UVec2| {
            let neighbour = |at: UVec2| {
                if at.cmplt(self.size()).all() {
                    self.stored(at)
                } else {
                    f32::NAN
                }
            };
            let (before, after) = (
                neighbour(vertex.wrapping_sub(step)),
                neighbour(vertex + step),
            );
            let estimates = [(after - before) / 2.0, after - here, here - before];
            estimates
                .into_iter()
                .find(|rise| !rise.is_nan())
                .unwrap_or(0.0)
        };
        self.upward(rise(UVec2::X), rise(UVec2::Y)).normalize()
    }

    /// The stored height, or for a hole the middle of the nearest ground's range.
    #[inline]
    pub(crate) fn filled(&self, vertex: UVec2) -> f32 {
        let height = self.stored(vertex);
        if !height.is_nan() {
            return height;
        }
        let cell = vertex.min(self.cells() - 1);
        (1..=self.pyramid.top())
            .map(|level| self.pyramid.level(level).span(cell >> level))
            .find(|span| !span.is_empty())
            .map_or(0.0, |span| span.low.midpoint(span.high))
    }

    /// The normal, of any length, of a slope that rises this much in a cell.
    #[inline]
    pub(crate) fn upward(&self, along_x: f32, along_z: f32) -> Vec3 {
        let cell_size = self.placement().cell_size.as_vec2();
        Vec3::new(-along_x / cell_size.x, 1.0, -along_z / cell_size.y)
    }

    fn to_world_heights(&self, span: Span) -> Option<(f64, f64)> {
        let world = |height| self.placement().corner.y + f64::from(height);
        (!span.is_empty()).then(|| (world(span.low), world(span.high)))
    }
}
