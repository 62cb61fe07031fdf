use encase::ShaderType;
use glam::{DVec3, IVec2, Mat4, Vec2, Vec3, Vec4};
use wgpu::BufferUsages;

use super::depth_pyramid::{DepthPyramid, PyramidUniform};
use super::pipelines::{CullPipelines, occlusion_wgsl};
use super::{Depth, GpuError, GpuHeightfield, PyramidSettings, bindings};
use crate::cull::fences::{Fences, SECTORS, last_fence_within};
use crate::cull::holes::{HoleDepths, hole_depths};
use crate::cull::view::Frame;
use crate::cull::{Tier, View};
use crate::grid::GridRect;
use crate::heightfield::Heightfield;

const MAX_FENCES: u32 = last_fence_within(Heightfield::MAX_SIDE) + 1;

/// What may hide things this frame. With neither, only distance and the frustum cull.
#[derive(Clone, Copy, Default)]
pub struct Occluders<'a> {
    /// The terrain, and its copy on the GPU, already prepared. Used from [`Tier::Horizon`] up.
    pub terrain: Option<(&'a Heightfield, &'a GpuHeightfield)>,
    /// Depth already recorded for this frame's camera. Used at [`Tier::Depth`].
    pub depth: Option<Depth<'a>>,
}

#[derive(Default, ShaderType)]
pub(super) struct FencesUniform {
    eye_vertex: IVec2,
    eye_in_cell: Vec2,
    gaps: Vec4,
    cells_per_metre: Vec2,
    cell_diagonal: f32,
    eye_height: f32,
    error_per_metre: f32,
    count: u32,
    first_group: u32,
    group_count: u32,
}

impl FencesUniform {
    fn new(fences: &Fences, window: GridRect) -> Self {
        Self {
            eye_vertex: (fences.eye_vertex - window.min).as_ivec2(),
            eye_in_cell: fences.eye_in_cell,
            gaps: fences.gaps().into(),
            cells_per_metre: fences.cells_per_metre,
            cell_diagonal: fences.cell_diagonal,
            eye_height: fences.eye_height,
            error_per_metre: fences.error_per_metre,
            count: fences.count,
            first_group: fences.first_sector / 4,
            group_count: fences.sector_count / 4,
        }
    }
}

#[derive(ShaderType)]
pub(super) struct ViewUniform {
    eye_to_clip: Mat4,
    planes: [Vec4; 6],
    eye: Vec3,
    inverse_range: f32,
    fences: FencesUniform,
    pyramid: PyramidUniform,
}

/// One view's tests on the GPU, for [`GpuVisibility`](super::GpuVisibility) and for the host's own
/// compute shaders. Until it is prepared it culls nothing. Each view of a submission needs its own.
///
/// Its WGSL offers `occlusion_hides_box(low, high)`, which is the horizon and the depth pyramid, and
/// `occlusion_culls_box(low, high)` and `occlusion_culls_sphere(centre, radius)`, which add distance
/// and the frustum. The text, layout and bind group are the same at every tier.
pub struct GpuCuller {
    pipelines: CullPipelines,
    uniform: wgpu::Buffer,
    hole_depths: wgpu::Buffer,
    horizon_group: wgpu::BindGroup,
    pyramid: DepthPyramid,
    bind_group: wgpu::BindGroup,
    has_horizon: bool,
    /// The render origin of the last `prepare`.
    pub(super) origin: DVec3,
}

