use encase::ShaderType;
use glam::{Mat4, Vec3};

use super::{EffectPipelines, Uniform, bind_buffers};
use crate::WindError;
use crate::error::{check, check_each};

/// Where the effects are seen from, and how they are lit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// From metres relative to the render origin to view space, without scaling.
    pub view: Mat4,
    /// From view space to clip space: perspective or orthographic, standard or reversed depth.
    pub projection: Mat4,
    /// The height of the viewport in pixels.
    pub viewport_height: u32,
    /// What a white thing in the open would write to the target: linear, and dim at night.
    pub light: Vec3,
    /// Towards the sun, against which pollen glows. Any length; zero for no glow.
    pub to_sun: Vec3,
}

#[derive(Debug, ShaderType)]
pub(super) struct EffectsCamera {
    view: Mat4,
    projection: Mat4,
    light: Vec3,
    pixel: f32,
    to_sun: Vec3,
}

/// One view's state. Each eye or split screen in a submission needs its own.
#[derive(Debug)]
pub struct EffectView {
    camera: Uniform<EffectsCamera>,
    pub(super) bind_group: wgpu::BindGroup,
}

impl EffectView {
    /// A view that shows nothing until it is prepared.
    pub fn new(device: &wgpu::Device, pipelines: &EffectPipelines) -> Self {
        let camera = Uniform::new(device);
        let bind_group = bind_buffers(device, &pipelines.view_layout, &[&camera.buffer]);
        Self { camera, bind_group }
    }

    /// Uploads this frame's camera.
    pub fn prepare(&mut self, queue: &wgpu::Queue, camera: &Camera) -> Result<(), WindError> {
        let Camera {
            view,
            projection,
            viewport_height,
            light,
            to_sun,
        } = *camera;
        let zoom = projection.y_axis.y.abs();
        check_each("view", view.to_cols_array(), -1e12..=1e12)?;
        check_each("projection", projection.to_cols_array(), -1e12..=1e12)?;
        check("projection.y_axis.y", zoom, 1e-9..=1e12)?;
        check("viewport_height", viewport_height, 1..=u32::MAX)?;
        check_each("light", light.to_array(), 0.0..=1e9)?;
        let camera = EffectsCamera {
            view,
            projection,
            light,
            pixel: 2.0 / (zoom * viewport_height as f32),
            to_sun: view.transform_vector3(to_sun).normalize_or_zero(),
        };
        self.camera.write(queue, &camera);
        Ok(())
    }
}
