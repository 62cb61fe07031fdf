use std::ops::RangeInclusive;

/// Why a scan or a compaction was refused. `field` names a field of its descriptor.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message describes its fields")]
pub enum Error {
    #[error("`{field}` is {value}, but must be from {} to {}", allowed.start(), allowed.end())]
    OutOfRange {
        field: &'static str,
        value: u64,
        allowed: RangeInclusive<u64>,
    },
    #[error("`{field}` is {value}, but must be a multiple of {multiple}")]
    NotAMultiple {
        field: &'static str,
        value: u64,
        multiple: u64,
    },
    #[error("the buffer of `{field}` lacks the usage {usage:?}")]
    MissingUsage {
        field: &'static str,
        usage: wgpu::BufferUsages,
    },
    #[error("`{field}` starts at byte {offset}, but must start at a multiple of {alignment}")]
    Misaligned {
        field: &'static str,
        offset: u64,
        alignment: u64,
    },
    #[error("`{field}` holds {size} bytes, but needs {needed}")]
    TooSmall {
        field: &'static str,
        size: u64,
        needed: u64,
    },
    #[error("`{written}` is written to, so it cannot share a buffer with `{other}`")]
    SharedBuffer {
        written: &'static str,
        other: &'static str,
    },
    #[error("`{field}` needs the device limit `{limit}` raised from {allowed} to {needed}")]
    DeviceLimit {
        field: &'static str,
        limit: &'static str,
        allowed: u64,
        needed: u64,
    },
    #[error("packed bits fill one bin, but {bins} were given; use flags or a predicate")]
    BitsIntoSeveralBins { bins: usize },
    /// Usually a mistake in a predicate. On the web this goes to the device's error handler instead.
    #[error("wgpu refused a kernel: {message}")]
    Kernel { message: String },
}

pub(crate) fn check_range(
    field: &'static str,
    value: impl Into<u64>,
    allowed: RangeInclusive<u32>,
) -> Result<(), Error> {
    let value = value.into();
    let allowed = u64::from(*allowed.start())..=u64::from(*allowed.end());
    if allowed.contains(&value) {
        return Ok(());
    }
    Err(Error::OutOfRange {
        field,
        value,
        allowed,
    })
}
