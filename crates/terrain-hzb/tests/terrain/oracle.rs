//! Exact visibility, without sampling: each face of a box is clipped to the frustum, every triangle's
//! shadow is cut out of it, and the box is visible if anything is left. The benchmarks use this file too.

use glam::{DVec3, DVec4, UVec2, Vec3Swizzles, Vec4Swizzles};
use terrain_hzb::{GridRect, Heightfield, Instance, View};

/// Shadows overlap by this many metres, so that rounding leaves no sliver between neighbours.
const SEAM: f64 = 1e-8;

/// Convex, in metres from the eye.
type Polygon = Vec<DVec3>;

pub struct Oracle<'a> {
    field: &'a Heightfield,
    eye: DVec3,
    /// The near plane first.
    frustum: [DVec4; 6],
}

impl<'a> Oracle<'a> {
    /// For a perspective view.
    pub fn new(field: &'a Heightfield, origin: DVec3, view: &View) -> Self {
        let eye = view.view.as_dmat4().inverse().w_axis.xyz();
        let to_clip =
            view.projection.as_dmat4() * view.view.as_dmat4() * glam::DMat4::from_translation(eye);
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| to_clip.row(row));
        let (near, far) = if view.has_reversed_z() {
            (w - z, z)
        } else {
            (z, w - z)
        };
        Self {
            field,
            eye: origin + eye,
            frustum: [near, far, w + x, w - x, w + y, w - y],
        }
    }

    /// Whether any of the instance's box is in the frustum.
    pub fn frames(&self, instance: &Instance, anchor: DVec3) -> bool {
        self.faces_in_view(instance, anchor).next().is_some()
    }

    /// Whether any of the instance's box is in the frustum, with no ground before it.
    pub fn sees(&self, instance: &Instance, anchor: DVec3) -> bool {
        self.faces_in_view(instance, anchor).any(|face| {
            let mut left = vec![face.clone()];
            let cells = GridRect::new(UVec2::ZERO, self.field.size() - 1);
            self.cut_shadows(cells, &face, &mut left);
            !left.is_empty()
        })
    }

    fn faces_in_view(&self, instance: &Instance, anchor: DVec3) -> impl Iterator<Item = Polygon> {
        let centre = anchor - self.eye + instance.centre.as_dvec3();
        let half = instance.half_extent.as_dvec3();
        let sides = [1.0, -1.0]
            .into_iter()
            .flat_map(|sign| [1, 0, 2].map(|axis| (sign, axis)));
        let faces = sides.map(move |(sign, axis)| {
            let [out, u, v] = [0, 1, 2].map(|turn| DVec3::AXES[(axis + turn) % 3] * half);
            let corners = [u + v, u - v, -u - v, v - u].map(|corner| centre + out * sign + corner);
            self.frustum
                .iter()
                .fold(corners.to_vec(), |face, &plane| clip(&face, plane))
        });
        faces.filter(|face| !face.is_empty())
    }

    /// Splits `cells` in two, nearer half first, skipping what lies outside the cone to `face`.
    fn cut_shadows(&self, cells: GridRect, face: &Polygon, left: &mut Vec<Polygon>) {
        if left.is_empty() || !self.may_shade(cells, face) {
            return;
        }
        if cells.size() == UVec2::ONE {
            for triangle in triangles(self.field, cells.min).into_iter().flatten() {
                let drawn = clip(&triangle.map(|corner| corner - self.eye), self.frustum[0]);
                if let Some(shadow) = shadow_of(&drawn) {
                    *left = left
                        .drain(..)
                        .flat_map(|part| subtract(part, &shadow))
                        .collect();
                }
            }
            return;
        }
        let axis = cells.size().max_position();
        let middle = cells.min[axis] + cells.size()[axis] / 2;
        let mut halves = [cells; 2];
        (halves[0].end[axis], halves[1].min[axis]) = (middle, middle);
        if self.field.placement().to_grid(self.eye.xz())[axis] > f64::from(middle) {
            halves.reverse();
        }
        for half in halves {
            self.cut_shadows(half, face, left);
        }
    }

    fn may_shade(&self, cells: GridRect, face: &Polygon) -> bool {
        let [low, high] =
            [cells.min, cells.end].map(|at| self.field.placement().to_world(at.as_dvec2()));
        let Some((lowest, highest)) = self.field.bounds(low, high) else {
            return false;
        };
        let low = DVec3::new(low.x, lowest, low.y) - self.eye - 1e-6;
        let high = DVec3::new(high.x, highest, high.y) - self.eye + 1e-6;
        let reaches =
            |normal: DVec3| normal.dot(DVec3::select(normal.cmpgt(DVec3::ZERO), high, low)) >= 0.0;
        let inside: DVec3 = face.iter().sum();
        let side = |(a, b): (DVec3, DVec3)| a.cross(b - a) * a.cross(b - a).dot(inside).signum();
        low.cmple(face.iter().fold(DVec3::ZERO, |most, &at| most.max(at)))
            .all()
            && high
                .cmpge(face.iter().fold(DVec3::ZERO, |least, &at| least.min(at)))
                .all()
            && edges(face).map(side).all(reaches)
    }
}

