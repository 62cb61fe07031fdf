use encase::ShaderType;
use glam::{DVec3, DVec4, UVec2, Vec2, Vec3, Vec4};
use wgpu::{BindGroup, BindGroupLayout, BufferBindingType, ShaderStages};

use super::{Uniform, bind_buffers, buffer_layout};
use crate::error::check_position;
use crate::field::{Ambient, Blow};
use crate::waves::Waves;
use crate::{MAX_SOURCES, Wind, WindError};

/// A [`Wind`] for shaders: one uniform buffer, visible to every stage. Calm until prepared.
#[derive(Debug)]
pub struct GpuWind {
    uniform: Uniform<WindField>,
    layout: BindGroupLayout,
    bind_group: BindGroup,
}

impl GpuWind {
    /// Creates the buffer and its bind group.
    pub fn new(device: &wgpu::Device) -> Self {
        let uniform = Uniform::new(device);
        let stages = ShaderStages::COMPUTE | ShaderStages::VERTEX_FRAGMENT;
        let layout = buffer_layout(device, "wind", &[(BufferBindingType::Uniform, stages)]);
        Self {
            bind_group: bind_buffers(device, &layout, &[&uniform.buffer]),
            uniform,
            layout,
        }
    }

    /// Uploads this frame's wind and the last one's, for positions relative to `origin`.
    pub fn prepare(
        &mut self,
        queue: &wgpu::Queue,
        wind: &Wind,
        origin: DVec3,
    ) -> Result<(), WindError> {
        check_position("origin", origin)?;
        let (current, previous) = (&wind.current, &wind.previous);
        let mut sources = [WindBlow::default(); 2 * MAX_SOURCES];
        let blows = current.sources.iter().chain(&previous.sources);
        for (source, blow) in sources.iter_mut().zip(blows) {
            *source = WindBlow::new(blow, origin);
        }
        let [now, before] = [current, previous].map(|field| field.sources.len() as u32);
        let field = WindField {
            current: WindAmbient::new(&current.ambient, origin),
            previous: WindAmbient::new(&previous.ambient, origin),
            source_ends: UVec2::new(now, now + before),
            sources,
        };
        self.uniform.write(queue, &field);
        Ok(())
    }

    /// WGSL that reads [`bind_group`](Self::bind_group) at index `group` and defines:
    ///
    /// ```wgsl
    /// fn wind_velocity(position: vec3f) -> vec3f          // metres a second
    /// fn wind_velocity_previous(position: vec3f) -> vec3f // one frame ago
    /// ```
    ///
    /// Both take metres from this frame's origin. Every other name starts with `wind`, in some case.
    pub fn wgsl(&self, group: u32) -> String {
        wgsl(group)
    }

    /// The layout of [`bind_group`](Self::bind_group).
    pub fn layout(&self) -> &BindGroupLayout {
        &self.layout
    }

    /// What the [`wgsl`](Self::wgsl) reads.
    pub fn bind_group(&self) -> &BindGroup {
        &self.bind_group
    }
}

pub(super) fn wgsl(group: u32) -> String {
    include_str!("../../shaders/wind.wgsl").replace("WIND_GROUP", &group.to_string())
}

#[derive(Debug, ShaderType)]
pub(super) struct WindField {
    current: WindAmbient,
    previous: WindAmbient,
    source_ends: UVec2,
    sources: [WindBlow; 2 * MAX_SOURCES],
}

#[derive(Debug, ShaderType)]
struct WindAmbient {
    swells: WindWaves,
    fronts: WindWaves,
    eddies: WindWaves,
    mean: Vec2,
    gustiness: f32,
    turbulence: f32,
    lift: f32,
}

impl WindAmbient {
    fn new(ambient: &Ambient, origin: DVec3) -> Self {
        let rebase = |waves: &Waves| WindWaves {
            along_x: DVec4::from(waves.along_x).as_vec4(),
            along_z: DVec4::from(waves.along_z).as_vec4(),
            phase: waves.phases_at(origin),
            amplitude: waves.amplitude,
        };
        Self {
            swells: rebase(&ambient.swells),
            fronts: rebase(&ambient.fronts),
            eddies: rebase(&ambient.eddies),
            mean: ambient.mean,
            gustiness: ambient.gustiness,
            turbulence: ambient.turbulence,
            lift: ambient.lift,
        }
    }
}

#[derive(Debug, ShaderType)]
struct WindWaves {
    along_x: Vec4,
    along_z: Vec4,
    phase: Vec4,
    amplitude: Vec4,
}

#[derive(Clone, Copy, Debug, Default, ShaderType)]
struct WindBlow {
    centre: Vec3,
    inverse_radius: f32,
    flow: Vec3,
    outward: f32,
    swirl: f32,
}

impl WindBlow {
    fn new(blow: &Blow, origin: DVec3) -> Self {
        Self {
            centre: (blow.centre - origin).as_vec3(),
            inverse_radius: blow.inverse_radius,
            flow: blow.flow,
            outward: blow.outward,
            swirl: blow.swirl,
        }
    }
}
