//! Reads back how many items a compaction kept, without ever waiting for it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use gpu_scan::Report;

use crate::gpu::Gpu;

pub struct Tally {
    staging: wgpu::Buffer,
    requested: bool,
    arrived: Arc<AtomicBool>,
    latest: u32,
}

impl Tally {
    pub fn new(gpu: &Gpu, bins: usize) -> Self {
        Self {
            staging: gpu.buffer("tally", wgpu::BufferUsages::MAP_READ, Report::offset(bins)),
            requested: false,
            arrived: Arc::default(),
            latest: 0,
        }
    }

    /// Asks for the counts in `reports`, unless the last request is still on its way.
    pub fn request(&mut self, encoder: &mut wgpu::CommandEncoder, reports: &wgpu::Buffer) {
        self.latest();
        if !std::mem::replace(&mut self.requested, true) {
            encoder.copy_buffer_to_buffer(reports, 0, &self.staging, 0, self.staging.size());
            let arrived = self.arrived.clone();
            let announce =
                move |result: Result<_, _>| arrived.store(result.is_ok(), Ordering::Release);
            encoder.map_buffer_on_submit(&self.staging, wgpu::MapMode::Read, .., announce);
        }
    }

    /// The sum over all bins, from the last request that has arrived.
    pub fn latest(&mut self) -> u32 {
        if self.arrived.swap(false, Ordering::Acquire) {
            if let Ok(bytes) = self.staging.get_mapped_range(..) {
                let reports = bytes
                    .chunks(size_of::<Report>())
                    .map(bytemuck::pod_read_unaligned::<Report>);
                self.latest = reports.map(|report| report.count).sum();
            }
            self.staging.unmap();
            self.requested = false;
        }
        self.latest
    }
}
