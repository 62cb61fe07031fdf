use glam::{DVec2, DVec3, UVec2, Vec3};

use crate::cell::Cell;
use crate::grid::{GridRect, flat_index};
use crate::heightfield::{Heightfield, HeightfieldError};

/// Triangles to draw, counter-clockwise seen from above.
#[derive(Clone, Debug, Default)]
pub struct Mesh {
    /// Row by row, relative to the origin that was asked for. Finite in holes too.
    pub positions: Vec<Vec3>,
    /// A unit normal for each position.
    pub normals: Vec<Vec3>,
    /// Three for each triangle.
    pub indices: Vec<u32>,
    /// The farthest that the mesh lies above or below the true surface; zero at stride 1.
    pub height_error: f32,
}

impl Heightfield {
    /// A mesh through every `stride`th vertex of `rect`, and its last column and row, in metres from
    /// `origin`. Neighbouring chunks join if their rectangles share a column or row.
    ///
    /// A coarse cell is left out only if all of it is a hole, so a coarse mesh never opens a view that
    /// the true surface blocks.
    pub fn mesh(
        &self,
        rect: GridRect,
        stride: u32,
        origin: DVec3,
    ) -> Result<Mesh, HeightfieldError> {
        self.check_rect(rect)?;
        if stride == 0 {
            return Err(HeightfieldError::Stride);
        }
        let mut mesh = Mesh::default();
        if rect.is_empty() {
            return Ok(mesh);
        }
        let stride = stride.min(Self::MAX_SIDE);
        let quads = (rect.size() - 1).map(|cells| cells.div_ceil(stride));
        let vertex_count = (quads + 1).element_product() as usize;
        mesh.positions.reserve_exact(vertex_count);
        mesh.normals.reserve_exact(vertex_count);
        mesh.indices
            .reserve_exact(quads.element_product() as usize * 6);
        let vertex = |at: UVec2| (rect.min + at * stride).min(rect.end - 1);
        let placement = self.placement();
        for at in GridRect::new(UVec2::ZERO, quads + 1).points().map(vertex) {
            let xz = placement.to_world(at.as_dvec2());
            let height = placement.corner.y + f64::from(self.filled(at));
            let position = DVec3::new(xz.x, height, xz.y) - origin;
            mesh.positions.push(position.as_vec3());
            mesh.normals.push(self.vertex_normal(at));
        }
        for quad in GridRect::new(UVec2::ZERO, quads).points() {
            let (min, end) = (vertex(quad), vertex(quad + 1));
            let cells = GridRect { min, end };
            if cells.points().all(|at| self.cell(at).is_hole()) {
                continue;
            }
            let near = flat_index(quad, quads.x + 1) as u32;
            let below = near + quads.x + 1;
            mesh.indices
                .extend([near, below, near + 1, near + 1, below, below + 1]);
            if stride > 1 {
                mesh.height_error = mesh.height_error.max(self.error_of_one_quad(cells));
            }
        }
        Ok(mesh)
    }

    /// Two triangulations differ most at a vertex, or where their edges cross.
    fn error_of_one_quad(&self, cells: GridRect) -> f32 {
        let GridRect { min, end } = cells;
        let corners = [min, min.with_x(end.x), end.with_x(min.x), end];
        let coarse = Cell(corners.map(|corner| self.filled(corner)));
        let size = cells.size().as_dvec2();
        let (mut error, per_cell) = (0.0, size.recip());
        let mut compare = |within_quad: DVec2, height: f64| {
            let gap = (coarse.height(within_quad * per_cell) - height).abs();
            // False in a hole.
            if gap > error {
                error = gap;
            }
        };
        for (row, y) in (min.y..=end.y).zip(0_u32..) {
            let heights = &self.heights()[flat_index(min.with_y(row), self.size().x)..];
            for (&height, x) in heights[..=(end.x - min.x) as usize].iter().zip(0_u32..) {
                compare(UVec2::new(x, y).as_dvec2(), height.into());
            }
        }
        // A square's diagonal crosses edges only at vertices.
        let UVec2 { x, y } = cells.size();
        for steps in [x, y, x.abs_diff(y)].into_iter().filter(|_| x != y) {
            for along in (1..steps).map(|step| f64::from(step) / f64::from(steps)) {
                let crossing = DVec2::new(1.0 - along, along) * size;
                if let Some((at, within)) = self.locate(min.as_dvec2() + crossing) {
                    compare(crossing, self.cell(at).height(within));
                }
            }
        }
        error as f32
    }
}
