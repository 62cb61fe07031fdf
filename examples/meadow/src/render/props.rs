//! Trees and rocks: culled by terrain-hzb, binned by gpu-scan and drawn indirectly.

use anyhow::Result;
use gpu_scan::{Arguments, Compaction, CompactionDescriptor, Keep, Predicate, Report, Strategy};
use terrain_hzb::{GpuCuller, GpuVisibility};
use wgpu::{BufferBindingType, BufferUsages};

use super::pipeline::{Output, Pipelines, Program, Surface, shader};
use super::scene::{self, EYE, VIEWS};
use super::tally::Tally;
use super::{Shared, WIND_GROUP};
use crate::art::models::{self, Quad, ROCK_LEVELS, TREE_LEVELS, VARIANTS};
use crate::art::textures;
use crate::gpu::{Gpu, STORAGE, UNIFORM, color_texture};
use crate::world::World;
use crate::world::scatter::Prop;

/// The trees' levels of detail, then the rocks'.
const BINS: usize = TREE_LEVELS.len() + ROCK_LEVELS.len();

/// What one view draws.
struct DrawList {
    visibility: GpuVisibility,
    compaction: Compaction,
    reports: wgpu::Buffer,
    bins: [wgpu::BindGroup; BINS],
}

pub struct Props {
    trees: Pipelines,
    rocks: Pipelines,
    props: wgpu::Buffer,
    bounds: wgpu::Buffer,
    indices: wgpu::Buffer,
    lists: Vec<DrawList>,
    pub drawn: Tally,
}

impl Props {
    pub fn new(gpu: &Gpu, shared: &Shared, world: &World, strategy: Strategy) -> Result<Self> {
        let scattered = &world.props;
        // A binding cannot be empty, and a map may have no room for a single prop.
        let capacity = scattered.all.len().max(1);
        let storage = |label, item_size| {
            gpu.buffer(label, BufferUsages::STORAGE, (capacity * item_size) as u64)
        };
        let props = storage("props", size_of::<Prop>());
        let bounds = storage("prop bounds", size_of::<terrain_hzb::Instance>());
        gpu.write(&props, &scattered.all);
        gpu.write(
            &bounds,
            &Vec::from_iter((0..scattered.all.len()).map(|index| scattered.bounds(index))),
        );

        let meshes: [_; BINS] = std::array::from_fn(variants_in_bin);
        let quads = meshes.each_ref().map(|mesh| mesh.len() as u32 / VARIANTS);
        let corners = gpu.buffer_of("prop corners", BufferUsages::STORAGE, &meshes.concat());
        let draws = quads.map(|quads| Arguments::DrawIndexed {
            index_count: 6 * quads,
            first_index: 0,
            base_vertex: 0,
            items_per_instance: 1,
        });
        // `Level` in `props.wgsl`.
        let levels: [_; BINS] = std::array::from_fn(|bin| {
            let first_corner = 4 * VARIANTS * quads[..bin].iter().sum::<u32>();
            let level = [(bin * capacity) as u32, first_corner, 4 * quads[bin], 0];
            gpu.buffer_of("prop level", BufferUsages::UNIFORM, &level)
        });
        // `PropLevels` in `prop_levels.wgsl`.
        let starts = [TREE_LEVELS.as_slice(), &ROCK_LEVELS, &[0.0; 2]].concat();
        let starts = gpu.buffer_of("prop levels", BufferUsages::UNIFORM, &starts);

        let foliage = gpu.picture("foliage", textures::foliage());
        let types = [
            STORAGE,
            STORAGE,
            STORAGE,
            UNIFORM,
            color_texture(wgpu::TextureViewDimension::D2Array),
        ];
        let layout = gpu.layout(wgpu::ShaderStages::VERTEX_FRAGMENT, &types);
        let predicate = [
            scene::WGSL,
            shader!("prop.wgsl"),
            shader!("prop_levels.wgsl"),
        ]
        .concat();
        let list = |_| {
            let visibility = GpuVisibility::new(&shared.cull_pipelines, &bounds)?;
            let (ids, reports) = (
                storage("drawn props", BINS * 4),
                Report::buffer(&gpu.device, BINS),
            );
            let read_only = BufferBindingType::Storage { read_only: true };
            let keep = Keep::Predicate(Predicate {
                wgsl: &predicate,
                buffers: &[
                    (read_only, props.slice(..)),
                    (read_only, visibility.bits().slice(..)),
                    (BufferBindingType::Uniform, starts.slice(..)),
                ],
                groups: &[&shared.scene.layout],
            });
            let descriptor = CompactionDescriptor {
                bins: &draws,
                strategy,
                ..CompactionDescriptor::new(capacity as u32, keep, ids.slice(..), reports.slice(..))
            };
            let compaction = Compaction::new(&shared.kernels, &descriptor)?;
            let bins = levels.each_ref().map(|level| {
                let [props, corners, ids, level] =
                    [&props, &corners, &ids, level].map(wgpu::Buffer::as_entire_binding);
                gpu.bind(
                    &layout,
                    [
                        props,
                        corners,
                        ids,
                        level,
                        wgpu::BindingResource::TextureView(&foliage),
                    ],
                )
            });
            Ok(DrawList {
                visibility,
                compaction,
                reports,
                bins,
            })
        };
        let lists = (0..VIEWS).map(list).collect::<Result<_>>()?;

        let (trees, rocks) = pipelines(gpu, shared, &layout);
        let indices = models::quad_indices(quads.into_iter().fold(0, u32::max) as usize);
        Ok(Self {
            trees,
            rocks,
            props,
            bounds,
            indices: gpu.buffer_of("quad indices", BufferUsages::INDEX, &indices),
            lists,
            drawn: Tally::new(gpu, BINS),
        })
    }

