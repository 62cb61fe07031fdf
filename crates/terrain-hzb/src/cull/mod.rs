//! Culling on the CPU, and the set-up that the GPU's culling shares with it.

mod batch;
mod culler;
pub(crate) mod fences;
mod footprint;
pub(crate) mod holes;
mod horizon;
mod instance;
mod lanes;
pub(crate) mod view;
pub(crate) mod visibility;
mod wedge;

pub use culler::Culler;
pub use instance::Instance;
pub use view::{Tier, View, ViewError};
pub use visibility::Visibility;
