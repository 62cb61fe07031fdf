//! egui, from winit's events to wgpu's pass.

use glam::UVec2;
use winit::event::WindowEvent;
use winit::window::Window;

use crate::gpu::Gpu;
use crate::render::pipeline::color_attachment;
use crate::render::timings::Timed;

pub struct Gui {
    input: egui_winit::State,
    renderer: egui_wgpu::Renderer,
    triangles: Vec<egui::ClippedPrimitive>,
    pixels_per_point: f32,
}

impl Gui {
    pub fn new(gpu: &Gpu, window: &Window, format: wgpu::TextureFormat) -> Self {
        let context = egui::Context::default();
        context.set_theme(egui::Theme::Dark);
        context.global_style_mut(|style| {
            style.visuals.window_fill = egui::Color32::from_black_alpha(170);
            style.visuals.window_shadow = egui::Shadow::NONE;
            style.visuals.override_text_color = Some(egui::Color32::from_gray(225));
        });
        let scale = Some(window.scale_factor() as f32);
        Self {
            input: egui_winit::State::new(
                context,
                egui::ViewportId::ROOT,
                window,
                scale,
                None,
                None,
            ),
            renderer: egui_wgpu::Renderer::new(&gpu.device, format, Default::default()),
            triangles: Vec::new(),
            pixels_per_point: 1.0,
        }
    }

    /// Lets widgets show one of the demo's own textures.
    pub fn register(&mut self, gpu: &Gpu, picture: &wgpu::TextureView) -> egui::TextureId {
        self.renderer
            .register_native_texture(&gpu.device, picture, wgpu::FilterMode::Nearest)
    }

    pub fn handle(&mut self, window: &Window, event: &WindowEvent) {
        // The demo reads its own input from egui too, so it never needs to know who took an event.
        _ = self.input.on_window_event(window, event);
    }

    /// Lays out one frame's widgets.
    pub fn run(&mut self, gpu: &Gpu, window: &Window, widgets: impl FnMut(&egui::Context)) {
        let context = self.input.egui_ctx().clone();
        let mut output = context.run_pass(self.input.take_egui_input(window), widgets);
        self.input
            .handle_platform_output(window, output.platform_output);
        for id in output.textures_delta.free.drain() {
            self.renderer.free_texture(&id);
        }
        for (id, changes) in output.textures_delta.set.drain() {
            for change in &changes {
                self.renderer
                    .update_texture(&gpu.device, &gpu.queue, id, change);
            }
        }
        self.pixels_per_point = output.pixels_per_point;
        self.triangles = context.tessellate(output.shapes, output.pixels_per_point);
    }

    pub fn draw(
        &mut self,
        gpu: &Gpu,
        encoder: &mut Timed,
        target: &wgpu::TextureView,
        size: UVec2,
    ) {
        let screen = egui_wgpu::ScreenDescriptor {
            size_in_pixels: size.into(),
            pixels_per_point: self.pixels_per_point,
        };
        let encoder = &mut *encoder.section("interface");
        self.renderer
            .update_buffers(&gpu.device, &gpu.queue, encoder, &self.triangles, &screen);
        let pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(color_attachment(target, wgpu::LoadOp::Load))],
            ..Default::default()
        });
        self.renderer
            .render(&mut pass.forget_lifetime(), &self.triangles, &screen);
    }
}
