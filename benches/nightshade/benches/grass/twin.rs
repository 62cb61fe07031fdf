//! The copy of nightshade's pass that `build.rs` writes, to read its draw arguments.

#![allow(unexpected_cfgs, reason = "the source mentions nightshade's features")]

include!(concat!(env!("OUT_DIR"), "/twin.rs"));

impl GrassPass {
    /// Two indexed draws of five words, near blades and far ones, with an instance for each blade.
    pub fn draw_arguments(&self) -> wgpu::Buffer {
        self.draw_commands_buffer.clone()
    }
}
