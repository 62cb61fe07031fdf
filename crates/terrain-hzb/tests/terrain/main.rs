//! The crate's behaviour, checked against slow and plain oracles.

mod culling;
#[cfg(feature = "gpu")]
mod gpu_depth;
#[cfg(feature = "gpu")]
mod gpu_ground;
#[cfg(feature = "gpu")]
mod gpu_host;
#[cfg(feature = "import")]
mod import;
mod landscapes;
mod oracle;
#[cfg(feature = "gpu")]
mod painter;
#[cfg(feature = "gpu")]
mod probe;
mod rays;
#[cfg(feature = "gpu")]
mod rig;
mod scenery;
mod surface;
