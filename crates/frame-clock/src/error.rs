use std::fmt::Debug;
use std::ops::RangeInclusive;

/// A setting outside its allowed range. Whatever was being changed stays as it was.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{field}` is {value}, but must be within {allowed}")]
pub struct SettingError {
    /// The setting's name.
    pub field: &'static str,
    /// The value that was refused.
    pub value: String,
    /// The allowed range.
    pub allowed: String,
}

pub(crate) fn check<T: PartialOrd + Debug>(
    field: &'static str,
    value: T,
    allowed: RangeInclusive<T>,
) -> Result<(), SettingError> {
    if allowed.contains(&value) {
        return Ok(());
    }
    Err(SettingError {
        field,
        value: format!("{value:?}"),
        allowed: format!("{allowed:?}"),
    })
}
