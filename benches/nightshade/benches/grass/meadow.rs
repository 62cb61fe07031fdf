//! A grass pass alone in nightshade's render graph, and a camera that walks through its meadow.

use nalgebra_glm as glm;
use nightshade_renderer::config::RenderView;
use nightshade_renderer::grass_config::{GrassDomain, GrassSettings};
use nightshade_renderer::rendergraph::{self as graph, PassNode, RenderGraph};
use nightshade_renderer::wgpu::render_configs::{
    FrameInputs, RenderInputs, UiFrameInputs, ViewInputs,
};
use wgpu::{TextureFormat, TextureUsages};

use crate::gpu::Gpu;

/// nightshade's own scene format, and our side's.
pub const COLOUR: TextureFormat = TextureFormat::Rgba16Float;
const WIDTH: u32 = 1920;
const HEIGHT: u32 = 1080;
const FIELD_OF_VIEW: f32 = 60_f32.to_radians();
const NEAR: f32 = 0.05;
const METRES_PER_FRAME: f32 = 0.025;
const SKY: wgpu::Color = wgpu::Color {
    r: 0.5,
    g: 0.65,
    b: 0.85,
    a: 1.0,
};

/// Looks along -Z.
#[derive(Clone, Copy)]
pub struct Walker {
    pub height: f32,
    pub pitch_degrees: f32,
}

impl Walker {
    fn view(self, frame: u32) -> RenderView {
        let eye = glm::vec3(0.0, self.height, -METRES_PER_FRAME * frame as f32);
        let (sine, cosine) = self.pitch_degrees.to_radians().sin_cos();
        let view = glm::look_at(
            &eye,
            &(eye + glm::vec3(0.0, sine, -cosine)),
            &glm::Vec3::y(),
        );
        let aspect = WIDTH as f32 / HEIGHT as f32;
        let projection = glm::reversed_infinite_perspective_rh_zo(aspect, FIELD_OF_VIEW, NEAR);
        let view_projection = projection * view;
        RenderView {
            view,
            projection,
            view_projection,
            inverse_view: glm::inverse(&view),
            inverse_projection: glm::inverse(&projection),
            inverse_view_projection: glm::inverse(&view_projection),
            camera_position: eye,
            camera_right: glm::Vec3::x(),
            camera_up: glm::vec3(0.0, cosine, sine),
            // The grass pass works out its own.
            frustum_planes: Default::default(),
            z_near: NEAR,
            z_far: f32::INFINITY,
            y_fov_rad: FIELD_OF_VIEW,
            aspect,
            orthographic: None,
            screen_size: (WIDTH, HEIGHT),
            constrained_aspect: None,
        }
    }
}

/// The default meadow, without an edge: 100 blades a square metre, 0.55 to 1 m tall, out to 600 m.
pub fn blades_and_ground() -> GrassSettings {
    GrassSettings {
        enabled: true,
        domain: GrassDomain::Infinite,
        ..GrassSettings::default()
    }
}

/// The pass has no switch for its blades. This skips all but the farthest ring's tiles and grows
/// nothing in those, so a little grass work counts as ground, in nightshade's favour.
pub fn ground_alone() -> GrassSettings {
    let mut settings = blades_and_ground();
    settings.high_radius = 0.0;
    settings.types[0].density = -1.0;
    settings
}

pub struct Meadow {
    /// Colour, then reversed depth.
    pub targets: [wgpu::Texture; 2],
    graph: RenderGraph<RenderInputs>,
    inputs: RenderInputs,
    walker: Walker,
    frame: u32,
}

impl Meadow {
    pub fn new(
        gpu: &Gpu,
        pass: impl PassNode<RenderInputs> + 'static,
        grass: GrassSettings,
        walker: Walker,
    ) -> Self {
        let mut graph = graph::render_graph_new();
        let colour = graph::render_graph_add_color_texture(&mut graph, "color")
            .clear_color(SKY)
            .external();
        let depth = graph::render_graph_add_depth_texture(&mut graph, "depth")
            .clear_depth(0.0)
            .external();
        let slots = [("color", colour), ("depth", depth)];
        graph::render_graph_add_pass(&mut graph, Box::new(pass), &slots).expect("both slots");
        graph::render_graph_compile(&mut graph).expect("one pass makes no cycle");
        let targets =
            [(colour, COLOUR), (depth, TextureFormat::Depth32Float)].map(|(id, format)| {
                let texture = target(gpu, format);
                let view = texture.create_view(&Default::default());
                graph::render_graph_set_external_texture(&mut graph, id, None, view, WIDTH, HEIGHT);
                texture
            });
        Self {
            targets,
            graph,
            inputs: inputs(grass),
            walker,
            frame: 0,
        }
    }

    /// Records the next frame of the walk.
    pub fn step(&mut self, gpu: &Gpu) -> Vec<wgpu::CommandBuffer> {
        self.inputs.scene.render_view = Some(self.walker.view(self.frame));
        self.frame += 1;
        graph::render_graph_execute(&mut self.graph, &gpu.device, &gpu.queue, &self.inputs)
            .expect("the targets are bound")
    }
}

fn target(gpu: &Gpu, format: TextureFormat) -> wgpu::Texture {
    gpu.device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d {
            width: WIDTH,
            height: HEIGHT,
            depth_or_array_layers: 1,
        },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: TextureUsages::RENDER_ATTACHMENT
            | TextureUsages::TEXTURE_BINDING
            | TextureUsages::COPY_SRC,
        view_formats: &[],
    })
}

/// An empty scene at 60 frames a second, in the default wind of 3 m/s.
fn inputs(grass: GrassSettings) -> RenderInputs {
    RenderInputs {
        grass,
        wind: Default::default(),
        settings: Default::default(),
        debug_draw: Default::default(),
        scene: Default::default(),
        ibl_views: Default::default(),
        shadow_atlas: Default::default(),
        mesh_cache: Default::default(),
        texture_cache: Default::default(),
        pending_particle_textures: Vec::new(),
        world_id: 0,
        ui: UiFrameInputs {
            rects: Vec::new(),
            rect_entities: Vec::new(),
            images: Vec::new(),
            text_meshes: Vec::new(),
            render_slots: Default::default(),
            background_color: None,
        },
        view: ViewInputs {
            active_camera: None,
            uptime_milliseconds: 0,
            delta_time: 1.0 / 60.0,
            viewport_size: Some((WIDTH, HEIGHT)),
            camera_tile_rects: Default::default(),
            camera_tile_render_iteration: 0,
            active_viewport_rect: None,
        },
        frame: FrameInputs {
            commands: Vec::new(),
            cameras: Vec::new(),
            active_camera_frame: None,
            fallback_shading: Default::default(),
            pick_request: None,
            has_skinned_meshes: false,
            mesh_frame_state: None,
            dirty_world_spheres: Vec::new(),
            global_dirty_signal: false,
            mouse_position: Default::default(),
            force_render_cameras: Default::default(),
            debug_lines: Default::default(),
        },
    }
}
