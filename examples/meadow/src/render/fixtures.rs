//! The ball, the gate and the goals: painted spheres and boxes.

use bytemuck::{Pod, Zeroable};
use glam::{Mat3, Quat, Vec2, Vec3, vec2, vec3};
use wgpu::BufferUsages;

use super::Shared;
use super::pipeline::{Output, Pipelines, Program, shader};
use super::scene;
use crate::art::models::{cube, quad_indices};
use crate::gpu::Gpu;
use crate::world::land::Land;
use crate::world::{World, ball, hills};

const VERMILION: Vec3 = vec3(0.62, 0.06, 0.02);
const CHARCOAL: Vec3 = Vec3::splat(0.025);
const CHALK: Vec3 = vec3(0.72, 0.7, 0.64);
const SPHERE_DIVISIONS: u32 = 8;
const BOX_INDICES: u32 = 36;
const MAX_FIXTURES: usize = 16;

/// `Fixture` in `fixtures.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Fixture {
    axes: Mat3,
    centre: Vec3,
    color: Vec3,
    stripe_color: Vec3,
}

pub struct Fixtures {
    pipelines: Pipelines,
    /// A box, then a sphere.
    vertices: wgpu::Buffer,
    indices: wgpu::Buffer,
    /// The ball, then the boxes.
    instances: wgpu::Buffer,
    count: u32,
}

impl Fixtures {
    pub fn new(gpu: &Gpu, shared: &Shared) -> Self {
        let flat = |quad: [Vec3; 4]| quad.map(|point| [point, quad[0].midpoint(quad[3])]);
        let round = |quad: [Vec3; 4]| quad.map(|point| [point.normalize(); 2]);
        let quads: Vec<_> = cube(1)
            .map(flat)
            .chain(cube(SPHERE_DIVISIONS).map(round))
            .collect();
        let program = Program {
            label: "fixtures",
            sources: &[scene::WGSL, shader!("fixtures.wgsl")],
            groups: &[shared.heights.layout(), &shared.scene.layout],
            buffers: &[
                Some(wgpu::VertexBufferLayout {
                    array_stride: size_of::<[Vec3; 2]>() as u64,
                    step_mode: wgpu::VertexStepMode::Vertex,
                    attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3],
                }),
                Some(wgpu::VertexBufferLayout {
                    array_stride: size_of::<Fixture>() as u64,
                    step_mode: wgpu::VertexStepMode::Instance,
                    attributes: &wgpu::vertex_attr_array![
                        2 => Float32x3, 3 => Float32x3, 4 => Float32x3,
                        5 => Float32x3, 6 => Float32x3, 7 => Float32x3,
                    ],
                }),
            ],
            ..Default::default()
        };
        let size = (MAX_FIXTURES * size_of::<Fixture>()) as u64;
        Self {
            pipelines: program.compile(gpu).solid(shared.samples),
            vertices: gpu.buffer_of("fixture vertices", BufferUsages::VERTEX, &quads),
            indices: gpu.buffer_of(
                "fixture indices",
                BufferUsages::INDEX,
                &quad_indices(quads.len()),
            ),
            instances: gpu.buffer("fixtures", BufferUsages::VERTEX, size),
            count: 0,
        }
    }

    pub fn prepare(&mut self, gpu: &Gpu, world: &World) {
        let (centre, turn) = world.ball.pose(world.alpha);
        let mut fixtures = vec![Fixture {
            axes: Mat3::from_quat(turn) * ball::RADIUS,
            centre: (centre - world.land.centre).as_vec3(),
            color: VERMILION,
            stripe_color: CHALK,
        }];
        if world.land.is_valley {
            let goal_line = vec2(0.0, hills::PITCH_HALF_SIZE.y - 2.0);
            fixtures.extend(boxes(&world.land, hills::GATE, &GATE));
            fixtures.extend(boxes(&world.land, hills::PITCH + goal_line, &GOAL));
            fixtures.extend(boxes(&world.land, hills::PITCH - goal_line, &GOAL));
        }
        gpu.write(&self.instances, &fixtures);
        self.count = fixtures.len() as u32;
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass, shared: &Shared, output: Output) {
        self.pipelines.set(pass, output);
        pass.set_bind_group(0, shared.heights.bind_group(), &[]);
        pass.set_vertex_buffer(0, self.vertices.slice(..));
        pass.set_vertex_buffer(1, self.instances.slice(..));
        pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint16);
        pass.draw_indexed(BOX_INDICES..self.indices.size() as u32 / 2, 0, 0..1);
        pass.draw_indexed(0..BOX_INDICES, 0, 1..self.count);
    }
}

/// A box's centre, half size, tilt in radians and colour.
struct Beam(Vec2, Vec3, f32, Vec3);

const GATE: [Beam; 8] = [
    Beam(vec2(-4.3, 4.0), vec3(0.5, 7.5, 0.5), -0.04, VERMILION),
    Beam(vec2(4.3, 4.0), vec3(0.5, 7.5, 0.5), 0.04, VERMILION),
    Beam(vec2(0.0, 8.9), vec3(6.0, 0.38, 0.25), 0.0, VERMILION),
    Beam(vec2(0.0, 10.1), vec3(0.35, 0.9, 0.22), 0.0, VERMILION),
    Beam(vec2(0.0, 11.2), vec3(6.4, 0.4, 0.55), 0.0, VERMILION),
    Beam(vec2(0.0, 11.85), vec3(4.4, 0.28, 0.8), 0.0, CHARCOAL),
    Beam(vec2(-5.9, 12.03), vec3(1.7, 0.28, 0.79), -0.11, CHARCOAL),
    Beam(vec2(5.9, 12.03), vec3(1.7, 0.28, 0.79), 0.11, CHARCOAL),
];

const GOAL: [Beam; 3] = [
    Beam(vec2(-3.0, 1.0), vec3(0.07, 1.3, 0.07), 0.0, CHALK),
    Beam(vec2(3.0, 1.0), vec3(0.07, 1.3, 0.07), 0.0, CHALK),
    Beam(vec2(0.0, 2.37), vec3(3.07, 0.07, 0.07), 0.0, CHALK),
];

fn boxes(land: &Land, place: Vec2, beams: &[Beam]) -> impl Iterator<Item = Fixture> {
    let foot = land.ground_at(place).unwrap_or_default();
    beams
        .iter()
        .map(move |&Beam(centre, half_size, tilt, color)| Fixture {
            axes: Mat3::from_quat(Quat::from_rotation_z(tilt)) * Mat3::from_diagonal(half_size),
            centre: foot + centre.extend(0.0),
            color,
            stripe_color: color,
        })
}
