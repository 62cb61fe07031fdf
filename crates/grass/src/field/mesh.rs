//! Triangles as ground.

use glam::{DVec3, Vec3, Vec4};
use wgpu::BufferUsages;

use crate::error::{check_each, check_position};
use crate::shared::Shared;
use crate::{Error, gpu};

/// The most triangles in a [`Mesh`], after the large ones are cut to 4 m a side.
pub const MAX_MESH_TILES: usize = 1 << 18;
/// A triangle tries as many plants as its nearest corner needs, so a larger one would waste many.
const LONGEST_EDGE: f32 = 4.0;

/// Ground of any shape: a floating island, a roof or a small planet.
#[derive(Clone, Copy, Debug, Default)]
pub struct Mesh<'a> {
    /// Metres from `offset`.
    pub positions: &'a [Vec3],
    /// One for each position, or none for flat shading.
    pub normals: &'a [Vec3],
    /// Anticlockwise, seen from the side that grass grows on.
    pub triangles: &'a [[u32; 3]],
    /// Where the mesh lies in the world.
    pub offset: DVec3,
    /// Grass grows away from this point, relative to `offset`. Without one it grows towards +Y.
    pub centre_of_gravity: Option<Vec3>,
}

/// `GrassTriangle` in `tile.wgsl`: the corners, then their normals.
type Triangle = [[Vec4; 3]; 2];

#[derive(Debug)]
pub(super) struct MeshGround {
    pub triangles: wgpu::Buffer,
    /// Zero when the field has no mesh.
    pub tiles: u32,
    pub offset: DVec3,
    pub centre_of_gravity: Option<Vec3>,
}

impl Mesh<'_> {
    fn triangle(&self, triangle: usize) -> Result<Triangle, Error> {
        let corners = |field, values: &[Vec3]| {
            let corner = |vertex: u32| {
                let value = *values.get(vertex as usize).ok_or(Error::MeshIndex {
                    field,
                    triangle,
                    vertex,
                    vertices: values.len(),
                })?;
                check_each(field, value, -1e6..=1e6).map(|()| value)
            };
            let [a, b, c] = self.triangles[triangle].map(corner);
            Ok::<_, Error>([a?, b?, c?])
        };
        let [a, b, c] = corners("positions", self.positions)?;
        let flat = (b - a).cross(c - a).normalize_or(Vec3::Y);
        let normals = match self.normals {
            [] => [flat; 3],
            normals => corners("normals", normals)?.map(|normal| normal.normalize_or(flat)),
        };
        Ok([[a, b, c], normals].map(|values| values.map(|value| value.extend(0.0))))
    }

    /// Halves each triangle across its longest edge until it is small enough.
    fn tiles(&self) -> Result<Vec<Triangle>, Error> {
        let mut tiles = Vec::with_capacity(self.triangles.len().min(MAX_MESH_TILES));
        let mut uncut = Vec::new();
        for index in 0..self.triangles.len() {
            uncut.push(self.triangle(index)?);
            while let Some(triangle) = uncut.pop() {
                let edge = |from: usize| triangle[0][from].distance(triangle[0][(from + 1) % 3]);
                let from = (0..3).fold(
                    0,
                    |best, from| if edge(from) > edge(best) { from } else { best },
                );
                if edge(from) > LONGEST_EDGE {
                    let to = (from + 1) % 3;
                    uncut.extend([from, to].map(|moved| {
                        triangle.map(|mut values| {
                            values[moved] = values[from].midpoint(values[to]);
                            values
                        })
                    }));
                } else if tiles.len() == MAX_MESH_TILES {
                    return Err(Error::MeshTooLarge(MAX_MESH_TILES));
                } else {
                    tiles.push(triangle);
                }
            }
        }
        Ok(tiles)
    }
}

impl MeshGround {
    pub fn new(shared: &Shared, mesh: Option<&Mesh>) -> Result<Self, Error> {
        let is_given = mesh.is_some();
        let mesh = mesh.copied().unwrap_or_default();
        check_position("offset", mesh.offset)?;
        check_each(
            "centre_of_gravity",
            mesh.centre_of_gravity.unwrap_or_default(),
            -1e7..=1e7,
        )?;
        let mut tiles = mesh.tiles()?;
        if tiles.is_empty() {
            // A binding cannot be empty, and nothing grows on a triangle with no area.
            tiles.push(Triangle::default());
        }
        Ok(Self {
            triangles: gpu::filled_buffer(
                &shared.device,
                &shared.queue,
                "grass mesh",
                &tiles,
                BufferUsages::STORAGE,
            ),
            tiles: if is_given { tiles.len() as u32 } else { 0 },
            offset: mesh.offset,
            centre_of_gravity: mesh.centre_of_gravity,
        })
    }
}
