mod effects;
mod pipelines;
mod settings;
mod view;
mod wind;

pub use effects::{EffectFrame, Effects, STREAK_POINTS};
pub use pipelines::{EffectPipelines, EffectTarget, Ground};
pub use settings::{EffectSettings, PollenSettings, StreakSettings};
pub use view::{Camera, EffectView};
pub use wind::GpuWind;

use encase::internal::WriteInto;
use encase::{ShaderType, UniformBuffer};
use wgpu::{BindGroup, BindGroupLayout, Buffer, BufferBindingType, BufferUsages, Device};

/// A layout of buffers, bound from 0 in this order.
fn buffer_layout(
    device: &Device,
    label: &str,
    buffers: &[(BufferBindingType, wgpu::ShaderStages)],
) -> BindGroupLayout {
    let entry = |(&(ty, visibility), binding)| wgpu::BindGroupLayoutEntry {
        binding,
        visibility,
        ty: wgpu::BindingType::Buffer {
            ty,
            has_dynamic_offset: false,
            min_binding_size: None,
        },
        count: None,
    };
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
        label: Some(label),
        entries: &Vec::from_iter(buffers.iter().zip(0..).map(entry)),
    })
}

fn bind_buffers(device: &Device, layout: &BindGroupLayout, buffers: &[&Buffer]) -> BindGroup {
    let entries = (0..)
        .zip(buffers)
        .map(|(binding, buffer)| wgpu::BindGroupEntry {
            binding,
            resource: buffer.as_entire_binding(),
        });
    device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: Some("wind"),
        layout,
        entries: &Vec::from_iter(entries),
    })
}

/// A buffer of `count` zeroed `T`s, or of one if `count` is zero.
fn buffer_of<T: ShaderType>(device: &Device, count: u32, usage: BufferUsages) -> Buffer {
    device.create_buffer(&wgpu::BufferDescriptor {
        label: Some(std::any::type_name::<T>()),
        size: T::min_size().get() * u64::from(count.max(1)),
        usage,
        mapped_at_creation: false,
    })
}

/// A uniform buffer holding one `T`.
#[derive(Debug)]
struct Uniform<T> {
    buffer: Buffer,
    bytes: Vec<u8>,
    content: std::marker::PhantomData<T>,
}

impl<T: ShaderType + WriteInto> Uniform<T> {
    fn new(device: &Device) -> Self {
        Self {
            buffer: buffer_of::<T>(device, 1, BufferUsages::UNIFORM | BufferUsages::COPY_DST),
            bytes: Vec::new(),
            content: std::marker::PhantomData,
        }
    }

    fn write(&mut self, queue: &wgpu::Queue, value: &T) {
        let written = UniformBuffer::new(&mut self.bytes).write(value);
        written.expect("a Vec grows to fit");
        queue.write_buffer(&self.buffer, 0, &self.bytes);
    }
}
