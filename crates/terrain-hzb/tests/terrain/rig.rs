//! A host for the GPU culler.

use std::sync::LazyLock;

use glam::{DVec3, UVec2, Vec3};
use terrain_hzb::{
    CullPipelines, GpuCuller, GpuHeightfield, GpuVisibility, Heightfield, Instance, Occluders,
    PyramidSettings, View,
};
use test_support::Gpu;

pub static PIPELINES: LazyLock<CullPipelines> =
    LazyLock::new(|| CullPipelines::new(&Gpu::baseline().device));

pub struct Rig {
    pub cullers: Vec<GpuCuller>,
    visibility: GpuVisibility,
    count: u32,
}

impl Rig {
    pub fn new(instances: &[Instance], views: usize, settings: PyramidSettings) -> Self {
        let buffer = Gpu::baseline().storage(instances);
        Self {
            cullers: (0..views)
                .map(|_| GpuCuller::new(&PIPELINES, settings).unwrap())
                .collect(),
            visibility: GpuVisibility::new(&PIPELINES, &buffer).unwrap(),
            count: instances.len() as u32,
        }
    }

    /// Whether each instance, in metres from the origin, is kept.
    pub fn cull(&mut self, origin: DVec3, views: &[View], occluders: Occluders) -> Vec<bool> {
        let gpu = Gpu::baseline();
        gpu.run(|encoder| {
            for (culler, view) in self.cullers.iter_mut().zip(views) {
                culler
                    .prepare(&gpu.queue, encoder, origin, view, occluders)
                    .unwrap();
            }
            let cullers = Vec::from_iter(&self.cullers);
            self.visibility
                .cull(&gpu.queue, encoder, &cullers, self.count, origin)
                .unwrap();
        });
        let words: Vec<u32> = gpu.read(self.visibility.bits());
        let bit = |index: u32| words[index as usize / 32] >> (index % 32) & 1 != 0;
        assert!(!(self.count..words.len() as u32 * 32).any(bit));
        (0..self.count).map(bit).collect()
    }
}

pub fn cull_with_terrain(
    field: &Heightfield,
    origin: DVec3,
    views: &[View],
    instances: &[Instance],
) -> Vec<bool> {
    let gpu = Gpu::baseline();
    let mut ground = GpuHeightfield::new(&gpu.device, field);
    ground
        .prepare(&gpu.queue, field, origin, Vec3::ZERO)
        .unwrap();
    let no_pyramid = PyramidSettings {
        max_size: UVec2::ONE,
        ..Default::default()
    };
    let occluders = Occluders {
        terrain: Some((field, &ground)),
        depth: None,
    };
    Rig::new(instances, views.len(), no_pyramid).cull(origin, views, occluders)
}
