//! GPU time by pass, which arrives a few frames late.

use std::time::Duration;

use anyhow::Result;
use wgpu::CommandEncoder;
use wgpu_profiler::{GpuProfiler, GpuProfilerSettings, GpuTimerQueryResult, Scope};

use crate::gpu::Gpu;

#[derive(Clone)]
pub struct FrameTimes {
    pub frame: u64,
    /// From the start of the first pass to the end of the last.
    pub total: Duration,
    /// Milliseconds, in the order of recording.
    pub passes: Vec<(String, f64)>,
}

pub struct Timings {
    profiler: GpuProfiler,
    /// Once it has drawn anything, Mesa's software driver puts off taking timestamps until it next
    /// draws or one is read. So each section starts by reading this spare one.
    spare: Option<(wgpu::QuerySet, wgpu::Buffer)>,
}

/// An encoder whose sections are timed.
pub struct Timed<'a> {
    pub encoder: &'a mut CommandEncoder,
    pub timings: &'a Timings,
}

impl Timings {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let settings = GpuProfilerSettings {
            // Nested debug groups crash the same driver.
            enable_debug_groups: false,
            ..Default::default()
        };
        let stamps_encoders = gpu
            .device
            .features()
            .contains(wgpu::Features::TIMESTAMP_QUERY_INSIDE_ENCODERS);
        let spare = (gpu.is_software() && stamps_encoders).then(|| {
            let query = gpu.device.create_query_set(&wgpu::QuerySetDescriptor {
                label: None,
                ty: wgpu::QueryType::Timestamp,
                count: 1,
            });
            (
                query,
                gpu.buffer(
                    "spare timestamp",
                    wgpu::BufferUsages::QUERY_RESOLVE,
                    wgpu::QUERY_SIZE.into(),
                ),
            )
        });
        Ok(Self {
            profiler: GpuProfiler::new(&gpu.device, settings)?,
            spare,
        })
    }

    pub fn begin<'a>(&'a self, frame: u64, encoder: &'a mut CommandEncoder) -> Timed<'a> {
        // The profiler drops frames when the GPU falls behind, so each opens with its own number.
        drop(self.profiler.scope(frame.to_string(), encoder));
        Timed {
            encoder,
            timings: self,
        }
    }

    pub fn section<'a>(
        &'a self,
        label: &str,
        encoder: &'a mut CommandEncoder,
    ) -> Scope<'a, CommandEncoder> {
        let mut section = self.profiler.scope(label, encoder);
        if let Some((query, buffer)) = &self.spare {
            section.write_timestamp(query, 0);
            section.resolve_query_set(query, 0..1, buffer, 0);
        }
        section
    }

    pub fn submit(&mut self, gpu: &Gpu, mut encoder: CommandEncoder) -> Result<()> {
        self.profiler.resolve_queries(&mut encoder);
        gpu.queue.submit([encoder.finish()]);
        Ok(self.profiler.end_frame()?)
    }

    /// The oldest finished frame not yet taken. An adapter without timestamps never gives one.
    pub fn take(&mut self, gpu: &Gpu) -> Option<FrameTimes> {
        let period = gpu.queue.get_timestamp_period();
        let mut sections = self.profiler.process_finished_frame(period)?.into_iter();
        let frame = sections.next()?.label.parse().ok()?;
        // Browsers time only passes, so there a section's time is that of the pass inside it.
        let span = |mut section: GpuTimerQueryResult| {
            let time = section
                .time
                .or_else(|| section.nested_queries.pop()?.time)?;
            Some((section.label, time))
        };
        let spans: Vec<_> = sections.filter_map(span).collect();
        let total =
            Duration::try_from_secs_f64(spans.last()?.1.end - spans.first()?.1.start).ok()?;
        let passes = spans
            .into_iter()
            .map(|(label, time)| (label, (time.end - time.start) * 1e3));
        Some(FrameTimes {
            frame,
            total,
            passes: passes.collect(),
        })
    }
}

impl Timed<'_> {
    pub fn section(&mut self, label: &str) -> Scope<'_, CommandEncoder> {
        self.timings.section(label, self.encoder)
    }

    pub fn render<R>(
        &mut self,
        label: &str,
        descriptor: wgpu::RenderPassDescriptor,
        draw: impl FnOnce(&mut wgpu::RenderPass) -> R,
    ) -> R {
        draw(&mut self.section(label).scoped_render_pass(label, descriptor))
    }
}
