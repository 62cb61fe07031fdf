//! What differs in a browser. `desktop.rs` offers the same names.

use std::time::Duration;

use anyhow::{Result, ensure};
use frame_clock::FrameClock;
use winit::dpi::Size;
use winit::event_loop::EventLoop;
use winit::platform::web::{EventLoopExtWebSys, WindowAttributesExtWebSys};
use winit::window::{Window, WindowAttributes};

use crate::args::Args;
use crate::window::App;

pub use wasm_bindgen_futures::spawn_local as spawn;

pub const HAS_FILES: bool = false;

/// Functions of the page, in `web/page.js`.
mod page {
    use wasm_bindgen::prelude::wasm_bindgen;

    #[wasm_bindgen(module = "/web/page.js")]
    extern "C" {
        pub fn flags() -> Vec<String>;
        pub fn announce(state: &str, message: &str);
    }
}

pub fn arguments() -> impl Iterator<Item = String> {
    std::iter::once("meadow".into()).chain(page::flags())
}

pub fn run(args: Args) -> Result<()> {
    std::panic::set_hook(Box::new(|panic| complain(&panic.to_string())));
    ensure!(!args.is_headless(), "a browser cannot write files");
    let events = EventLoop::with_user_event().build()?;
    let app = App::new(args, &events)?;
    events.spawn_app(app);
    Ok(())
}

/// One after the other: there is a single thread.
pub fn join<A, B>(first: impl FnOnce() -> A, second: impl FnOnce() -> B) -> (A, B) {
    (first(), second())
}

/// A page has no other thread, so the work is done at once.
pub struct Background<T>(T);

impl<T> Background<T> {
    pub fn start(work: impl FnOnce() -> T) -> Self {
        Self(work())
    }

    pub fn is_finished(&self) -> bool {
        true
    }

    pub fn finish(self) -> T {
        self.0
    }
}

pub fn complain(message: &str) {
    page::announce("failed", message);
}

pub fn window_attributes() -> WindowAttributes {
    Window::default_attributes().with_append(true)
}

/// The canvas fills the page, whatever size is asked for.
pub fn show(window: &Window, _: Size) {
    window.focus_window();
    page::announce("running", "");
}

/// The browser calls back once a refresh, and the clock skips those that come too early.
pub fn wait_for_frame(_: &mut FrameClock, _: Duration) {}

pub fn stopped(outcome: &Result<()>) {
    match outcome {
        Ok(()) => page::announce("finished", ""),
        Err(error) => complain(&format!("error: {error:#}")),
    }
}
