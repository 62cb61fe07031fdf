//! What a user sees, on a real device.

mod culling;
mod hooks;
mod light;
mod maps;
mod motion;
mod plants;
mod rasterisers;
mod settings;
mod snapshots;
mod steadiness;
mod strips;
mod support;
mod trampling;
mod trimming;
mod wild;
