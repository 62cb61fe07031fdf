//! What differs on the desktop. `browser.rs` offers the same names.

use std::time::Duration;

use anyhow::Result;
use frame_clock::FrameClock;
use winit::dpi::Size;
use winit::event_loop::EventLoop;
use winit::window::{Window, WindowAttributes};

use crate::args::Args;
use crate::headless;
use crate::window::App;

pub use pollster::block_on as spawn;
pub use rayon::join;
pub use std::env::args_os as arguments;

pub const HAS_FILES: bool = true;
/// What is drawn when there is no display and no file was asked for.
const FALLBACK_SCREENSHOT: &str = "meadow.png";

/// Work on another thread. Dropping this waits for it, since a driver may crash if the process exits under it.
pub struct Background<T>(Option<std::thread::JoinHandle<T>>);

impl<T: Send + 'static> Background<T> {
    pub fn start(work: impl FnOnce() -> T + Send + 'static) -> Self {
        Self(Some(std::thread::spawn(work)))
    }

    pub fn is_finished(&self) -> bool {
        self.0.as_ref().is_none_or(|thread| thread.is_finished())
    }

    pub fn finish(mut self) -> T {
        let outcome = self.0.take().expect("only this and `drop` take it").join();
        outcome.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
}

impl<T> Drop for Background<T> {
    fn drop(&mut self) {
        self.0.take().map(std::thread::JoinHandle::join);
    }
}

pub fn run(mut args: Args) -> Result<()> {
    if args.is_headless() {
        return headless::run(&args);
    }
    let Ok(events) = EventLoop::with_user_event().build() else {
        let path = std::path::absolute(FALLBACK_SCREENSHOT)?;
        args.screenshot = Some(path.clone());
        headless::run(&args)?;
        println!(
            "There is no display, so the picture is in {}",
            path.display()
        );
        return Ok(());
    };
    let mut app = App::new(args, &events)?;
    events.run_app(&mut app)?;
    app.outcome
}

pub fn complain(message: &str) {
    eprintln!("{message}");
}

/// Hidden until the adapter is known, and with it the size.
pub fn window_attributes() -> WindowAttributes {
    Window::default_attributes()
        .with_title("Meadow")
        .with_visible(false)
}

pub fn show(window: &Window, size: Size) {
    // The size that it ends up with comes back as an event.
    _ = window.request_inner_size(size);
    window.set_visible(true);
}

pub fn wait_for_frame(clock: &mut FrameClock, now: Duration) {
    spin_sleep::sleep(clock.wait(now));
}

/// [`run`] returns the outcome, so there is nothing to add.
pub fn stopped(_: &Result<()>) {}
