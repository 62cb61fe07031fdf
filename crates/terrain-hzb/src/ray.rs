//! Rays against the drawn triangles, skipping through the min/max pyramid.
//!
//! The walk is two-dimensional. It crosses a whole node where the ray stays above the node's highest
//! point or below its lowest, and otherwise goes down a level. In a cell, the ray's height over the
//! surface is linear on each side of the diagonal, so a hit is a change of its sign. Carrying that
//! sign from cell to cell leaves no crack along an edge for a ray to slip through.

use glam::{DVec2, DVec3, IVec2, UVec2, Vec3, Vec3Swizzles};
use rayon::prelude::*;

use crate::heightfield::Heightfield;

/// Rays that cross fewer cells than this start on the cells themselves.
const SHORT_RAY: f64 = 4.0;
/// Height ranges grow by this many metres, so that a ray that only grazes one still enters it.
const GRAZE: f64 = 1e-6;
/// A ray this many metres from the ground touches it, so that one aimed at the very edge hits.
const TOUCH: f64 = 1e-7;
/// A sight line is raised by this many metres, so that its ends may lie on the ground.
const SIGHT_LIFT: f64 = 1e-3;
const RAYS_PER_TASK: usize = 64;

/// A ray in world metres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray {
    /// Where it starts.
    pub origin: DVec3,
    /// Which way it goes. Distances are in multiples of its length, so metres if it is a unit vector.
    pub direction: DVec3,
    /// How far it goes. May be infinite.
    pub max_distance: f64,
}

impl Ray {
    /// A ray without an end.
    pub fn new(origin: DVec3, direction: DVec3) -> Self {
        Self {
            origin,
            direction,
            max_distance: f64::INFINITY,
        }
    }
}

/// Where a ray first meets the ground.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    /// Along the ray, in multiples of its direction.
    pub distance: f64,
    /// In the world.
    pub position: DVec3,
    /// The triangle's upward unit normal.
    pub normal: Vec3,
    /// The column and row of the cell.
    pub cell: UVec2,
}

impl Heightfield {
    /// The first hit, from above or below. A ray with no direction, or with a NaN, hits nothing.
    #[inline]
    pub fn cast_ray(&self, ray: &Ray) -> Option<Hit> {
        let walk = Walk::new(self, ray)?;
        let (distance, cell) = walk.first_hit()?;
        Some(Hit {
            distance,
            position: ray.origin + ray.direction * distance,
            normal: self.triangle_normal(cell, walk.grid_at(distance) - cell.as_dvec2()),
            cell,
        })
    }

    /// Whether no ground lies between two world positions. The line is raised by a millimetre, so
    /// either or both may be on the ground.
    #[inline]
    pub fn line_of_sight(&self, from: DVec3, to: DVec3) -> bool {
        let ray = Ray {
            origin: from + DVec3::Y * SIGHT_LIFT,
            direction: to - from,
            max_distance: 1.0,
        };
        Walk::new(self, &ray)
            .and_then(|walk| walk.first_hit())
            .is_none()
    }

    /// [`cast_ray`](Self::cast_ray) for each ray, in parallel.
    pub fn cast_rays(&self, rays: &[Ray]) -> Vec<Option<Hit>> {
        let rays = rays.par_iter().with_min_len(RAYS_PER_TASK);
        rays.map(|ray| self.cast_ray(ray)).collect()
    }

    /// [`line_of_sight`](Self::line_of_sight) for each pair, in parallel.
    pub fn lines_of_sight(&self, pairs: &[(DVec3, DVec3)]) -> Vec<bool> {
        let pairs = pairs.par_iter().with_min_len(RAYS_PER_TASK);
        pairs
            .map(|&(from, to)| self.line_of_sight(from, to))
            .collect()
    }
}

/// A ray in columns, rows and stored heights.
struct Walk<'a> {
    field: &'a Heightfield,
    start: DVec2,
    direction: DVec2,
    height: f64,
    climb: f64,
    max_distance: f64,
}