/// A cell's two triangles in the world, read straight from the stored heights.
pub fn triangles(field: &Heightfield, cell: UVec2) -> Option<[[DVec3; 3]; 2]> {
    let placement = field.placement();
    let [near, right, below, far] = [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE].map(|corner| {
        let at = cell + corner;
        let xz = at.as_dvec2() * placement.cell_size;
        let height = field.heights()[(at.y * field.size().x + at.x) as usize];
        placement.corner + DVec3::new(xz.x, height.into(), xz.y)
    });
    (near + right + below + far)
        .is_finite()
        .then_some([[near, below, right], [right, below, far]])
}

fn edges(polygon: &[DVec3]) -> impl Iterator<Item = (DVec3, DVec3)> {
    (0..polygon.len()).map(|index| (polygon[index], polygon[(index + 1) % polygon.len()]))
}

/// The part on the plane's positive side.
fn clip(polygon: &[DVec3], plane: DVec4) -> Polygon {
    let mut kept = Vec::new();
    for (a, b) in edges(polygon) {
        let [side_a, side_b] = [a, b].map(|point| plane.dot(point.extend(1.0)));
        if side_a > 0.0 {
            kept.push(a);
        }
        if (side_a > 0.0) != (side_b > 0.0) {
            kept.push(a + (b - a) * (side_a / (side_a - side_b)));
        }
    }
    kept
}

/// The planes round all that lies behind `occluder`; `None` if it is seen edge on.
fn shadow_of(occluder: &[DVec3]) -> Option<Vec<DVec4>> {
    let &first = occluder.first()?;
    let area: DVec3 = edges(occluder)
        .map(|(a, b)| (a - first).cross(b - first))
        .sum();
    let normal = area.try_normalize()?;
    let distance = normal.dot(first);
    let sides = edges(occluder).filter(|(a, b)| a.distance(*b) > SEAM);
    let sides = sides.map(|(a, b)| a.cross(b - a).normalize().extend(0.0));
    let planes = sides.chain([normal.extend(-distance)]);
    let planes = planes.map(|plane| plane * distance.signum() + DVec4::W * SEAM);
    (distance.abs() > SEAM * 1e-3).then(|| planes.collect())
}

fn subtract(polygon: Polygon, shadow: &[DVec4]) -> Vec<Polygon> {
    let mut inside = polygon.clone();
    let mut outside = Vec::new();
    for &plane in shadow {
        outside.push(clip(&inside, -plane));
        inside = clip(&inside, plane);
        if inside.is_empty() {
            return vec![polygon];
        }
    }
    outside.retain(|part| !part.is_empty());
    outside
}
