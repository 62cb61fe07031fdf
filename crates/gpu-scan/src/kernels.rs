//! What every scan and compaction on a device shares.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};
use std::task::{Context, Poll, Waker};

use wgpu::BufferUsages;

use crate::Error;
use crate::binding::{Binding, check_size_limit};

/// Bytes between the entries of the byte table: the coarsest offset alignment that a device may ask for.
pub(crate) const BYTE_TABLE_STRIDE: u32 = 256;

/// The pipelines that scans and compactions share. Each is compiled when something first needs it.
///
/// Make one for a device. Clones are cheap and share their pipelines.
#[derive(Clone, Debug)]
pub struct Kernels {
    pub(crate) device: wgpu::Device,
    pub(crate) limits: wgpu::Limits,
    pub(crate) subgroups: bool,
    /// Whether the adapter runs on the CPU.
    pub(crate) software: bool,
    pub(crate) stall_odd_tiles: bool,
    /// The numbers 0 to 255. Dynamic offsets into it carry a length to the GPU with no buffer write,
    /// which would land before the whole submission; immediates do not exist on the web.
    pub(crate) byte_table: wgpu::Buffer,
    pipelines: Arc<Mutex<HashMap<Recipe, Pipeline>>>,
}

/// Everything that decides a pipeline.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Recipe {
    pub source: String,
    pub entry_point: &'static str,
    pub constants: Vec<(&'static str, u32)>,
    pub entries: Vec<wgpu::BindGroupLayoutEntry>,
    pub further_groups: Vec<wgpu::BindGroupLayout>,
}

#[derive(Clone, Debug)]
pub(crate) struct Pipeline {
    pub pipeline: wgpu::ComputePipeline,
    pub layout: wgpu::BindGroupLayout,
}

impl Kernels {
    /// Compiles nothing yet. Subgroups are used if the device has [`wgpu::Features::SUBGROUP`].
    pub fn new(device: &wgpu::Device) -> Self {
        let mut table = [[0; BYTE_TABLE_STRIDE as usize]; 256];
        for (entry, byte) in table.iter_mut().zip(0..=u8::MAX) {
            entry[0] = byte;
        }
        Self {
            device: device.clone(),
            limits: device.limits(),
            subgroups: device.features().contains(wgpu::Features::SUBGROUP),
            software: device.adapter_info().device_type == wgpu::DeviceType::Cpu,
            stall_odd_tiles: false,
            byte_table: constant(device, table.as_flattened(), BufferUsages::UNIFORM),
            pipelines: Arc::default(),
        }
    }

    /// The same kernels, never using subgroups.
    #[must_use]
    pub fn without_subgroups(self) -> Self {
        Self {
            subgroups: false,
            ..self
        }
    }

    /// For tests: a software adapter takes the paths that a GPU would.
    #[doc(hidden)]
    #[must_use]
    pub fn tuned_for_hardware(self) -> Self {
        Self {
            software: false,
            ..self
        }
    }

    /// For tests: in a single pass, every second tile withholds its total.
    #[doc(hidden)]
    #[must_use]
    pub fn with_stalled_tiles(self) -> Self {
        Self {
            stall_odd_tiles: true,
            ..self
        }
    }

    /// Zeroed storage whose size follows from a descriptor's `capacity`.
    pub(crate) fn scratch(&self, size: u64) -> Result<Binding, Error> {
        check_size_limit(&self.limits, "capacity", size)?;
        let buffer = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("gpu-scan scratch"),
            size,
            usage: BufferUsages::STORAGE,
            mapped_at_creation: false,
        });
        Ok(Binding::whole(buffer))
    }

    pub(crate) fn pipeline(&self, recipe: Recipe) -> Result<Pipeline, Error> {
        let pipelines = || (self.pipelines.lock()).unwrap_or_else(PoisonError::into_inner);
        if let Some(pipeline) = pipelines().get(&recipe) {
            return Ok(pipeline.clone());
        }
        let pipeline = self.catch(|| self.compile(&recipe))?;
        Ok(pipelines().entry(recipe).or_insert(pipeline).clone())
    }

    #[cfg(test)]
    pub(crate) fn recipes(&self) -> Vec<Recipe> {
        self.pipelines.lock().unwrap().keys().cloned().collect()
    }

    /// Turns wgpu's validation errors into ours. A browser only answers later, so it is left to report them.
    pub(crate) fn catch<T>(&self, create: impl FnOnce() -> T) -> Result<T, Error> {
        if cfg!(target_family = "wasm") {
            return Ok(create());
        }
        let scope = self.device.push_error_scope(wgpu::ErrorFilter::Validation);
        let created = create();
        match std::pin::pin!(scope.pop()).poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(Some(error)) => Err(Error::Kernel {
                message: error.to_string(),
            }),
            _ => Ok(created),
        }
    }

    fn compile(&self, recipe: &Recipe) -> Pipeline {
        let device = &self.device;
        let label = Some(recipe.entry_point);
        let module = device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label,
            source: wgpu::ShaderSource::Wgsl(recipe.source.as_str().into()),
        });
        let layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
            label,
            entries: &recipe.entries,
        });
        let groups = [&layout].into_iter().chain(&recipe.further_groups);
        let pipeline_layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label,
            bind_group_layouts: &groups.map(Some).collect::<Vec<_>>(),
            immediate_size: 0,
        });
        let constants = recipe.constants.iter();
        let constants: Vec<_> = constants
            .map(|&(name, value)| (name, value.into()))
            .collect();
        let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label,
            layout: Some(&pipeline_layout),
            module: &module,
            entry_point: label,
            compilation_options: wgpu::PipelineCompilationOptions {
                constants: &constants,
                // No kernel relies on it. It stays on under Metal, where turning it off is untested.
                zero_initialize_workgroup_memory: cfg!(target_vendor = "apple"),
            },
            cache: None,
        });
        Pipeline { pipeline, layout }
    }
}

pub(crate) fn constant(
    device: &wgpu::Device,
    contents: &[u8],
    usage: BufferUsages,
) -> wgpu::Buffer {
    let buffer = device.create_buffer(&wgpu::BufferDescriptor {
        label: Some("gpu-scan constants"),
        size: contents.len() as u64,
        usage,
        mapped_at_creation: true,
    });
    // Mapping fails once the device is lost, where wgpu's `create_buffer_init` would panic.
    if let Ok(mut bytes) = buffer.get_mapped_range_mut(..) {
        bytes.copy_from_slice(contents);
        drop(bytes);
        buffer.unmap();
    }
    buffer
}
