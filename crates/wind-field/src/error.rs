use std::fmt::Debug;
use std::ops::RangeInclusive;

use glam::DVec3;

use crate::MAX_SOURCES;

/// Out to here, an `f64` still places a wave to a millimetre.
pub(crate) const WORLD_EXTENT: f64 = 1e12;

/// Why a call was refused. The wind and its effects stay as they were.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum WindError {
    /// A setting or argument is NaN or outside its range.
    #[error("`{field}` is {value}, but must be within {allowed}")]
    OutOfRange {
        /// Its name.
        field: &'static str,
        /// The value that was refused.
        value: String,
        /// The allowed range.
        allowed: String,
    },
    /// A guiding gust was called to where the player already is.
    #[error("the player is already at the target, so the gust has no direction")]
    AtTarget,
    /// [`MAX_SOURCES`] are already blowing.
    #[error("there are already {MAX_SOURCES} local sources")]
    TooManySources,
    /// The source has been removed or has blown itself out.
    #[error("the source has ended")]
    SourceEnded,
    /// A batch's two slices differ in length.
    #[error("{positions} positions were given with room for {velocities} velocities")]
    LengthMismatch {
        /// The number of positions.
        positions: usize,
        /// The number of velocities.
        velocities: usize,
    },
    /// A mistake in the ground's WGSL, or a pass that the effects cannot blend into. On the web
    /// this goes to the device's error handler instead.
    #[cfg(feature = "gpu")]
    #[error("wgpu refused the effects: {0}")]
    Pipeline(String),
    /// Only one of the effects' pipelines and their frame has a ground.
    #[cfg(feature = "gpu")]
    #[error("give the ground to both `EffectPipelines::new` and `EffectFrame`, or to neither")]
    GroundMismatch,
}

pub(crate) fn check<T: PartialOrd + Debug>(
    field: &'static str,
    value: T,
    allowed: RangeInclusive<T>,
) -> Result<(), WindError> {
    match allowed.contains(&value) {
        true => Ok(()),
        false => Err(WindError::OutOfRange {
            field,
            value: format!("{value:?}"),
            allowed: format!("{allowed:?}"),
        }),
    }
}

pub(crate) fn check_each<T: PartialOrd + Debug + Clone>(
    field: &'static str,
    values: impl IntoIterator<Item = T>,
    allowed: RangeInclusive<T>,
) -> Result<(), WindError> {
    let mut values = values.into_iter();
    values.try_for_each(|value| check(field, value, allowed.clone()))
}

pub(crate) fn check_position(field: &'static str, position: DVec3) -> Result<(), WindError> {
    check_each(field, position.to_array(), -WORLD_EXTENT..=WORLD_EXTENT)
}