impl<'a> Walk<'a> {
    #[inline]
    fn new(field: &'a Heightfield, ray: &Ray) -> Option<Self> {
        let placement = field.placement();
        let finite = (ray.origin + ray.direction).element_sum().is_finite();
        (finite && ray.max_distance >= 0.0).then(|| Self {
            field,
            start: placement.to_grid(ray.origin.xz()),
            direction: ray.direction.xz() / placement.cell_size,
            height: ray.origin.y - placement.corner.y,
            climb: ray.direction.y,
            max_distance: ray.max_distance,
        })
    }

    #[inline]
    fn grid_at(&self, distance: f64) -> DVec2 {
        self.start + self.direction * distance
    }

    #[inline]
    fn height_at(&self, distance: f64) -> f64 {
        self.height + self.climb * distance
    }

    #[inline]
    fn first_hit(&self) -> Option<(f64, UVec2)> {
        if self.direction != DVec2::ZERO {
            return self.walk();
        }
        let (cell, within) = self.field.locate(self.start)?;
        let distance = (self.field.cell(cell).height(within) - self.height) / self.climb;
        (distance.is_finite() && (0.0..=self.max_distance).contains(&distance))
            .then_some((distance, cell))
    }

    /// The stretch of the ray inside the box round all the ground.
    #[inline]
    fn clip(&self) -> Option<(f64, f64)> {
        let (cells, whole) = (self.field.cells().as_dvec2(), self.field.pyramid.whole());
        let (mut enter, mut leave) = (0.0, self.max_distance);
        for (start, direction, low, high) in [
            (self.start.x, self.direction.x, 0.0, cells.x),
            (self.start.y, self.direction.y, 0.0, cells.y),
            (
                self.height,
                self.climb,
                f64::from(whole.low) - GRAZE,
                f64::from(whole.high) + GRAZE,
            ),
        ] {
            if direction != 0.0 {
                let (a, b) = ((low - start) / direction, (high - start) / direction);
                enter = greater(enter, lesser(a, b));
                leave = lesser(leave, greater(a, b));
            } else if start < low || start > high {
                return None;
            }
        }
        // A ray aimed at a corner may round to leaving just before it enters.
        (enter <= leave * (1.0 + 1e-9)).then_some((enter, greater(enter, leave)))
    }

    fn walk(&self) -> Option<(f64, UVec2)> {
        let (mut distance, end) = self.clip()?;
        let (pyramid, last_cell) = (&self.field.pyramid, self.field.cells().as_ivec2() - 1);
        let ahead = IVec2::from(self.direction.cmpge(DVec2::ZERO));
        let per_cell = self.direction.abs().recip().min(DVec2::MAX);
        let sign = (ahead * 2 - 1).as_dvec2();
        let cell_at = |distance| self.grid_at(distance).as_ivec2();
        let mut cell = cell_at(distance).max(IVec2::ZERO).min(last_cell);
        let cells_crossed = self.direction.abs().max_element() * (end - distance);
        let mut level = ((cells_crossed / SHORT_RAY) as u32 | 1)
            .ilog2()
            .min(2)
            .min(pyramid.top());
        // The ray's height over the ground where it left the last cell, if that is where it is now.
        let mut carried = f64::NAN;
        loop {
            let node = cell >> level;
            let exit_lines = (node + ahead) << level;
            let exits = (exit_lines.as_dvec2() - self.start) * sign * per_cell;
            // A ray along an axis never leaves by the other, even from the rim.
            let exits = DVec2::select(self.direction.cmpeq(DVec2::ZERO), DVec2::INFINITY, exits);
            let exit = lesser(lesser(exits.x, exits.y), end);
            if level == 0 {
                match self.cross_cell(cell.as_uvec2(), distance, exit, carried) {
                    Crossing::Hit(distance, cell) => return Some((distance, cell)),
                    Crossing::Clear(over) => carried = over,
                }
            } else {
                let span = pyramid.level(level).span(node.as_uvec2());
                let (a, b) = (self.height_at(distance), self.height_at(exit));
                let touches = lesser(a, b) <= f64::from(span.high) + GRAZE
                    && greater(a, b) >= f64::from(span.low) - GRAZE;
                if touches || self.may_follow_an_edge(level, node) {
                    level -= 1;
                    continue;
                }
                carried = f64::NAN;
            }
            if exit >= end {
                return None;
            }
            // Step over the nearer line. The other coordinate stays inside the node and never goes back.
            let by_x = exits.x <= exits.y;
            let far = exit_lines - ahead;
            let inside = cell_at(exit)
                .max(cell.min(far))
                .min(cell.max(far))
                .min(last_cell);
            let next = IVec2::select(
                glam::BVec2::new(by_x, !by_x),
                exit_lines + ahead - 1,
                inside,
            );
            if next.as_uvec2().cmpgt(last_cell.as_uvec2()).any() {
                return None;
            }
            let left_parent = (next ^ cell).max_element() >> (level + 1) != 0;
            level = (level + u32::from(left_parent)).min(pyramid.top());
            (cell, distance) = (next, greater(distance, exit));
        }
    }

