//! The host's own camera, sun and sky.

use glam::camera::rh::{proj::directx, view::look_at_mat4};
use glam::{Mat4, UVec2, Vec2, Vec3, Vec4};
use grass::{Camera, Lighting};

use super::{Bindings, Host, Target};

/// Reads a [`Scene`] at group 1.
pub const SCENE_WGSL: &str = include_str!("scene.wgsl");

/// A perspective camera with reversed, infinite depth.
pub fn look(eye: Vec3, at: Vec3, size: UVec2) -> Camera<'static> {
    let aspect = size.x as f32 / size.y as f32;
    let projection = directx::perspective_infinite_reverse(0.85, aspect, 0.1);
    Camera::new(look_at_mat4(eye, at, Vec3::Y), projection, size)
}

/// As in `scene.wgsl`.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Scene {
    clip_from_world: Mat4,
    world_from_clip: Mat4,
    eye: Vec4,
    to_sun: Vec4,
    sun_colour: Vec4,
    sky_colour: Vec4,
}

impl Scene {
    pub fn bind(host: &Host, camera: &Camera, lighting: &Lighting) -> Bindings {
        let jitter = camera.jitter * Vec2::new(2.0, -2.0) / camera.size.as_vec2();
        let jitter = Mat4::from_translation(jitter.extend(0.0));
        let clip_from_world = jitter * camera.projection * camera.view;
        let scene = Self {
            clip_from_world,
            world_from_clip: clip_from_world.inverse(),
            eye: camera.view.inverse().w_axis,
            to_sun: lighting.sun_direction.normalize().extend(0.0),
            sun_colour: lighting.sun_colour.extend(0.0),
            sky_colour: lighting.sky_colour.extend(0.0),
        };
        host.bind_buffer(wgpu::BufferBindingType::Uniform, bytemuck::bytes_of(&scene))
    }
}

/// Fills whatever is still empty: sky above the horizon, and plain green below.
pub struct Sky(wgpu::RenderPipeline);

impl Sky {
    pub fn new(host: &Host, scene: &Bindings) -> Self {
        let entries = ["screen_vertex", "sky_fragment"];
        // Group 0 is the grass's in every other pipeline. Here the scene fills the gap.
        let groups = [&scene.layout; 2];
        Self(host.pipeline(SCENE_WGSL, &entries, &groups, &Target::pass()))
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass, scene: &Bindings) {
        pass.set_pipeline(&self.0);
        pass.set_bind_group(0, &scene.group, &[]);
        pass.set_bind_group(1, &scene.group, &[]);
        pass.draw(0..3, 0..1);
    }
}
