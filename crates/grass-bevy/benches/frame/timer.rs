//! GPU time between two timestamps.

use bevy::prelude::*;
use bevy::render::renderer::{RenderDevice, RenderQueue};

#[derive(Resource, Clone)]
pub struct Timer {
    pub device: wgpu::Device,
    pub queue: RenderQueue,
    queries: wgpu::QuerySet,
    ticks: wgpu::Buffer,
}

impl Timer {
    pub fn new(world: &World) -> Self {
        let device = world.resource::<RenderDevice>().wgpu_device();
        Self {
            device: device.clone(),
            queue: world.resource::<RenderQueue>().clone(),
            queries: device.create_query_set(&wgpu::QuerySetDescriptor {
                label: None,
                ty: wgpu::QueryType::Timestamp,
                count: 2,
            }),
            ticks: device.create_buffer(&wgpu::BufferDescriptor {
                label: None,
                size: 16,
                usage: wgpu::BufferUsages::QUERY_RESOLVE | wgpu::BufferUsages::COPY_SRC,
                mapped_at_creation: false,
            }),
        }
    }

    /// 0 starts it, and 1 stops it.
    pub fn stamp(&self, encoder: &mut wgpu::CommandEncoder, index: u32) {
        encoder.write_timestamp(&self.queries, index);
    }

    pub fn microseconds(&self) -> f32 {
        let mut encoder = self.device.create_command_encoder(&default());
        encoder.resolve_query_set(&self.queries, 0..2, &self.ticks, 0);
        self.queue.submit([encoder.finish()]);
        let bytes = crate::headless::read(&self.device, &self.queue, &self.ticks);
        let [start, end] = [0, 1].map(|index| u64::from_le_bytes(bytes.as_chunks().0[index]));
        (end - start) as f32 * self.queue.get_timestamp_period() / 1000.0
    }
}