impl GpuCuller {
    /// Allocates all that it will need: 3 MB for the horizon and, by default, 11 MB for the pyramid.
    pub fn new(pipelines: &CullPipelines, settings: PyramidSettings) -> Result<Self, GpuError> {
        let device = &pipelines.device;
        let uniform = bindings::uniform_buffer::<ViewUniform>(device, "culling view");
        let pyramid = DepthPyramid::new(pipelines, &uniform, settings)?;
        let usage = BufferUsages::STORAGE | BufferUsages::COPY_DST;
        let hole_depths =
            bindings::buffer(device, "hole depths", size_of::<HoleDepths>() as u64, usage);
        let slopes = u64::from(MAX_FENCES * SECTORS);
        let horizon = bindings::buffer(device, "horizon", slopes * 4, BufferUsages::STORAGE);
        let group = |label, layout, buffers: [&wgpu::Buffer; 3]| {
            bindings::group(
                device,
                label,
                layout,
                buffers.map(wgpu::Buffer::as_entire_binding),
            )
        };
        let (build, answer) = (&pipelines.build_horizon.layout, &pipelines.occlusion_layout);
        Ok(Self {
            horizon_group: group("horizon", build, [&uniform, &hole_depths, &horizon]),
            bind_group: group("occlusion", answer, [&uniform, &horizon, &pyramid.buffer]),
            pipelines: pipelines.clone(),
            uniform,
            hole_depths,
            pyramid,
            has_horizon: false,
            origin: DVec3::ZERO,
        })
    }

    /// Once a frame, before anything that asks it: takes the camera, and records the builds of the
    /// horizon and the depth pyramid that `view.tier` and `occluders` call for.
    pub fn prepare(
        &mut self,
        queue: &wgpu::Queue,
        encoder: &mut wgpu::CommandEncoder,
        origin: DVec3,
        view: &View,
        occluders: Occluders,
    ) -> Result<(), GpuError> {
        let frame = Frame::new(origin, view)?;
        let terrain = occluders.terrain.filter(|_| view.tier >= Tier::Horizon);
        if terrain.is_some_and(|(field, ground)| !ground.holds(field)) {
            return Err(GpuError::StaleGround);
        }
        let depth = occluders.depth.filter(|_| view.tier >= Tier::Depth);
        let pyramid = depth
            .map(|depth| self.pyramid.plan(depth, view))
            .transpose()?;
        let fences = terrain.and_then(|(field, ground)| {
            let fences = Fences::new(&frame, field, ground.window())?;
            let holes = hole_depths(field, &fences);
            queue.write_buffer(&self.hole_depths, 0, bytemuck::cast_slice(&holes));
            Some(FencesUniform::new(&fences, ground.window()))
        });
        let terrain = terrain.filter(|_| fences.is_some());
        let uniform = ViewUniform {
            eye_to_clip: frame.eye_to_clip.as_mat4(),
            planes: frame.planes(),
            eye: frame.eye.as_vec3(),
            inverse_range: view.range.max(1e-9).recip(),
            fences: fences.unwrap_or_default(),
            pyramid: pyramid.unwrap_or_default(),
        };
        bindings::write_uniform(queue, &self.uniform, &uniform);
        (self.origin, self.has_horizon) = (origin, terrain.is_some());

        if terrain.is_some() || depth.is_some() {
            let mut pass = super::compute_pass(encoder, "occluders");
            if let Some((_, ground)) = terrain {
                let groups = [&self.horizon_group, ground.bind_group()];
                let workgroups = [uniform.fences.group_count, 1];
                self.pipelines
                    .build_horizon
                    .dispatch(&mut pass, &groups, workgroups);
            }
            if let Some(Depth { texture, .. }) = depth {
                self.pyramid
                    .build(&mut pass, &self.pipelines, texture, &uniform.pyramid);
            }
        }
        Ok(())
    }

    /// Whether the last [`prepare`](Self::prepare) built a horizon; see
    /// [`Culler::has_horizon`](crate::Culler::has_horizon).
    pub fn has_horizon(&self) -> bool {
        self.has_horizon
    }

    /// The occlusion functions and their bindings, for bind group `group`.
    pub fn wgsl(&self, group: u32) -> String {
        occlusion_wgsl(group)
    }

    /// The layout of that group: a uniform and two storage buffers, visible to compute shaders.
    pub fn layout(&self) -> &wgpu::BindGroupLayout {
        &self.pipelines.occlusion_layout
    }

    /// The group itself.
    pub fn bind_group(&self) -> &wgpu::BindGroup {
        &self.bind_group
    }
}
