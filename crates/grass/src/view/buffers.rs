//! A view's working memory.

use encase::ShaderType;
use gpu_scan::Report;
use wgpu::{Buffer, BufferUsages};

use super::compaction;
use super::stats::Counts;
use super::uniform::{RING_TILES, RINGS, ViewUniform};
use crate::shared::Shared;
use crate::{Error, ViewSettings, bins, gpu};

pub(crate) const FIT_BYTES: u64 = 16;
pub(crate) const TILE_BYTES: u64 = 80;
pub(crate) const BLADE_BYTES: u64 = 48;
pub(crate) const MOTION_BYTES: u64 = 24;

/// What the buffers' sizes depend on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Capacity {
    budget: u32,
    tiles: u32,
    motion_vectors: bool,
}

impl Capacity {
    pub fn new(settings: &ViewSettings, mesh_tiles: u32) -> Self {
        Self {
            budget: settings.quality.budget,
            tiles: mesh_tiles.max(RINGS as u32 * RING_TILES),
            motion_vectors: settings.motion_vectors,
        }
    }
}

/// The largest storage buffer that can be made and bound.
pub(super) fn largest_binding(device: &wgpu::Device) -> (&'static str, u64) {
    let limits = device.limits();
    if limits.max_buffer_size < limits.max_storage_buffer_binding_size {
        ("max_buffer_size", limits.max_buffer_size)
    } else {
        (
            "max_storage_buffer_binding_size",
            limits.max_storage_buffer_binding_size,
        )
    }
}

pub(super) fn check_binding(
    device: &wgpu::Device,
    field: &'static str,
    needed: u64,
) -> Result<(), Error> {
    let (limit, allowed) = largest_binding(device);
    if needed <= allowed {
        return Ok(());
    }
    Err(Error::DeviceLimit {
        field,
        limit,
        allowed,
        needed,
    })
}

#[derive(Debug)]
pub(super) struct Buffers {
    pub capacity: Capacity,
    pub uniform: Buffer,
    pub fit: Buffer,
    pub tiles: Buffer,
    pub tile_ends: Buffer,
    pub blades: Buffer,
    pub motions: Buffer,
    pub choices: Buffer,
    pub lists: Buffer,
    pub reports: Buffer,
    pub counts: Buffer,
    pub compaction: gpu_scan::Compaction,
}

impl Buffers {
    pub fn check_budget(device: &wgpu::Device, settings: &ViewSettings) -> Result<(), Error> {
        check_binding(
            device,
            "quality.budget",
            u64::from(settings.quality.budget) * BLADE_BYTES,
        )
    }

    pub fn new(shared: &Shared, settings: &ViewSettings, mesh_tiles: u32) -> Result<Self, Error> {
        let device = &shared.device;
        let capacity = Capacity::new(settings, mesh_tiles);
        let [budget, tiles] = [capacity.budget, capacity.tiles].map(u64::from);
        Self::check_budget(device, settings)?;
        check_binding(device, "mesh", tiles * TILE_BYTES)?;

        let usage = BufferUsages::STORAGE | BufferUsages::COPY_SRC;
        let storage = |label, size| gpu::buffer(device, label, size, usage);
        let fit = gpu::buffer(
            device,
            "grass fit",
            FIT_BYTES,
            usage | BufferUsages::UNIFORM,
        );
        let choices = storage("grass choices", compaction::choices_bytes(capacity.budget));
        let lists = storage("grass lists", budget * 4 * bins::COUNT as u64);
        let reports = Report::buffer(device, bins::COUNT);
        let moving = if capacity.motion_vectors { budget } else { 1 };
        let bound = [&choices, &fit, &lists, &reports];
        Ok(Self {
            compaction: compaction::new(&shared.scan, settings.compaction, capacity.budget, bound)?,
            uniform: gpu::uniform_buffer(device, "grass view", ViewUniform::min_size().get()),
            tiles: storage("grass tiles", tiles * TILE_BYTES),
            tile_ends: storage("grass tile ends", tiles.next_multiple_of(4) * 4),
            blades: storage("grass blades", budget * BLADE_BYTES),
            motions: storage("grass motions", moving * MOTION_BYTES),
            counts: gpu::buffer(
                device,
                "grass counts",
                Counts::BYTES,
                usage | BufferUsages::COPY_DST,
            ),
            capacity,
            fit,
            choices,
            lists,
            reports,
        })
    }

    pub fn bytes(&self) -> u64 {
        let frame = [
            &self.uniform,
            &self.fit,
            &self.tiles,
            &self.tile_ends,
            &self.counts,
        ];
        let strips = [
            &self.blades,
            &self.motions,
            &self.choices,
            &self.lists,
            &self.reports,
        ];
        frame
            .iter()
            .chain(&strips)
            .map(|buffer| buffer.size())
            .sum()
    }
}
