//! Triangles as ground.

use glam::{DVec3, Vec3};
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

#[derive(Debug)]
pub(super) struct MeshGround {
    pub triangles: wgpu::Buffer,
    /// Zero when the field has no mesh.
    pub tiles: u32,
    pub offset: DVec3,
    pub centre_of_gravity: Option<Vec3>,
}

/// As `mesh.wgsl` reads it.
#[repr(C)]
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
struct Vertex {
    position: Vec3,
    /// Zero for the triangle's own.
    normal: [i8; 4],
}

impl Vertex {
    fn midpoint(self, other: Self) -> Self {
        Self {
            position: self.position.midpoint(other.position),
            normal: std::array::from_fn(|axis| self.normal[axis].midpoint(other.normal[axis])),
        }
    }
}

/// Triangles small enough to be tiles, padded to the size of a vertex, and the vertices that they use.
#[derive(Default)]
struct Tiles {
    triangles: Vec<[u32; 4]>,
    vertices: Vec<Vertex>,
}

impl Tiles {
    fn add_vertex(&mut self, vertex: Vertex) -> u32 {
        self.vertices.push(vertex);
        self.vertices.len() as u32 - 1
    }

    /// Halves the triangle across its longest edge until it is small enough.
    fn add_triangle(&mut self, corners: [u32; 3]) -> Result<(), Error> {
        let vertices = corners.map(|corner| self.vertices[corner as usize]);
        let edges = [0, 1, 2].map(|from| {
            vertices[from]
                .position
                .distance_squared(vertices[(from + 1) % 3].position)
        });
        let edges = Vec3::from(edges);
        if edges.max_element() > LONGEST_EDGE * LONGEST_EDGE {
            let from = edges.max_position();
            let to = (from + 1) % 3;
            let middle = self.add_vertex(vertices[from].midpoint(vertices[to]));
            return [to, from].into_iter().try_for_each(|moved| {
                let mut half = corners;
                half[moved] = middle;
                self.add_triangle(half)
            });
        }
        if self.triangles.len() == MAX_MESH_TILES {
            return Err(Error::MeshTooLarge(MAX_MESH_TILES));
        }
        let [a, b, c] = corners;
        self.triangles.push([a, b, c, 0]);
        Ok(())
    }
}

impl Mesh<'_> {
    fn vertex(&self, triangle: usize, vertex: u32) -> Result<Vertex, Error> {
        let read = |field, values: &[Vec3]| match values.get(vertex as usize) {
            Some(&value) => check_each(field, value, -1e6..=1e6).map(|()| value),
            None => Err(Error::MeshIndex {
                field,
                triangle,
                vertex,
                vertices: values.len(),
            }),
        };
        let position = read("positions", self.positions)?;
        let normal = match self.normals {
            [] => Vec3::ZERO,
            normals => read("normals", normals)?.normalize_or_zero(),
        };
        let normal = (normal * 127.0).round().as_i8vec3().extend(0).to_array();
        Ok(Vertex { position, normal })
    }

    fn tiles(&self) -> Result<Tiles, Error> {
        let mut tiles = Tiles::default();
        // Only the vertices in use are checked and kept, since a mesh may be a small part of a model.
        let mut kept = vec![None; self.positions.len()];
        for (triangle, mut corners) in self.triangles.iter().copied().enumerate() {
            for corner in &mut corners {
                *corner = match kept.get(*corner as usize) {
                    Some(&Some(index)) => index,
                    _ => {
                        let index = tiles.add_vertex(self.vertex(triangle, *corner)?);
                        *kept[*corner as usize].insert(index)
                    }
                };
            }
            tiles.add_triangle(corners)?;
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
        if tiles.triangles.is_empty() {
            // A binding cannot be empty, and nothing grows on a triangle with no area.
            let corner = tiles.add_vertex(Vertex::default());
            tiles.add_triangle([corner; 3])?;
        }
        let triangles: &[u8] = bytemuck::cast_slice(&tiles.triangles);
        let vertices: &[u8] = bytemuck::cast_slice(&tiles.vertices);
        let size = (triangles.len() + vertices.len()) as u64;
        let usage = BufferUsages::STORAGE | BufferUsages::COPY_DST;
        let buffer = gpu::buffer(&shared.device, "grass mesh", size, usage);
        shared.queue.write_buffer(&buffer, 0, triangles);
        shared
            .queue
            .write_buffer(&buffer, triangles.len() as u64, vertices);
        Ok(Self {
            triangles: buffer,
            tiles: if is_given {
                tiles.triangles.len() as u32
            } else {
                0
            },
            offset: mesh.offset,
            centre_of_gravity: mesh.centre_of_gravity,
        })
    }
}
