//! Joins the host's WGSL to ours, and reports its mistakes by its own lines.

use std::error::Error;

use naga::valid::{Capabilities, ValidationFlags, Validator};

use crate::PipelineError;

/// One of the host's texts, with the name that errors call it by.
pub(crate) type Part<'a> = (&'static str, &'a str);

pub(crate) struct Source<'a> {
    parts: &'a [Part<'a>],
    text: String,
}

fn located(part: &'static str, at: naga::SourceLocation, message: String) -> PipelineError {
    PipelineError::Wgsl {
        part,
        line: at.line_number,
        column: at.line_position,
        message,
    }
}

impl<'a> Source<'a> {
    /// The host's parts come first, so that the first may hold directives.
    pub fn new(parts: &'a [Part<'a>], ours: &str) -> Self {
        let texts: Vec<&str> = parts.iter().map(|part| part.1).chain([ours]).collect();
        Self {
            parts,
            text: texts.join("\n"),
        }
    }

    /// wgpu's own report is late on the web and counts lines in the joined text, so naga is asked first.
    pub fn check(&self) -> Result<(), PipelineError> {
        let module = naga::front::wgsl::parse_str(&self.text).map_err(|error| {
            let spans = error.labels().map(|label| label.0);
            self.unfinished_part()
                .unwrap_or_else(|| self.blame(spans, error.message().to_owned()))
        })?;
        let mut validator = Validator::new(ValidationFlags::all(), Capabilities::all());
        validator.validate(&module).map(drop).map_err(|error| {
            let first: &dyn Error = error.as_inner();
            let causes = std::iter::successors(Some(first), |&cause| cause.source());
            let message = causes.map(ToString::to_string).collect::<Vec<_>>();
            // The spans run from the whole function to the very expression.
            let spans: Vec<_> = error.spans().map(|span| span.0).collect();
            self.blame(spans.into_iter().rev(), message.join(": "))
        })
    }

    /// A text that stops short makes ours, which follows, look wrong. Alone, it shows its own end.
    fn unfinished_part(&self) -> Option<PipelineError> {
        self.parts.iter().find_map(|&(part, text)| {
            let error = naga::front::wgsl::parse_str(text).err()?;
            let at = error
                .location(text)
                .filter(|at| at.offset as usize >= text.trim_end().len())?;
            Some(located(part, at, error.message().to_owned()))
        })
    }

    fn blame(&self, spans: impl Iterator<Item = naga::Span>, message: String) -> PipelineError {
        for mut offset in spans.filter_map(|span| Some(span.to_range()?.start)) {
            for &(part, text) in self.parts {
                if offset <= text.len() {
                    let at = naga::Span::new(offset as u32, offset as u32).location(text);
                    return located(part, at, message);
                }
                offset -= text.len() + 1;
            }
        }
        PipelineError::Contract(message)
    }

    pub fn module(
        self,
        device: &wgpu::Device,
        label: &str,
    ) -> Result<wgpu::ShaderModule, PipelineError> {
        if !self.parts.is_empty() {
            self.check()?;
        }
        Ok(device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: Some(label),
            source: wgpu::ShaderSource::Wgsl(self.text.into()),
        }))
    }
}

pub(crate) fn pipeline_layout(
    device: &wgpu::Device,
    groups: &[&wgpu::BindGroupLayout],
) -> wgpu::PipelineLayout {
    device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        bind_group_layouts: &groups.iter().copied().map(Some).collect::<Vec<_>>(),
        ..Default::default()
    })
}

/// Turns what wgpu would panic over into an error. A browser answers only later, so there it is
/// left to the device's error handler.
pub(crate) fn catching<T>(
    device: &wgpu::Device,
    create: impl FnOnce() -> Result<T, PipelineError>,
) -> Result<T, PipelineError> {
    use std::task::{Context, Poll, Waker};

    if cfg!(target_family = "wasm") {
        return create();
    }
    let scope = device.push_error_scope(wgpu::ErrorFilter::Validation);
    let created = create();
    let verdict = std::pin::pin!(scope.pop()).poll(&mut Context::from_waker(Waker::noop()));
    match (created, verdict) {
        (Ok(_), Poll::Ready(Some(error))) => Err(PipelineError::Refused(error.to_string())),
        (created, _) => created,
    }
}

/// Runs each job on a thread of its own, since a driver with a cold cache takes about 0.1 s a pipeline.
#[cfg(not(target_family = "wasm"))]
pub(crate) fn side_by_side<J: Send, T: Send>(jobs: Vec<J>, run: impl Fn(J) -> T + Sync) -> Vec<T> {
    std::thread::scope(|scope| {
        let threads = Vec::from_iter(jobs.into_iter().map(|job| scope.spawn(|| run(job))));
        let results = threads.into_iter().map(|thread| thread.join());
        results
            .map(|result| result.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            .collect()
    })
}

#[cfg(not(target_family = "wasm"))]
pub(crate) fn both<T>(first: impl FnOnce() -> T, second: impl FnOnce() + Send) -> T {
    std::thread::scope(|scope| {
        scope.spawn(second);
        first()
    })
}

#[cfg(target_family = "wasm")]
pub(crate) fn both<T>(first: impl FnOnce() -> T, second: impl FnOnce()) -> T {
    let first = first();
    second();
    first
}

/// A browser compiles in the background by itself.
#[cfg(target_family = "wasm")]
pub(crate) fn side_by_side<J, T>(jobs: Vec<J>, run: impl Fn(J) -> T) -> Vec<T> {
    jobs.into_iter().map(run).collect()
}
