//! Draws triangles, each with a number, into depth and optionally into a picture of those numbers.
//! The benchmarks use this file too.

use glam::{BVec3, Mat4, UVec2, Vec3, Vec4};
use terrain_hzb::{Instance, View};
use test_support::Gpu;

const SHADER: &str = "
@group(0) @binding(0) var<storage> to_clip: mat4x4f;
@group(0) @binding(1) var<storage> corners: array<vec4f>;
struct Varyings {
    @builtin(position) @invariant position: vec4f,
    @location(0) @interpolate(flat) number: f32,
}
@vertex fn place(@builtin(vertex_index) index: u32) -> Varyings {
    return Varyings(to_clip * vec4f(corners[index].xyz, 1.0), corners[index].w);
}
@fragment fn label(in: Varyings) -> @location(0) u32 {
    return u32(in.number);
}";

pub struct Painter {
    gpu: &'static Gpu,
    pipeline: wgpu::RenderPipeline,
    to_clip: Mat4,
    far: f32,
}

/// The 36 corners of a box's triangles.
pub fn box_corners(instance: &Instance, number: usize) -> impl Iterator<Item = Vec4> {
    let quads = [
        [0, 1, 2, 3],
        [4, 5, 6, 7],
        [0, 1, 4, 5],
        [2, 3, 6, 7],
        [0, 2, 4, 6],
        [1, 3, 5, 7],
    ];
    let corners = quads
        .into_iter()
        .flat_map(|[a, b, c, d]| [a, b, c, b, d, c]);
    corners.map(move |bits| {
        let high = BVec3::new(bits & 1 != 0, bits & 2 != 0, bits & 4 != 0);
        let half = instance.half_extent;
        (instance.centre + Vec3::select(high, half, -half)).extend(number as f32)
    })
}

impl Painter {
    pub fn new(
        gpu: &'static Gpu,
        view: &View,
        format: wgpu::TextureFormat,
        samples: u32,
        numbers: bool,
    ) -> Self {
        let module = gpu
            .device
            .create_shader_module(wgpu::ShaderModuleDescriptor {
                label: None,
                source: wgpu::ShaderSource::Wgsl(SHADER.into()),
            });
        let targets = [Some(wgpu::TextureFormat::R32Uint.into())];
        let reversed = view.has_reversed_z();
        let pipeline = gpu
            .device
            .create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: None,
                layout: None,
                vertex: wgpu::VertexState {
                    module: &module,
                    entry_point: None,
                    compilation_options: Default::default(),
                    buffers: &[],
                },
                primitive: Default::default(),
                depth_stencil: Some(wgpu::DepthStencilState {
                    format,
                    depth_write_enabled: Some(true),
                    depth_compare: Some(if reversed {
                        wgpu::CompareFunction::GreaterEqual
                    } else {
                        wgpu::CompareFunction::LessEqual
                    }),
                    stencil: Default::default(),
                    bias: Default::default(),
                }),
                multisample: wgpu::MultisampleState {
                    count: samples,
                    ..Default::default()
                },
                fragment: numbers.then(|| wgpu::FragmentState {
                    module: &module,
                    entry_point: None,
                    compilation_options: Default::default(),
                    targets: &targets,
                }),
                multiview_mask: None,
                cache: None,
            });
        Self {
            gpu,
            pipeline,
            to_clip: view.projection * view.view,
            far: f32::from(!reversed),
        }
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass, corners: &[Vec4]) {
        let gpu = self.gpu;
        let buffers = [gpu.storage(&[self.to_clip]), gpu.storage(corners)];
        let layout = self.pipeline.get_bind_group_layout(0);
        let group = gpu.bind_buffers(&layout, &buffers.each_ref());
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &group, &[]);
        pass.draw(0..corners.len() as u32, 0..1);
    }

    /// Clears the targets and draws.
    pub fn paint(&self, corners: &[Vec4], depth: &wgpu::Texture, numbers: Option<&wgpu::Texture>) {
        let view = |texture: &wgpu::Texture| texture.create_view(&Default::default());
        let numbers = numbers.map(view);
        let colors = numbers.iter().map(|view| {
            Some(wgpu::RenderPassColorAttachment {
                view,
                depth_slice: None,
                resolve_target: None,
                ops: Default::default(),
            })
        });
        self.gpu.run(|encoder| {
            let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                color_attachments: &Vec::from_iter(colors),
                depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                    view: &view(depth),
                    depth_ops: Some(wgpu::Operations {
                        load: wgpu::LoadOp::Clear(self.far),
                        store: wgpu::StoreOp::Store,
                    }),
                    stencil_ops: None,
                }),
                ..Default::default()
            });
            self.draw(&mut pass, corners);
        });
    }

    /// The number that each pixel shows. The painter must have been made for `Depth32Float` and numbers.
    pub fn picture(&self, corners: &[Vec4], size: UVec2) -> Vec<u32> {
        let gpu = self.gpu;
        let numbers = gpu.target(size.into(), wgpu::TextureFormat::R32Uint, 1);
        let depth = gpu.target(size.into(), wgpu::TextureFormat::Depth32Float, 1);
        self.paint(corners, &depth, Some(&numbers));
        gpu.read_texture(&numbers)
    }
}
