//! The workspace's device set-up, timer and read-back, on wgpu 29.

use std::time::Duration;

use bytemuck::Pod;
use wgpu::{BufferUsages, CommandBuffer, CommandEncoder, Features};

pub struct Gpu {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    info: wgpu::AdapterInfo,
}

impl Gpu {
    /// The same adapter, limits and validation as our side of the suite.
    pub fn new() -> Self {
        let instance = wgpu::InstanceDescriptor {
            backends: wgpu::Backends::PRIMARY,
            ..wgpu::InstanceDescriptor::new_without_display_handle()
        };
        let options = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::HighPerformance,
            ..Default::default()
        };
        let instance = wgpu::Instance::new(instance.with_env());
        let adapter = pollster::block_on(instance.request_adapter(&options)).expect("an adapter");
        let descriptor = wgpu::DeviceDescriptor {
            required_features: Features::TIMESTAMP_QUERY
                | Features::TIMESTAMP_QUERY_INSIDE_ENCODERS,
            required_limits: adapter.limits(),
            ..Default::default()
        };
        let (device, queue) =
            pollster::block_on(adapter.request_device(&descriptor)).expect("timestamp queries");
        let info = adapter.get_info();
        Self {
            device,
            queue,
            info,
        }
    }

    pub fn name(&self) -> String {
        let info = &self.info;
        format!(
            "{}, {:?}, {} {}",
            info.name, info.backend, info.driver, info.driver_info
        )
    }

    fn record(&self, record: impl FnOnce(&mut CommandEncoder)) -> CommandBuffer {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        record(&mut encoder);
        encoder.finish()
    }

    fn buffer(&self, size: u64, usage: BufferUsages) -> wgpu::Buffer {
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size,
            usage,
            mapped_at_creation: false,
        })
    }

    /// Submits `work` between two timestamps, waits, and returns the time that the GPU took.
    pub fn time(&self, work: Vec<CommandBuffer>) -> Duration {
        let queries = self.device.create_query_set(&wgpu::QuerySetDescriptor {
            label: None,
            ty: wgpu::QueryType::Timestamp,
            count: 2,
        });
        let ticks = self.buffer(16, BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC);
        let start = self.record(|encoder| {
            encoder.write_timestamp(&queries, 0);
            if self.info.device_type == wgpu::DeviceType::Cpu {
                // Otherwise lavapipe defers the stamp until it next rasterises.
                encoder.resolve_query_set(&queries, 0..1, &ticks, 0);
            }
        });
        let end = self.record(|encoder| {
            encoder.write_timestamp(&queries, 1);
            encoder.resolve_query_set(&queries, 0..2, &ticks, 0);
        });
        self.queue
            .submit([start].into_iter().chain(work).chain([end]));
        let ticks = self.read::<u64>(&ticks);
        let period = f64::from(self.queue.get_timestamp_period());
        Duration::from_secs_f64(ticks[1].saturating_sub(ticks[0]) as f64 * period * 1e-9)
    }

    pub fn read<T: Pod>(&self, buffer: &wgpu::Buffer) -> Vec<T> {
        self.download(buffer.size(), |encoder, staging| {
            encoder.copy_buffer_to_buffer(buffer, 0, staging, 0, None);
        })
    }

    /// One `T` for each texel. Rows must be a multiple of 256 bytes.
    pub fn read_texture<T: Pod>(&self, texture: &wgpu::Texture) -> Vec<T> {
        let pitch = texture.width() * size_of::<T>() as u32;
        self.download((pitch * texture.height()).into(), |encoder, buffer| {
            let layout = wgpu::TexelCopyBufferLayout {
                bytes_per_row: Some(pitch),
                ..Default::default()
            };
            let destination = wgpu::TexelCopyBufferInfo { buffer, layout };
            encoder.copy_texture_to_buffer(texture.as_image_copy(), destination, texture.size());
        })
    }

    fn download<T: Pod>(
        &self,
        size: u64,
        copy: impl FnOnce(&mut CommandEncoder, &wgpu::Buffer),
    ) -> Vec<T> {
        let staging = self.buffer(size, BufferUsages::MAP_READ | BufferUsages::COPY_DST);
        self.queue
            .submit([self.record(|encoder| copy(encoder, &staging))]);
        staging.map_async(wgpu::MapMode::Read, .., Result::unwrap);
        let finished = self.device.poll(wgpu::PollType::wait_indefinitely());
        finished.expect("the GPU finishes");
        bytemuck::pod_collect_to_vec(&staging.get_mapped_range(..))
    }
}
