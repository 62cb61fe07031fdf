//! GPU-driven real-time grass for any wgpu renderer.
