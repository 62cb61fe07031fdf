//! The window and its events.

mod brush;
mod controls;
mod demo;
mod gui;
mod hud;
mod panel;

use std::sync::Arc;

use anyhow::Result;
use winit::application::ApplicationHandler;
use winit::dpi::{LogicalSize, PhysicalSize};
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop, EventLoopProxy};
use winit::window::{Window, WindowId};

use self::demo::Demo;
use crate::args::Args;
use crate::settings::Settings;
use crate::world::World;

const SIZE: LogicalSize<u32> = LogicalSize::new(1440, 810);
const SOFTWARE_SIZE: LogicalSize<u32> = LogicalSize::new(1024, 640);

/// Starting a device takes an `await`, so the demo arrives as an event.
pub type Started = Result<Demo>;

struct App {
    waiting: Option<(Args, Settings, World, EventLoopProxy<Started>)>,
    demo: Option<Demo>,
    outcome: Result<()>,
}

pub fn run(events: EventLoop<Started>, args: Args, settings: Settings, world: World) -> Result<()> {
    let mut app = App {
        waiting: Some((args, settings, world, events.create_proxy())),
        demo: None,
        outcome: Ok(()),
    };
    events.run_app(&mut app)?;
    app.outcome
}

impl App {
    fn stop(&mut self, events: &ActiveEventLoop, outcome: Result<()>) {
        self.outcome = outcome;
        events.exit();
    }
}

impl ApplicationHandler<Started> for App {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        let Some((args, settings, world, proxy)) = self.waiting.take() else {
            return;
        };
        let attributes = Window::default_attributes()
            .with_title("Meadow")
            .with_visible(false);
        let window = events.create_window(attributes).map(Arc::new);
        pollster::block_on(async move {
            let start = async {
                let window = window?;
                let demo = Demo::new(window.clone(), &args, settings, world).await?;
                let default = if demo.is_software() {
                    SOFTWARE_SIZE
                } else {
                    SIZE
                };
                let asked = args.size.map(|size| PhysicalSize::new(size.x, size.y));
                // The size that the window ends up with comes back as an event.
                _ = window.request_inner_size(
                    asked.unwrap_or(default.to_physical(window.scale_factor())),
                );
                window.set_visible(true);
                window.request_redraw();
                Ok(demo)
            };
            // This fails only if the window has already been closed.
            _ = proxy.send_event(start.await);
        });
    }

    fn user_event(&mut self, events: &ActiveEventLoop, started: Started) {
        match started {
            Ok(demo) => self.demo = Some(demo),
            Err(error) => self.stop(events, Err(error)),
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(demo) = &mut self.demo else { return };
        let outcome = demo.handle(&event);
        if outcome.is_err() || demo.is_finished() || event == WindowEvent::CloseRequested {
            self.stop(events, outcome);
        }
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // The surface must go while its display is still open.
        self.demo = None;
    }
}
