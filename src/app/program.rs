//! The part of the frame loop that a desktop window and a browser page share.

use std::sync::atomic::{AtomicBool, Ordering};

use super::clock::FIXED_STEP;
use super::config::SCALES;
use super::controls::Ability;
use super::frame::{Frame, FrameRunner, View};
use super::{App, Config};
use crate::error::{Error, ErrorKind, Result};
use crate::gpu::{Output, Renderer};
use crate::platform::Stopwatch;

/// Fails on a second call, as neither winit nor miniquad can be started twice.
pub(super) fn start_once() -> Result<()> {
    static WAS_STARTED: AtomicBool = AtomicBool::new(false);
    let message = "a process can open only one window, and `run` has been called before";
    match WAS_STARTED.swap(true, Ordering::Relaxed) {
        true => Err(Error::new(ErrorKind::InvalidInput, message)),
        false => Ok(()),
    }
}

/// A display's scale, or 1 if the user's settings give nonsense.
pub(super) fn valid_scale(scale: f32) -> f32 {
    if SCALES.contains(&scale) { scale } else { 1.0 }
}

/// The program in a window, and when it draws.
pub(super) struct Program {
    pub runner: FrameRunner,
    frame: Frame,
    pub is_on_demand: bool,
    opened: Stopwatch,
    since_last_frame: Option<Stopwatch>,
}

impl Program {
    pub fn new(config: &Config, renderer: Renderer, frame: Frame, lacks: Vec<Ability>) -> Self {
        let asked = [
            (config.position.is_some(), Ability::Position),
            (config.maximized, Ability::Maximize),
            (config.borderless, Ability::Borderless),
            (config.always_on_top, Ability::AlwaysOnTop),
        ];
        for (_, ability) in asked.into_iter().filter(|it| it.0 && lacks.contains(&it.1)) {
            crate::platform::log::warn(format_args!("{}", ability.refusal()));
        }
        let (mut runner, is_on_demand) =
            (FrameRunner::new(config, renderer), config.settings.on_demand);
        (runner.app.clock.sleeps, runner.app.lacks) = (is_on_demand, lacks);
        #[cfg(feature = "live-reload")]
        runner.start_reloading(config, true);
        runner.app.request_frame();
        Self { runner, frame, is_on_demand, opened: Stopwatch::start(), since_last_frame: None }
    }

    /// The program's state, for an event to change. An on-demand window then draws a frame.
    pub fn app(&mut self) -> &mut App {
        let app = &mut self.runner.app;
        app.request_frame();
        app.input.now = self.opened.elapsed().as_secs_f64();
        app
    }

    /// The seconds until a frame is due, which may be infinite or negative.
    pub fn seconds_left(&self) -> f64 {
        if self.is_on_demand { self.runner.app.waker.0.seconds_left() } else { 0.0 }
    }

    /// Draws a frame if one is due, and else presents the last picture again. `send` applies the frame's
    /// requests to the window.
    pub fn draw(&mut self, view: View, send: impl FnOnce(&App)) -> Result<()> {
        if self.is_on_demand && !self.runner.app.waker.0.take_due() && view == self.runner.view {
            return self.runner.renderer.present();
        }
        let last = self.since_last_frame.replace(Stopwatch::start());
        let elapsed = last.map_or(FIXED_STEP, |stopwatch| stopwatch.elapsed().as_secs_f64());
        #[cfg(feature = "live-reload")]
        self.runner.reload(|| Ok(()));
        self.runner.record(view, elapsed, &mut self.frame)?;
        send(&self.runner.app);
        if self.runner.app.debugger() {
            self.runner.app.request_frame();
        }
        self.runner.render(Output::Window)
    }
}
