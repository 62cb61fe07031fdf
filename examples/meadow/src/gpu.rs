//! The device, and short ways to ask it for what the demo makes often.

use anyhow::{Context, Result};
use bytemuck::Pod;
use encase::ShaderType;
use encase::internal::WriteInto;
use glam::UVec2;
use wgpu::util::DeviceExt;
use wgpu::{BufferUsages, Features, TextureUsages};

use crate::art::textures::Image;

#[derive(Clone)]
pub struct Gpu {
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
}

impl Gpu {
    pub fn instance() -> wgpu::Instance {
        let descriptor = wgpu::InstanceDescriptor {
            backends: wgpu::Backends::PRIMARY,
            ..wgpu::InstanceDescriptor::new_without_display_handle()
        };
        wgpu::Instance::new(descriptor.with_env())
    }

    /// Nothing here is required: the features only add speed and timings, and the limits size.
    pub async fn new(
        instance: &wgpu::Instance,
        surface: Option<&wgpu::Surface<'_>>,
    ) -> Result<Self> {
        let options = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::HighPerformance,
            compatible_surface: surface,
            ..Default::default()
        };
        let adapter = instance.request_adapter(&options).await.ok();
        let adapter =
            adapter.context("no Vulkan, Metal, Direct3D 12 or WebGPU adapter was found")?;
        let wanted = grass::Grass::FAST_FEATURES
            | Features::TIMESTAMP_QUERY
            | Features::TIMESTAMP_QUERY_INSIDE_ENCODERS;
        let descriptor = wgpu::DeviceDescriptor {
            required_features: wanted & adapter.features(),
            required_limits: adapter.limits(),
            ..Default::default()
        };
        let (device, queue) = adapter.request_device(&descriptor).await?;
        Ok(Self {
            adapter,
            device,
            queue,
        })
    }

    pub fn is_software(&self) -> bool {
        self.adapter.get_info().device_type == wgpu::DeviceType::Cpu
    }

    pub fn buffer(&self, label: &str, usage: BufferUsages, size: u64) -> wgpu::Buffer {
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some(label),
            size,
            usage: usage | BufferUsages::COPY_DST,
            mapped_at_creation: false,
        })
    }

    pub fn buffer_of<T: Pod>(&self, label: &str, usage: BufferUsages, items: &[T]) -> wgpu::Buffer {
        let descriptor = wgpu::util::BufferInitDescriptor {
            label: Some(label),
            contents: bytemuck::cast_slice(items),
            usage: usage | BufferUsages::COPY_DST,
        };
        self.device.create_buffer_init(&descriptor)
    }

    pub fn write<T: Pod>(&self, buffer: &wgpu::Buffer, items: &[T]) {
        self.queue
            .write_buffer(buffer, 0, bytemuck::cast_slice(items));
    }

    /// Replaces item `index` of an array.
    pub fn write_at<T: Pod>(&self, buffer: &wgpu::Buffer, index: usize, item: T) {
        self.queue.write_buffer(
            buffer,
            (index * size_of::<T>()) as u64,
            bytemuck::bytes_of(&item),
        );
    }

    pub fn write_uniform<T: ShaderType + WriteInto>(&self, buffer: &wgpu::Buffer, value: &T) {
        let mut bytes = encase::UniformBuffer::new(Vec::<u8>::new());
        bytes.write(value).expect("a Vec grows to fit");
        self.write(buffer, bytes.as_ref());
    }

    /// A texture to draw into and then read.
    pub fn target(
        &self,
        label: &str,
        size: UVec2,
        layers: u32,
        format: wgpu::TextureFormat,
        samples: u32,
    ) -> wgpu::Texture {
        let mut usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING;
        usage.set(TextureUsages::COPY_SRC, samples == 1);
        self.device.create_texture(&wgpu::TextureDescriptor {
            sample_count: samples,
            ..texture_descriptor(label, size, layers, format, usage)
        })
    }

    /// A texture for a compute shader to write.
    pub fn storage_texture(
        &self,
        label: &str,
        size: UVec2,
        format: wgpu::TextureFormat,
    ) -> wgpu::TextureView {
        let usage = TextureUsages::STORAGE_BINDING | TextureUsages::TEXTURE_BINDING;
        let texture = self
            .device
            .create_texture(&texture_descriptor(label, size, 1, format, usage));
        texture.create_view(&Default::default())
    }

    /// A texture with mip levels, and one layer for each image.
    pub fn picture<const N: usize>(&self, label: &str, images: [Image; N]) -> wgpu::TextureView {
        let size = UVec2::splat(images[0].side as u32);
        let format = wgpu::TextureFormat::Rgba8Unorm;
        let descriptor = wgpu::TextureDescriptor {
            mip_level_count: size.x.ilog2() + 1,
            ..texture_descriptor(
                label,
                size,
                N as u32,
                format,
                TextureUsages::TEXTURE_BINDING,
            )
        };
        let bytes: Vec<u8> = images.into_iter().flat_map(Image::mip_chain).collect();
        let order = wgpu::util::TextureDataOrder::LayerMajor;
        (self.device)
            .create_texture_with_data(&self.queue, &descriptor, order, &bytes)
            .create_view(&Default::default())
    }

    /// A layout whose bindings count up from 0.
    pub fn layout(
        &self,
        visibility: wgpu::ShaderStages,
        types: &[wgpu::BindingType],
    ) -> wgpu::BindGroupLayout {
        let entry = |(binding, &ty)| wgpu::BindGroupLayoutEntry {
            binding,
            visibility,
            ty,
            count: None,
        };
        let descriptor = wgpu::BindGroupLayoutDescriptor {
            label: None,
            entries: &(0..).zip(types).map(entry).collect::<Vec<_>>(),
        };
        self.device.create_bind_group_layout(&descriptor)
    }

    /// A bind group whose bindings count up from 0.
    pub fn bind<const N: usize>(
        &self,
        layout: &wgpu::BindGroupLayout,
        resources: [wgpu::BindingResource; N],
    ) -> wgpu::BindGroup {
        let entry = |(binding, resource)| wgpu::BindGroupEntry { binding, resource };
        self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout,
            entries: &(0..).zip(resources).map(entry).collect::<Vec<_>>(),
        })
    }
}

fn texture_descriptor(
    label: &str,
    size: UVec2,
    layers: u32,
    format: wgpu::TextureFormat,
    usage: TextureUsages,
) -> wgpu::TextureDescriptor<'_> {
    wgpu::TextureDescriptor {
        label: Some(label),
        size: wgpu::Extent3d {
            width: size.x,
            height: size.y,
            depth_or_array_layers: layers,
        },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
    }
}

pub const UNIFORM: wgpu::BindingType = buffer_binding(wgpu::BufferBindingType::Uniform);
pub const STORAGE: wgpu::BindingType =
    buffer_binding(wgpu::BufferBindingType::Storage { read_only: true });

const fn buffer_binding(ty: wgpu::BufferBindingType) -> wgpu::BindingType {
    wgpu::BindingType::Buffer {
        ty,
        has_dynamic_offset: false,
        min_binding_size: None,
    }
}

pub const fn color_texture(view_dimension: wgpu::TextureViewDimension) -> wgpu::BindingType {
    wgpu::BindingType::Texture {
        sample_type: wgpu::TextureSampleType::Float { filterable: true },
        view_dimension,
        multisampled: false,
    }
}
