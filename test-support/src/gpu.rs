use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use bytemuck::Pod;
use wgpu::util::DeviceExt;
use wgpu::{BufferUsages, Features, Limits, TextureUsages};

static ADAPTER: LazyLock<wgpu::Adapter> = LazyLock::new(|| {
    let descriptor = wgpu::InstanceDescriptor {
        backends: wgpu::Backends::PRIMARY,
        ..wgpu::InstanceDescriptor::new_without_display_handle()
    };
    let options = wgpu::RequestAdapterOptions {
        power_preference: wgpu::PowerPreference::HighPerformance,
        ..Default::default()
    };
    pollster::block_on(wgpu::Instance::new(descriptor.with_env()).request_adapter(&options))
        .expect("no GPU adapter; `cargo xtask test` installs a software driver")
});

/// Held while submitting or polling. Either may run another test's callbacks, which that test would
/// otherwise not wait for.
fn take_turn() -> MutexGuard<'static, ()> {
    static TURN: Mutex<()> = Mutex::new(());
    TURN.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A device and its queue. A validation error on it panics.
pub struct Gpu {
    /// The device.
    pub device: wgpu::Device,
    /// Its queue.
    pub queue: wgpu::Queue,
}

impl Gpu {
    /// The adapter that every device comes from.
    pub fn adapter() -> &'static wgpu::Adapter {
        &ADAPTER
    }

    /// A new device with exactly these features and limits.
    pub fn new(required_features: Features, required_limits: Limits) -> Self {
        let descriptor = wgpu::DeviceDescriptor {
            required_features,
            required_limits,
            ..Default::default()
        };
        let (device, queue) = pollster::block_on(ADAPTER.request_device(&descriptor))
            .expect("the adapter refused the device");
        Self { device, queue }
    }

    /// A shared device with WebGPU's default limits and no optional feature.
    pub fn baseline() -> &'static Self {
        static GPU: LazyLock<Gpu> =
            LazyLock::new(|| Gpu::new(Features::empty(), Limits::default()));
        &GPU
    }

    /// A shared device with the adapter's own limits and every feature that adds speed or timing.
    pub fn full() -> &'static Self {
        static GPU: LazyLock<Gpu> = LazyLock::new(|| {
            let wanted = Features::SUBGROUP
                | Features::SHADER_INT64
                | Features::SHADER_INT64_ATOMIC_MIN_MAX
                | Features::TIMESTAMP_QUERY
                | Features::TIMESTAMP_QUERY_INSIDE_ENCODERS;
            Gpu::new(wanted & ADAPTER.features(), ADAPTER.limits())
        });
        &GPU
    }

    /// Records, submits and waits.
    pub fn run<R>(&self, record: impl FnOnce(&mut wgpu::CommandEncoder) -> R) -> R {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let result = record(&mut encoder);
        let commands = encoder.finish();
        let turn = take_turn();
        self.queue.submit([commands]);
        drop(turn);
        self.wait();
        result
    }

    /// Waits for everything submitted so far.
    pub fn wait(&self) {
        let _turn = take_turn();
        self.device
            .poll(wgpu::PollType::wait_indefinitely())
            .expect("the GPU did not finish");
    }

    /// A buffer holding `items`, usable as storage, indirect arguments and either end of a copy.
    pub fn storage<T: Pod>(&self, items: &[T]) -> wgpu::Buffer {
        self.device
            .create_buffer_init(&wgpu::util::BufferInitDescriptor {
                label: None,
                contents: bytemuck::cast_slice(items),
                usage: BufferUsages::STORAGE
                    | BufferUsages::INDIRECT
                    | BufferUsages::COPY_SRC
                    | BufferUsages::COPY_DST,
            })
    }

    /// A layout of `count` storage buffers, which only a compute stage may write.
    pub fn storage_layout(
        &self,
        visibility: wgpu::ShaderStages,
        count: u32,
    ) -> wgpu::BindGroupLayout {
        let read_only = visibility != wgpu::ShaderStages::COMPUTE;
        let entry = |binding| wgpu::BindGroupLayoutEntry {
            binding,
            visibility,
            ty: wgpu::BindingType::Buffer {
                ty: wgpu::BufferBindingType::Storage { read_only },
                has_dynamic_offset: false,
                min_binding_size: None,
            },
            count: None,
        };
        let entries = &(0..count).map(entry).collect::<Vec<_>>();
        self.device
            .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
                label: None,
                entries,
            })
    }

    /// A group of whole buffers at bindings 0, 1, 2 and so on.
    pub fn bind_buffers(
        &self,
        layout: &wgpu::BindGroupLayout,
        buffers: &[&wgpu::Buffer],
    ) -> wgpu::BindGroup {
        let entry = |(binding, buffer)| wgpu::BindGroupEntry {
            binding,
            resource: wgpu::Buffer::as_entire_binding(buffer),
        };
        let entries = &(0..)
            .zip(buffers.iter().copied())
            .map(entry)
            .collect::<Vec<_>>();
        self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout,
            entries,
        })
    }

    /// A render target that can be sampled and, with one sample, read back.
    pub fn target(
        &self,
        [width, height]: [u32; 2],
        format: wgpu::TextureFormat,
        sample_count: u32,
    ) -> wgpu::Texture {
        let mut usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING;
        usage.set(TextureUsages::COPY_SRC, sample_count == 1);
        self.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d {
                width,
                height,
                depth_or_array_layers: 1,
            },
            mip_level_count: 1,
            sample_count,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage,
            view_formats: &[],
        })
    }

    /// The whole of a `COPY_SRC` buffer.
    pub fn read<T: Pod>(&self, buffer: &wgpu::Buffer) -> Vec<T> {
        self.download(buffer.size(), |encoder, staging| {
            encoder.copy_buffer_to_buffer(buffer, 0, staging, 0, None);
        })
    }

    /// The first level of a `COPY_SRC` texture, row by row without padding.
    pub fn read_texture<T: Pod>(&self, texture: &wgpu::Texture) -> Vec<T> {
        let texel_bytes = texture.format().block_copy_size(None);
        let row_bytes = texture.width() * texel_bytes.expect("a format that can be copied");
        let pitch = row_bytes.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let size = u64::from(pitch) * u64::from(texture.height());
        let padded: Vec<u8> = self.download(size, |encoder, buffer| {
            let layout = wgpu::TexelCopyBufferLayout {
                bytes_per_row: Some(pitch),
                ..Default::default()
            };
            let destination = wgpu::TexelCopyBufferInfo { buffer, layout };
            encoder.copy_texture_to_buffer(texture.as_image_copy(), destination, texture.size());
        });
        let rows: Vec<&[u8]> = padded
            .chunks(pitch as usize)
            .map(|row| &row[..row_bytes as usize])
            .collect();
        bytemuck::pod_collect_to_vec(&rows.concat())
    }

    fn download<T: Pod>(
        &self,
        size: u64,
        copy: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer),
    ) -> Vec<T> {
        let staging = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("read-back"),
            size,
            usage: BufferUsages::MAP_READ | BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        // Another thread's poll may be the one that runs the callback, so wait for the callback itself.
        let (sender, mapped) = std::sync::mpsc::channel();
        self.run(|encoder| copy(encoder, &staging));
        staging.map_async(wgpu::MapMode::Read, .., move |result| {
            sender.send(result).expect("the reader is waiting");
        });
        self.wait();
        let result = mapped.recv().expect("the callback ran");
        result.expect("the buffer maps");
        bytemuck::pod_collect_to_vec(&staging.get_mapped_range(..).expect("the buffer is mapped"))
    }
}
