//! Prefix sums and stream compaction on wgpu.
