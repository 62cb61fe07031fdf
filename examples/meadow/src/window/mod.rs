//! The window and its events.

mod brush;
mod controls;
mod demo;
mod errand;
mod gui;
mod hud;
mod panel;

use std::sync::Arc;

use anyhow::Result;
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop, EventLoopProxy};
use winit::window::WindowId;

use self::demo::Demo;
use crate::args::Args;
use crate::platform;
use crate::settings::Settings;
use crate::world::{Growing, World};

/// Starting a device takes an `await`, so the demo arrives as an event.
type Started = Result<Demo>;

pub struct App {
    waiting: Option<(Args, Settings, Growing, EventLoopProxy<Started>)>,
    demo: Option<Demo>,
    pub outcome: Result<()>,
}

impl App {
    pub fn new(args: Args, events: &EventLoop<Started>) -> Result<Self> {
        let settings = Settings::from_args(&args)?;
        let world = World::grow(&args, &settings)?;
        Ok(Self {
            waiting: Some((args, settings, world, events.create_proxy())),
            demo: None,
            outcome: Ok(()),
        })
    }

    fn stop(&mut self, events: &ActiveEventLoop, outcome: Result<()>) {
        platform::stopped(&outcome);
        self.outcome = outcome;
        events.exit();
    }
}

impl ApplicationHandler<Started> for App {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        let Some((args, settings, world, proxy)) = self.waiting.take() else {
            return;
        };
        let window = events.create_window(platform::window_attributes());
        platform::spawn(async move {
            let start = async { Demo::new(Arc::new(window?), &args, settings, world).await };
            // This fails only if the window has already been closed.
            _ = proxy.send_event(start.await);
        });
    }

    fn user_event(&mut self, events: &ActiveEventLoop, started: Started) {
        match started {
            Ok(demo) => self.demo.insert(demo).request_frame(),
            Err(error) => self.stop(events, Err(error)),
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(demo) = &mut self.demo else { return };
        let outcome = demo.handle(&event);
        if outcome.is_err() || demo.is_finished() || event == WindowEvent::CloseRequested {
            let saved = demo.wait_for_files();
            self.stop(events, saved.and(outcome));
        }
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // The surface must go while its display is still open.
        self.demo = None;
    }
}
