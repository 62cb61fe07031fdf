// The renderer that the examples drop grass into: plain wgpu, with reversed depth and no window.

mod picture;
mod scene;

use glam::UVec2;
use grass::{Grass, Pass};
pub use picture::Picture;
pub use scene::{SCENE_WGSL, Scene, Sky, look};
use wgpu::util::DeviceExt;
use wgpu::{
    BindGroup, BindGroupLayout, BindingResource, BindingType, CommandEncoder, CompareFunction,
    RenderPass, RenderPipeline, TextureFormat, TextureUsages, TextureView,
};

pub type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

pub const SIZE: UVec2 = UVec2::new(1280, 720);
pub const TEST_SIZE: UVec2 = UVec2::new(256, 144);
pub const COLOUR: TextureFormat = TextureFormat::Rgba8UnormSrgb;
pub const DEPTH: TextureFormat = TextureFormat::Depth32Float;
pub const NEARER: CompareFunction = CompareFunction::GreaterEqual;
pub const SAMPLES: u32 = 4;

pub struct Host {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
}

/// A bind group with its layout.
pub struct Bindings {
    pub layout: BindGroupLayout,
    pub group: BindGroup,
}

impl Host {
    /// A device at WebGPU's default limits.
    pub fn new() -> Result<Self> {
        let instance = wgpu::InstanceDescriptor::new_without_display_handle_from_env();
        let instance = wgpu::Instance::new(instance);
        let adapter = pollster::block_on(instance.request_adapter(&Default::default()))?;
        let descriptor = wgpu::DeviceDescriptor {
            required_features: Grass::FAST_FEATURES & adapter.features(),
            ..Default::default()
        };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))?;
        Ok(Self { device, queue })
    }

    pub fn encoder(&self) -> CommandEncoder {
        self.device.create_command_encoder(&Default::default())
    }

    pub fn texture(&self, size: UVec2, format: TextureFormat, sample_count: u32) -> TextureView {
        let mut usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING;
        let copies = TextureUsages::COPY_SRC | TextureUsages::COPY_DST;
        usage.set(copies, sample_count == 1);
        let texture = self.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d {
                width: size.x,
                height: size.y,
                depth_or_array_layers: 1,
            },
            mip_level_count: 1,
            sample_count,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage,
            view_formats: &[],
        });
        texture.create_view(&Default::default())
    }

    /// Resources at bindings 0, 1 and so on, for every shader stage.
    pub fn bind(&self, resources: &[(BindingType, BindingResource)]) -> Bindings {
        let (mut kinds, mut entries) = (Vec::new(), Vec::new());
        for (binding, (ty, resource)) in (0..).zip(resources.iter().cloned()) {
            kinds.push(wgpu::BindGroupLayoutEntry {
                binding,
                visibility: wgpu::ShaderStages::VERTEX_FRAGMENT | wgpu::ShaderStages::COMPUTE,
                ty,
                count: None,
            });
            entries.push(wgpu::BindGroupEntry { binding, resource });
        }
        let device = &self.device;
        let layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
            label: None,
            entries: &kinds,
        });
        let group = device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &layout,
            entries: &entries,
        });
        Bindings { layout, group }
    }

    /// One buffer at binding 0.
    pub fn bind_buffer(&self, ty: wgpu::BufferBindingType, contents: &[u8]) -> Bindings {
        let buffer = self
            .device
            .create_buffer_init(&wgpu::util::BufferInitDescriptor {
                label: None,
                contents,
                usage: wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::STORAGE,
            });
        let kind = BindingType::Buffer {
            ty,
            has_dynamic_offset: false,
            min_binding_size: None,
        };
        self.bind(&[(kind, buffer.as_entire_binding())])
    }

    /// Triangles with no vertex buffers, for the same attachments as a pass of grass. `entries` are
    /// the vertex entry point and, unless only depth is written, the fragment one.
    pub fn pipeline(
        &self,
        wgsl: &str,
        entries: &[&str],
        groups: &[&BindGroupLayout],
        pass: &Pass,
    ) -> RenderPipeline {
        let device = &self.device;
        let module = device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: Some(entries[0]),
            source: wgpu::ShaderSource::Wgsl(wgsl.into()),
        });
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &Vec::from_iter(groups.iter().copied().map(Some)),
            ..Default::default()
        });
        device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(entries[0]),
            layout: Some(&layout),
            vertex: wgpu::VertexState {
                module: &module,
                entry_point: Some(entries[0]),
                compilation_options: Default::default(),
                buffers: &[],
            },
            primitive: Default::default(),
            // A depth state that neither tests nor writes stands for a pass with no depth.
            depth_stencil: Some(pass.depth.clone()).filter(|depth| depth.is_depth_enabled()),
            multisample: wgpu::MultisampleState {
                count: pass.samples,
                ..Default::default()
            },
            fragment: entries.get(1).map(|&entry| wgpu::FragmentState {
                module: &module,
                entry_point: Some(entry),
                compilation_options: Default::default(),
                targets: &pass.targets,
            }),
            multiview_mask: None,
            cache: None,
        })
    }
}

/// A texture for [`Host::bind`].
pub fn sampled(view: &TextureView) -> (BindingType, BindingResource<'_>) {
    let sample_type = view.texture().format().sample_type(None, None);
    let kind = BindingType::Texture {
        sample_type: sample_type.expect("one aspect"),
        view_dimension: wgpu::TextureViewDimension::D2,
        multisampled: false,
    };
    (kind, BindingResource::TextureView(view))
}

/// A pass that clears everything to zero, which in reversed depth is the far plane.
pub fn begin<'a>(
    encoder: &'a mut CommandEncoder,
    colours: &[&TextureView],
    resolve_target: Option<&TextureView>,
    depth: Option<&TextureView>,
) -> RenderPass<'a> {
    let colours = colours.iter().map(|view| {
        Some(wgpu::RenderPassColorAttachment {
            view,
            depth_slice: None,
            resolve_target,
            ops: Default::default(),
        })
    });
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &Vec::from_iter(colours),
        depth_stencil_attachment: depth.map(|view| wgpu::RenderPassDepthStencilAttachment {
            view,
            depth_ops: Some(Default::default()),
            stencil_ops: None,
        }),
        ..Default::default()
    })
}

/// The attachments of a forward pass with 4x MSAA.
pub struct Target {
    colour: TextureView,
    depth: TextureView,
    resolved: TextureView,
}

impl Target {
    pub fn new(host: &Host, size: UVec2) -> Self {
        Self {
            colour: host.texture(size, COLOUR, SAMPLES),
            depth: host.texture(size, DEPTH, SAMPLES),
            resolved: host.texture(size, COLOUR, 1),
        }
    }

    /// How grass describes these attachments.
    pub fn pass() -> Pass<'static> {
        Pass {
            samples: SAMPLES,
            ..Pass::forward(COLOUR, DEPTH, NEARER)
        }
    }

    pub fn begin<'a>(&self, encoder: &'a mut CommandEncoder) -> RenderPass<'a> {
        let (resolved, depth) = (Some(&self.resolved), Some(&self.depth));
        begin(encoder, &[&self.colour], resolved, depth)
    }

    /// Submits the frame and waits for its picture.
    pub fn finish(&self, host: &Host, encoder: CommandEncoder) -> Result<Picture> {
        host.queue.submit([encoder.finish()]);
        Picture::read(host, &self.resolved)
    }
}
