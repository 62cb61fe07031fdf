//! What a view drew, read back a few frames late from a small ring so that nothing waits.

use std::sync::{Arc, Mutex, PoisonError};

use bytemuck::{Pod, Zeroable};
use wgpu::BufferUsages;

use super::uniform::RINGS;
use crate::gpu;

const FRAMES_IN_FLIGHT: usize = 4;

/// Counts for one ring of tiles, or for all.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct RingStats {
    /// Tiles that survived culling with something to grow.
    pub tiles: u32,
    /// Strips that were tried.
    pub candidates: u32,
    /// Strips that were drawn: blades, stems, petals, ears and the quads of tufts.
    pub blades: u32,
    /// In what trimming left of those strips.
    pub triangles: u32,
}

/// One frame of one view.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Stats {
    /// Over all rings.
    pub total: RingStats,
    /// From the camera outwards. Tiles of the first are 1 m a side, and each doubles that. A mesh has one.
    pub rings: [RingStats; RINGS],
    /// Tiles that were laid out, before any culling.
    pub tiles_considered: u32,
    /// Candidates that the view wanted beyond its budget. Unless 0, the distance was thinned to fit.
    pub overflow: u32,
    /// Draw calls in one [`View::draw`](crate::View::draw).
    pub draw_calls: u32,
    /// GPU memory held by the view and its field.
    pub gpu_bytes: u64,
    /// Metres at which the last blades have become turf.
    pub range: f32,
}

/// As in `tally.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Counts {
    wanted: u32,
    rings: [RingStats; RINGS],
}

impl Counts {
    pub const BYTES: u64 = size_of::<Self>() as u64;

    fn stats(&self, known: Stats) -> Stats {
        let sum = |count: fn(&RingStats) -> u32| self.rings.iter().map(count).sum();
        Stats {
            total: RingStats {
                tiles: sum(|ring| ring.tiles),
                candidates: sum(|ring| ring.candidates),
                blades: sum(|ring| ring.blades),
                triangles: sum(|ring| ring.triangles),
            },
            rings: self.rings,
            overflow: self.wanted.saturating_sub(sum(|ring| ring.candidates)),
            ..known
        }
    }
}

#[derive(Debug)]
pub(super) struct StatsReader {
    /// A buffer is free when no callback shares it. One that was never submitted lets go too.
    slots: [Arc<wgpu::Buffer>; FRAMES_IN_FLIGHT],
    frames: u64,
    latest: Arc<Mutex<Option<(u64, Stats)>>>,
}

impl StatsReader {
    pub fn new(device: &wgpu::Device) -> Self {
        let usage = BufferUsages::MAP_READ | BufferUsages::COPY_DST;
        let slot = |_| Arc::new(gpu::buffer(device, "grass stats", Counts::BYTES, usage));
        Self {
            slots: std::array::from_fn(slot),
            frames: 0,
            latest: Arc::default(),
        }
    }

    /// Asks for this frame's counts, to go with what the CPU knows. Does nothing if the ring is full.
    pub fn request(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        counts: &wgpu::Buffer,
        known: Stats,
    ) {
        let Some(slot) = self.slots.iter().find(|slot| Arc::strong_count(slot) == 1) else {
            return;
        };
        encoder.copy_buffer_to_buffer(counts, 0, slot, 0, Counts::BYTES);
        self.frames += 1;
        let (frame, held, latest) = (self.frames, slot.clone(), self.latest.clone());
        encoder.map_buffer_on_submit(slot, wgpu::MapMode::Read, .., move |_| {
            // Mapping fails only when the device is lost, and then there is nothing to count.
            let Ok(bytes) = held.get_mapped_range(..) else {
                return;
            };
            let stats = bytemuck::pod_read_unaligned::<Counts>(&bytes).stats(known);
            drop(bytes);
            held.unmap();
            let mut latest = latest.lock().unwrap_or_else(PoisonError::into_inner);
            if latest.is_none_or(|(newest, _)| newest < frame) {
                *latest = Some((frame, stats));
            }
        });
    }

    pub fn latest(&self) -> Option<Stats> {
        let latest = self.latest.lock().unwrap_or_else(PoisonError::into_inner);
        latest.map(|(_, stats)| stats)
    }
}