    /// A ray exactly along a grid line also touches the cells on its other side. They share the
    /// line's heights, so they matter only beside a hole.
    #[inline]
    fn may_follow_an_edge(&self, level: u32, node: IVec2) -> bool {
        self.edge_followed(node << level).is_some()
            && self.field.pyramid.level(level).has_hole(node.as_uvec2())
    }

    /// The cell across the grid line that the ray runs along, if it runs along one of `cell`'s.
    #[inline]
    fn edge_followed(&self, cell: IVec2) -> Option<UVec2> {
        if self.direction.x != 0.0 && self.direction.y != 0.0 {
            return None;
        }
        let follows = self.direction.cmpeq(DVec2::ZERO) & self.start.cmpeq(cell.as_dvec2());
        let across = cell - IVec2::from(follows);
        (follows.any() && across.min_element() >= 0).then(|| across.as_uvec2())
    }

    #[inline]
    fn cross_cell(&self, mut at: UVec2, enter: f64, exit: f64, carried: f64) -> Crossing {
        let mut cell = self.field.cell(at);
        if cell.is_hole() {
            match self.edge_followed(at.as_ivec2()) {
                Some(across) if !self.field.cell(across).is_hole() => {
                    (at, cell) = (across, self.field.cell(across));
                }
                _ => return Crossing::Clear(f64::NAN),
            }
        }
        let start = self.start - at.as_dvec2();
        let over = |distance: f64| {
            self.height_at(distance) - cell.height(start + self.direction * distance)
        };
        let diagonal = (1.0 - start.element_sum()) / self.direction.element_sum();
        let diagonal = lesser(greater(diagonal, enter), exit);
        let entering = if carried.is_nan() {
            over(enter)
        } else {
            carried
        };
        let (between, leaving) = (over(diagonal), over(exit));
        let (from, to, before, after) = if entering * between <= 0.0 {
            (enter, diagonal, entering, between)
        } else if between * leaving <= 0.0 {
            (diagonal, exit, between, leaving)
        } else if entering.abs() <= TOUCH {
            return Crossing::Hit(enter, at);
        } else if leaving.abs() <= TOUCH {
            return Crossing::Hit(exit, at);
        } else {
            return Crossing::Clear(leaving);
        };
        let share = if before == 0.0 {
            0.0
        } else {
            before / (before - after)
        };
        Crossing::Hit(from + (to - from) * share, at)
    }
}

enum Crossing {
    Hit(f64, UVec2),
    /// The ray's height over the ground as it leaves; NaN for a hole.
    Clear(f64),
}

/// One instruction each, unlike `f64::min` and `max`. A NaN in `a` gives `b`.
#[inline]
fn lesser(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}

#[inline]
fn greater(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}
