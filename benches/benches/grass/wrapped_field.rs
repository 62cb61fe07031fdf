//! The rival: our own implementation of the method of Revo, a three.js WebGPU game.
//!
//! A square field of persistent slots wraps round the player. Each frame one thread per slot tests
//! the frustum and thins at random, with hysteresis. Survivors widen with distance, take one atomic
//! each, and are drawn one instance per blade at three levels of detail. It grows, bends and shades
//! its blades with the `grass` crate's own WGSL, so only the method differs. Like Revo it lights
//! each pixel; `wrapped-gouraud` also borrows our lighting at vertices, to show what that alone is worth.

use grass_stage::Target;
use test_support::Gpu;
use wgpu::util::{DeviceExt, DrawIndexedIndirectArgs};
use wgpu::{BufferUsages, CommandEncoder, ShaderStages};

use crate::world::World;

/// The `grass` crate's files that make a blade.
const BLADE_WGSL: &str = concat!(
    include_str!("../../../crates/grass/shaders/place.wgsl"),
    include_str!("../../../crates/grass/shaders/clump.wgsl"),
    include_str!("../../../crates/grass/shaders/plant.wgsl"),
    include_str!("../../../crates/grass/shaders/pose.wgsl"),
    include_str!("../../../crates/grass/shaders/blade.wgsl"),
    include_str!("../../../crates/grass/shaders/outline.wgsl"),
    include_str!("../../../crates/grass/shaders/paint.wgsl"),
);
const VERTEX_LIGHTING_WGSL: &str =
    include_str!("../../../crates/grass/shaders/light_vertices.wgsl");
const BLADE_BYTES: u64 = 48;
const SEGMENTS: [u16; 3] = [8, 4, 2];
const TIP_CORNER: u16 = 31;

pub struct WrappedField {
    grow: wgpu::ComputePipeline,
    grow_group: wgpu::BindGroup,
    workgroups: [u32; 2],
    draw: wgpu::RenderPipeline,
    draw_group: wgpu::BindGroup,
    indices: wgpu::Buffer,
    draws: wgpu::Buffer,
    empty_draws: wgpu::Buffer,
    /// Where each level's survivors start, and where the last ends.
    starts: [u32; 4],
}

fn storage_group(
    gpu: &Gpu,
    stage: ShaderStages,
    buffers: &[&wgpu::Buffer],
) -> (wgpu::BindGroupLayout, wgpu::BindGroup) {
    let layout = gpu.storage_layout(stage, buffers.len() as u32);
    let group = gpu.bind_buffers(&layout, buffers);
    (layout, group)
}

/// The index buffer, and each level's arguments with no instances.
fn levels() -> (Vec<u16>, Vec<DrawIndexedIndirectArgs>) {
    let mut indices = Vec::new();
    let mut level = |(level, segments): (u16, u16)| {
        let first_index = indices.len() as u32;
        indices.extend(
            (0..2 * segments)
                .chain([TIP_CORNER])
                .map(|corner| level << 5 | corner),
        );
        DrawIndexedIndirectArgs {
            index_count: indices.len() as u32 - first_index,
            first_index,
            ..Default::default()
        }
    };
    let draws = (0..).zip(SEGMENTS).map(&mut level).collect();
    (indices, draws)
}

impl WrappedField {
    pub fn new(world: &World, side: u32, target: &Target, lights_vertices: bool) -> Self {
        let (stage, device) = (&world.stage, &world.gpu().device);
        let ranks = world.scene.settings.density.ceil() as u32;
        let slots = side * side * ranks;
        // Room for the sector of each near level that a view can hold, and all that a binding allows for the far one.
        let sector = |radius: u32| 3 * radius * radius * ranks / 2;
        let room = device.limits().max_storage_buffer_binding_size / BLADE_BYTES;
        let starts = [
            0,
            sector(15),
            sector(15) + sector(35),
            room.min(slots.into()) as u32,
        ];
        let constants = format!(
            "const SIDE = {side}; const RANKS = {ranks}u; const STARTS = vec3u({}, {}, {});\n",
            starts[0], starts[1], starts[2]
        );
        let storage = |size| {
            device.create_buffer(&wgpu::BufferDescriptor {
                label: None,
                size,
                usage: BufferUsages::STORAGE,
                mapped_at_creation: false,
            })
        };
        let was_kept = storage(4 * u64::from(slots));
        let survivors = storage(BLADE_BYTES * u64::from(starts[3]));
        let (indices, empty_draws) = levels();
        let draws = world.gpu().storage(&empty_draws);

        let (grow_layout, grow_group) = storage_group(
            world.gpu(),
            ShaderStages::COMPUTE,
            &[&was_kept, &survivors, &draws],
        );
        let source = grass::wgsl::turf(0)
            + BLADE_WGSL
            + &stage.answers_wgsl()
            + &constants
            + include_str!("wrapped_field.wgsl");
        let layouts = [&stage.layouts()[..], &[Some(&grow_layout)]].concat();
        let grow = world.gpu().compute_pipeline(&source, &layouts);

        let (draw_layout, draw_group) =
            storage_group(world.gpu(), ShaderStages::VERTEX, &[&survivors]);
        let source = grass::wgsl::vertex()
            + VERTEX_LIGHTING_WGSL
            + &constants
            + include_str!("wrapped_draw.wgsl");
        let layouts = [Some(stage.grass.draw_layout()), Some(&draw_layout)];
        let strips = wgpu::PrimitiveTopology::TriangleStrip;
        Self {
            draw: grass_stage::render_pipeline(
                world.gpu(),
                source,
                if lights_vertices {
                    "gouraud"
                } else {
                    "wrapped"
                },
                &layouts,
                strips,
                &target.forward(),
            ),
            indices: device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
                label: None,
                contents: bytemuck::cast_slice(&indices),
                usage: BufferUsages::INDEX,
            }),
            empty_draws: world.gpu().storage(&empty_draws),
            workgroups: [(side * ranks).div_ceil(64), side],
            grow,
            grow_group,
            draw_group,
            draws,
            starts,
        }
    }

    pub fn prepare(&self, encoder: &mut CommandEncoder, world: &World) {
        encoder.copy_buffer_to_buffer(&self.empty_draws, 0, &self.draws, 0, None);
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&self.grow);
        let groups = world
            .stage
            .groups(&world.outline)
            .into_iter()
            .chain([&self.grow_group]);
        for (index, group) in (0..).zip(groups) {
            pass.set_bind_group(index, group, &[]);
        }
        pass.dispatch_workgroups(self.workgroups[0], self.workgroups[1], 1);
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass, uniforms: &wgpu::BindGroup) {
        pass.set_pipeline(&self.draw);
        pass.set_bind_group(0, uniforms, &[]);
        pass.set_bind_group(1, &self.draw_group, &[]);
        pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint16);
        pass.multi_draw_indexed_indirect(&self.draws, 0, SEGMENTS.len() as u32);
    }

    pub fn blades(&self, world: &World) -> u32 {
        let draws = world.gpu().read::<DrawIndexedIndirectArgs>(&self.draws);
        for (draw, room) in draws.iter().zip(self.starts.windows(2)) {
            assert!(
                draw.instance_count <= room[1] - room[0],
                "a level overflowed"
            );
        }
        draws.iter().map(|draw| draw.instance_count).sum()
    }
}
