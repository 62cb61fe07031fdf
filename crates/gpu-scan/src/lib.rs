#![doc = include_str!("../README.md")]

mod binding;
mod compact;
mod error;
mod kernels;
mod length;
mod look_back;
mod scan;
#[cfg(test)]
mod shader_tests;
mod step;
mod unroll;
pub mod wgsl;

pub use compact::{
    Arguments, Compaction, CompactionDescriptor, Emit, Keep, MAX_BINS, Predicate, Report, Strategy,
};
pub use error::Error;
pub use kernels::Kernels;
pub use scan::{Element, Operator, Scan, ScanDescriptor};

/// The largest capacity of a [`Scan`] or a [`Compaction`]. The device's buffer limits usually come first.
pub const MAX_CAPACITY: u32 = 1 << 31;
