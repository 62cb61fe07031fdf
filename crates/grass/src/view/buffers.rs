//! A view's working memory.

use encase::ShaderType;
use gpu_scan::{CompactionDescriptor, Keep, Report};
use wgpu::{Buffer, BufferUsages};

use super::stats::Tally;
use super::uniform::{RING_TILES, RINGS, ViewUniform};
use crate::shared::Shared;
use crate::{Error, ViewSettings, bins, gpu};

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

fn choices_bytes(settings: &ViewSettings) -> u64 {
    u64::from(settings.quality.budget).next_multiple_of(4) * 4
}

fn compaction(
    shared: &Shared,
    settings: &ViewSettings,
    [choices, fit, lists, reports]: [&Buffer; 4],
) -> Result<gpu_scan::Compaction, Error> {
    let (budget, keep) = (settings.quality.budget, Keep::Flags(choices.slice(..)));
    let descriptor = CompactionDescriptor {
        length: Some(fit.slice(Tally::CANDIDATES_OFFSET..)),
        bins: &bins::arguments(),
        strategy: settings.compaction,
        ..CompactionDescriptor::new(budget, keep, lists.slice(..), reports.slice(..))
    };
    Ok(gpu_scan::Compaction::new(&shared.scan, &descriptor)?)
}

/// Builds the compaction on stand-in buffers. Its pipelines do not depend on the size of the lists.
pub(crate) fn precompile(shared: &Shared, settings: &ViewSettings) -> Result<(), Error> {
    Buffers::check_budget(&shared.device, settings)?;
    let sizes = [
        choices_bytes(settings),
        Tally::FIT_BYTES,
        4 * bins::COUNT as u64,
        Report::offset(bins::COUNT),
    ];
    let buffers = sizes.map(|size| {
        gpu::buffer(
            &shared.device,
            "grass stand-in",
            size,
            BufferUsages::STORAGE,
        )
    });
    compaction(shared, settings, buffers.each_ref()).map(drop)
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
    pub rings: Buffer,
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
        let fit_usage = usage | BufferUsages::UNIFORM | BufferUsages::INDIRECT;
        let fit = gpu::buffer(device, "grass fit", Tally::FIT_BYTES, fit_usage);
        let choices = storage("grass choices", choices_bytes(settings));
        let lists = storage("grass lists", budget * 4 * bins::COUNT as u64);
        let reports = Report::buffer(device, bins::COUNT);
        let moving = if capacity.motion_vectors { budget } else { 1 };
        Ok(Self {
            compaction: compaction(shared, settings, [&choices, &fit, &lists, &reports])?,
            uniform: gpu::uniform_buffer(device, "grass view", ViewUniform::min_size().get()),
            tiles: storage("grass tiles", tiles * TILE_BYTES),
            tile_ends: storage("grass tile ends", tiles * 4),
            blades: storage("grass blades", budget * BLADE_BYTES),
            motions: storage("grass motions", moving * MOTION_BYTES),
            rings: gpu::buffer(
                device,
                "grass rings",
                Tally::RINGS_BYTES,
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
            &self.rings,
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
