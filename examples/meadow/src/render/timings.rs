//! GPU time by pass, which arrives a few frames late.

use std::time::Duration;

use anyhow::Result;
use wgpu_profiler::{GpuProfiler, GpuProfilerSettings, Scope};

use crate::gpu::Gpu;

/// An encoder whose passes are timed.
pub type Timed<'a> = Scope<'a, wgpu::CommandEncoder>;

#[derive(Clone)]
pub struct FrameTimes {
    pub frame: u64,
    /// From the start of the first pass to the end of the last.
    pub total: Duration,
    /// Milliseconds, in the order of recording.
    pub passes: Vec<(String, f64)>,
}

pub struct Timings(GpuProfiler);

impl Timings {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let settings = GpuProfilerSettings {
            // Nested debug groups crash Mesa's software driver.
            enable_debug_groups: false,
            ..Default::default()
        };
        Ok(Self(GpuProfiler::new(&gpu.device, settings)?))
    }

    pub fn begin<'a>(&'a self, frame: u64, encoder: &'a mut wgpu::CommandEncoder) -> Timed<'a> {
        // The profiler drops frames when the GPU falls behind, so each carries its own number.
        self.0.scope(frame.to_string(), encoder)
    }

    pub fn submit(&mut self, gpu: &Gpu, mut encoder: wgpu::CommandEncoder) -> Result<()> {
        self.0.resolve_queries(&mut encoder);
        gpu.queue.submit([encoder.finish()]);
        Ok(self.0.end_frame()?)
    }

    /// The oldest finished frame not yet taken. An adapter without timestamps never gives one.
    pub fn take(&mut self, gpu: &Gpu) -> Option<FrameTimes> {
        let period = gpu.queue.get_timestamp_period();
        let root = self.0.process_finished_frame(period)?.pop()?;
        let timed = root.nested_queries.into_iter();
        let mut spans: Vec<_> = timed
            .filter_map(|pass| Some((pass.label, pass.time?)))
            .collect();
        spans.sort_by(|a, b| a.1.start.total_cmp(&b.1.start));
        let seconds = spans.last()?.1.end - spans.first()?.1.start;
        let passes = spans
            .into_iter()
            .map(|(label, time)| (label, (time.end - time.start) * 1e3));
        Some(FrameTimes {
            frame: root.label.parse().ok()?,
            total: Duration::try_from_secs_f64(seconds).ok()?,
            passes: passes.collect(),
        })
    }
}