    pub fn prepare(&mut self, gpu: &Gpu, world: &World, strategy: Strategy) -> Result<()> {
        for &index in &world.props.moved {
            gpu.write_at(&self.props, index, world.props.all[index]);
            gpu.write_at(&self.bounds, index, world.props.bounds(index));
        }
        Ok((self.lists.iter_mut()).try_for_each(|list| list.compaction.set_strategy(strategy))?)
    }

    /// Shares its pipelines with every view's compaction.
    pub fn spare_compaction(&self) -> Compaction {
        self.lists[EYE].compaction.clone()
    }

    /// Replaces a view's draws with what `culler` keeps.
    pub fn cull(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        shared: &Shared,
        world: &World,
        view: usize,
        culler: &GpuCuller,
    ) -> Result<()> {
        let list = &mut self.lists[view];
        let count = world.props.count_near(
            world.land.place_of(world.camera.eye),
            shared.scene.prop_ranges[view],
        );
        list.visibility
            .cull(&gpu.queue, encoder, &[culler], count, world.land.centre)?;
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_bind_group(scene::GROUP, shared.scene.bind_group(view), &[]);
        list.compaction.record_first(&mut pass, count)?;
        drop(pass);
        if view == EYE {
            self.drawn.request(encoder, &list.reports);
        }
        Ok(())
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass, view: usize, output: Output) {
        let list = &self.lists[view];
        pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint16);
        let first_rock = TREE_LEVELS.len();
        for (pipelines, bins) in [
            (&self.rocks, first_rock..BINS),
            (&self.trees, 0..first_rock),
        ] {
            if pipelines.set(pass, output) {
                for bin in bins {
                    pass.set_bind_group(0, &list.bins[bin], &[]);
                    pass.draw_indexed_indirect(&list.reports, Report::offset(bin));
                }
            }
        }
    }
}

/// Every variant, padded with empty quads to one length so that a single draw serves them all.
fn variants_in_bin(bin: usize) -> Vec<Quad> {
    let model = |variant| match bin.checked_sub(TREE_LEVELS.len()) {
        None => models::tree(variant, bin),
        Some(level) => models::rock(variant, level),
    };
    let mut variants: Vec<_> = (0..VARIANTS).map(model).collect();
    let longest = variants.iter().map(Vec::len).fold(0, usize::max);
    for quads in &mut variants {
        quads.resize(longest, Quad::default());
    }
    variants.concat()
}

fn pipelines(gpu: &Gpu, shared: &Shared, layout: &wgpu::BindGroupLayout) -> (Pipelines, Pipelines) {
    let common = [scene::WGSL, shader!("prop.wgsl"), shader!("props.wgsl")].concat();
    let trees = Program {
        label: "trees",
        sources: &[
            &common,
            &shared.wind.wgsl(WIND_GROUP),
            shader!("trees.wgsl"),
        ],
        groups: &[layout, &shared.scene.layout, shared.wind.layout()],
        ..Default::default()
    };
    let rocks = Program {
        label: "rocks",
        sources: &[&common, shader!("rocks.wgsl")],
        groups: &[layout, &shared.scene.layout],
        ..Default::default()
    };
    let trees = trees.compile(gpu).culling(wgpu::Face::Back);
    let trees = Pipelines {
        color: trees.color(shared.samples, Surface::CutOut),
        shadow: trees.depth(1, "depth_vertex", Some("depth_fragment")),
        occluder: None,
    };
    (trees, rocks.compile(gpu).solid(shared.samples))
}
