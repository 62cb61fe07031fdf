//! The crate's behaviour, checked against slow and plain oracles.

#[cfg(feature = "gpu")]
mod gpu_ground;
#[cfg(feature = "import")]
mod import;
mod landscapes;
#[cfg(feature = "gpu")]
mod probe;
mod surface;
