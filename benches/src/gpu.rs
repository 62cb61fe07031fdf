use std::time::Duration;

use test_support::Gpu;
use wgpu::{BufferUsages, CommandEncoder, Features};

use crate::{Case, Row};

/// Enough recordings to hide the cost of the timestamps, and few enough to record quickly.
const BATCH: u64 = 32;

/// Whether the adapter runs on the CPU, as lavapipe does.
pub fn software_adapter() -> bool {
    Gpu::adapter().get_info().device_type == wgpu::DeviceType::Cpu
}

/// The adapter, its back end and its driver, for [`Row::adapter`].
pub fn adapter_name() -> String {
    let info = Gpu::adapter().get_info();
    format!(
        "{}, {:?}, {} {}",
        info.name, info.backend, info.driver, info.driver_info
    )
}

/// Times whatever is recorded between two timestamps: compute passes, render passes and copies.
pub struct GpuTimer<'a> {
    gpu: &'a Gpu,
    queries: wgpu::QuerySet,
    ticks: wgpu::Buffer,
}

impl<'a> GpuTimer<'a> {
    /// A timer for a device that has `TIMESTAMP_QUERY_INSIDE_ENCODERS`.
    pub fn new(gpu: &'a Gpu) -> Self {
        let needed = Features::TIMESTAMP_QUERY | Features::TIMESTAMP_QUERY_INSIDE_ENCODERS;
        assert!(
            gpu.device.features().contains(needed),
            "GPU benchmarks need an adapter with {needed}"
        );
        let queries = gpu.device.create_query_set(&wgpu::QuerySetDescriptor {
            label: Some("timer"),
            ty: wgpu::QueryType::Timestamp,
            count: 2,
        });
        let ticks = gpu.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("timer"),
            size: 2 * u64::from(wgpu::QUERY_SIZE),
            usage: BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC,
            mapped_at_creation: false,
        });
        Self {
            gpu,
            queries,
            ticks,
        }
    }

    /// Submits what `record` records, waits for it, and returns the time that the GPU took.
    pub fn time(&self, record: impl FnOnce(&mut CommandEncoder)) -> Duration {
        self.gpu.run(|encoder| {
            encoder.write_timestamp(&self.queries, 0);
            if software_adapter() {
                // After any render pass lavapipe defers a timestamp until it next rasterises, which
                // would leave compute work out of the time. Resolving makes it take the stamp now.
                encoder.resolve_query_set(&self.queries, 0..1, &self.ticks, 0);
            }
            record(encoder);
            encoder.write_timestamp(&self.queries, 1);
            encoder.resolve_query_set(&self.queries, 0..2, &self.ticks, 0);
        });
        let ticks = self.gpu.read::<u64>(&self.ticks);
        let period = f64::from(self.gpu.queue.get_timestamp_period());
        Duration::from_secs_f64(ticks[1].saturating_sub(ticks[0]) as f64 * period * 1e-9)
    }
}

impl Case<'_, '_> {
    /// Times `record` on [`Gpu::full`], up to 32 recordings to a submission.
    pub fn gpu(&mut self, variant: &str, record: impl FnMut(&mut CommandEncoder)) -> &mut Row {
        self.gpu_batches(variant, Gpu::full(), BATCH, record)
    }

    /// Times `record` on [`Gpu::full`], waiting for each recording before the next is made.
    pub fn gpu_frames(
        &mut self,
        variant: &str,
        record: impl FnMut(&mut CommandEncoder),
    ) -> &mut Row {
        self.gpu_batches(variant, Gpu::full(), 1, record)
    }

    /// Times `record` on a device of the suite's own, up to `batch` recordings to a submission.
    pub fn gpu_batches(
        &mut self,
        variant: &str,
        gpu: &Gpu,
        batch: u64,
        mut record: impl FnMut(&mut CommandEncoder),
    ) -> &mut Row {
        let timer = GpuTimer::new(gpu);
        let row = self.custom(variant, |iterations| {
            let submissions = iterations.div_ceil(batch);
            let time_submission = |index| {
                let recordings = (iterations + index) / submissions;
                timer.time(|encoder| (0..recordings).for_each(|_| record(encoder)))
            };
            (0..submissions).map(time_submission).sum()
        });
        row.adapter = Some(adapter_name());
        row
    }
}
