use encase::ShaderType;
use glam::{DVec3, Vec3};
use wgpu::BufferUsages;

use super::pipelines::{CullPipelines, Stage};
use super::{GpuCuller, GpuError, bindings};
use crate::cull::Instance;
use crate::cull::visibility::FIRST_FRAME;

const INSTANCES_PER_WORKGROUP: u32 = 256;

#[derive(ShaderType)]
pub(super) struct BatchUniform {
    anchor: Vec3,
    count: u32,
    frame: u32,
}

/// One visibility bit for each [`Instance`] in a host's buffer, and what its holds remember.
/// It culls once in a submission; a shadow view, say, needs one of its own.
pub struct GpuVisibility {
    stage: Stage,
    capacity: u32,
    frame: u32,
    uniform: wgpu::Buffer,
    bits: wgpu::Buffer,
    bind_group: wgpu::BindGroup,
}

impl GpuVisibility {
    /// For `instances`, a `STORAGE` buffer of [`Instance`]s that the host may rewrite at any time.
    pub fn new(pipelines: &CullPipelines, instances: &wgpu::Buffer) -> Result<Self, GpuError> {
        let device = &pipelines.device;
        let resource = "the instance buffer";
        if !instances.usage().contains(BufferUsages::STORAGE) {
            return Err(GpuError::Usage {
                resource,
                usage: "STORAGE",
            });
        }
        let (bytes, stride) = (instances.size(), size_of::<Instance>() as u64);
        if bytes == 0 || !bytes.is_multiple_of(stride) {
            return Err(GpuError::InstanceBytes(bytes));
        }
        super::check_binding(device, resource, bytes)?;
        let capacity = bytes / stride;
        let workgroups = capacity.div_ceil(INSTANCES_PER_WORKGROUP.into());
        let most = device.limits().max_compute_workgroups_per_dimension.into();
        super::check_limit(
            resource,
            "max_compute_workgroups_per_dimension",
            workgroups,
            most,
        )?;

        let uniform = bindings::uniform_buffer::<BatchUniform>(device, "instance batch");
        let usage = BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST;
        let bits = bindings::buffer(device, "visibility", capacity.div_ceil(32) * 4, usage);
        let last_seen = bindings::buffer(device, "last seen", capacity * 4, BufferUsages::STORAGE);
        let stage = pipelines.cull_instances.clone();
        let resources =
            [&uniform, instances, &bits, &last_seen].map(wgpu::Buffer::as_entire_binding);
        Ok(Self {
            bind_group: bindings::group(device, "instances", &stage.layout, resources),
            stage,
            capacity: capacity as u32,
            frame: FIRST_FRAME,
            uniform,
            bits,
        })
    }

    /// Records the tests of the first `count` instances, which are in metres from the world position
    /// `anchor`, after the `views` have been prepared. With several views, as for two eyes, an
    /// instance is culled only if all of them cull it.
    pub fn cull(
        &mut self,
        queue: &wgpu::Queue,
        encoder: &mut wgpu::CommandEncoder,
        views: &[&GpuCuller],
        count: u32,
        anchor: DVec3,
    ) -> Result<(), GpuError> {
        if count > self.capacity {
            let capacity = self.capacity;
            return Err(GpuError::InstanceCount { count, capacity });
        }
        let origin = views.first().map_or(anchor, |view| view.origin);
        if views.iter().any(|view| view.origin != origin) {
            return Err(GpuError::MixedOrigins);
        }
        let batch = BatchUniform {
            anchor: (anchor - origin).as_vec3(),
            count,
            frame: self.frame,
        };
        bindings::write_uniform(queue, &self.uniform, &batch);
        self.frame = self.frame.wrapping_add(1);

        encoder.clear_buffer(&self.bits, 0, None);
        let mut pass = super::compute_pass(encoder, "cull instances");
        for view in views {
            let workgroups = [count.div_ceil(INSTANCES_PER_WORKGROUP), 1];
            self.stage.dispatch(
                &mut pass,
                &[&self.bind_group, view.bind_group()],
                workgroups,
            );
        }
        Ok(())
    }

    /// Instance `i` is bit `i % 32` of `u32` word `i / 32`; bits from `count` on are zero. The buffer
    /// is `STORAGE` and `COPY_SRC`, and is never replaced.
    pub fn bits(&self) -> &wgpu::Buffer {
        &self.bits
    }
}
