//! A desktop window from winit: its event loop, and the scheduling of frames.

mod events;
mod keyboard;
mod pacer;
#[cfg_attr(target_os = "linux", path = "linux/mod.rs")]
#[cfg_attr(target_os = "macos", path = "macos.rs")]
#[cfg_attr(windows, path = "windows.rs")]
#[allow(unsafe_code)]
mod platform;
mod requests;
mod system;

use std::sync::Arc;
use std::time::{Duration, Instant};

use winit::application::ApplicationHandler;
use winit::event::{DeviceEvent, DeviceId, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoopProxy};
use winit::window::{Window, WindowId};

use self::keyboard::Keyboard;
use self::pacer::Pacer;
use self::requests::Requests;
use self::system::System;
use super::program::Program;
use crate::app::Config;
use crate::app::clock::FIXED_STEP;
use crate::app::controls::Ability;
use crate::app::frame::{Frame, View};
use crate::error::Result;

/// The seconds between checks of whether the window is minimised, which X11 may report only after the event.
const RECHECK: f64 = 0.2;
/// The longest single sleep in seconds, which keeps a far timer within what an `Instant` holds.
const LONGEST_SLEEP: f64 = 3600.0;

/// What other threads send to the loop.
enum Message {
    /// A frame is due sooner than the loop knows.
    Wake,
    #[cfg(feature = "gamepad")]
    Pad(usize, crate::app::gamepad::PadChange),
}

pub fn run(config: Config, frame: Frame) -> Result<()> {
    let (event_loop, system) = platform::connect()?;
    let proxy = event_loop.create_proxy();
    let start: Start = Box::new(move |it| OpenWindow::new(it, &config, frame, system, proxy));
    let mut handler = Handler { start: Some(start), open: None, outcome: Ok(()) };
    let ended = event_loop.run_app(&mut handler);
    handler.outcome.and(ended.map_err(system::no_display))
}

/// A window can be made only once the loop runs.
type Start = Box<dyn FnOnce(&ActiveEventLoop) -> Result<OpenWindow>>;

struct Handler {
    start: Option<Start>,
    open: Option<OpenWindow>,
    outcome: Result<()>,
}

impl ApplicationHandler<Message> for Handler {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        let Some(start) = self.start.take() else { return };
        self.outcome = start(event_loop).map(|open| self.open = Some(open));
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(open) = &mut self.open else { return };
        let outcome = open.on_window_event(event);
        if outcome.is_err() || open.program.runner.app.is_quitting() {
            // Hides the window first, as X11 may not learn that it was destroyed until the process ends.
            open.window.set_visible(false);
            (self.open, self.outcome) = (None, outcome);
            event_loop.exit();
        }
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        self.open.iter_mut().for_each(|open| open.on_device_event(&event));
    }

    fn user_event(&mut self, _: &ActiveEventLoop, message: Message) {
        let Some(open) = &mut self.open else { return };
        match message {
            Message::Wake => {}
            #[cfg(feature = "gamepad")]
            Message::Pad(device, change) => open.program.app().input.change_gamepad(device, change),
        }
        open.schedule();
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let Some(open) = &mut self.open else { return event_loop.exit() };
        open.system.poll(&mut open.program);
        let sleep = Duration::from_secs_f64(open.schedule().min(LONGEST_SLEEP));
        event_loop.set_control_flow(ControlFlow::WaitUntil(Instant::now() + sleep));
    }
}

/// The open window and its program. The fields are dropped in this order.
struct OpenWindow {
    program: Program,
    requests: Requests,
    system: Box<dyn System>,
    window: Arc<Window>,
    keyboard: Keyboard,
    pacer: Option<Pacer>,
    /// The view that the surface was last resized to.
    view: View,
    /// The cached answer to whether the window is minimised, and the time of that query.
    minimized: Option<(bool, Instant)>,
    /// When the window's size, position, focus or occlusion last changed.
    last_change: Instant,
    is_covered: bool,
    has_been_focused: bool,
    was_maximized: bool,
}

impl OpenWindow {
    fn new(
        event_loop: &ActiveEventLoop,
        config: &Config,
        frame: Frame,
        system: Box<dyn System>,
        proxy: EventLoopProxy<Message>,
    ) -> Result<Self> {
        let (requests, renderer) = Requests::open(event_loop, config, &*system)?;
        let (window, mut lacks) = (Arc::clone(&requests.window), system.lacks().to_vec());
        lacks.extend((!requests.set_vsync(config.vsync, &*system)).then_some(Ability::Vsync));
        let mut program = Program::new(config, renderer, frame, lacks);
        #[cfg(feature = "gamepad")]
        {
            let proxy = proxy.clone();
            let post = move |device, change| _ = proxy.send_event(Message::Pad(device, change));
            program.app().motors = Some(crate::app::gamepad::devices::watch(post));
        }
        if config.settings.on_demand {
            let bell = move || _ = proxy.send_event(Message::Wake);
            program.app().waker.0.bell.get_or_init(|| Box::new(bell));
        }
        let mut open = Self {
            view: requests.view(),
            program,
            requests,
            system,
            window,
            keyboard: Keyboard::default(),
            pacer: config.max_fps.map(Pacer::new),
            minimized: None,
            last_change: Instant::now(),
            is_covered: false,
            has_been_focused: false,
            was_maximized: false,
        };
        open.system.attach(&open.window, open.program.app());
        open.requests.surface.resize(open.view);
        open.requests.send(&open.program.runner.app, &*open.system);
        open.refresh_desktop_state();
        Ok(open)
    }

    /// Requests a redraw if a frame is due, and returns the seconds that the loop may sleep.
    fn schedule(&mut self) -> f64 {
        match self.program.seconds_left() {
            left if left > 0.0 => left,
            _ if self.is_minimized() && self.last_change.elapsed().as_secs() < 2 => RECHECK,
            _ if self.is_minimized() => f64::INFINITY,
            _ => {
                self.window.request_redraw();
                f64::INFINITY
            }
        }
    }

    fn is_minimized(&mut self) -> bool {
        self.minimized.take_if(|(_, when)| when.elapsed().as_secs_f64() >= RECHECK);
        let ask = || (self.window.is_minimized() == Some(true), Instant::now());
        self.minimized.get_or_insert_with(ask).0 || self.requests.view().pixels.contains(&0)
    }

    fn draw(&mut self) -> Result<()> {
        if !self.is_minimized() {
            let view = self.requests.view();
            if std::mem::replace(&mut self.view, view) != view {
                self.requests.surface.resize(view);
            }
        // A minimised window still draws a frame for a close request, so that the program can veto it.
        } else if !self.program.runner.app.close_requested {
            return Ok(());
        }
        self.keyboard.begin_frame(&mut self.program.runner.app.input);
        self.pacer.iter_mut().for_each(Pacer::wait);
        self.program.draw(self.view, |app| self.requests.send(app, &*self.system))?;
        if self.requests.sent.ends_preedit {
            self.keyboard.end_sequence();
        }
        if self.requests.sent.vsync {
            self.window.pre_present_notify();
        }
        self.requests.surface.swap()?;
        // macOS does not throttle an occluded window to the display's refresh rate.
        if cfg!(target_os = "macos") && self.is_covered {
            std::thread::sleep(Duration::from_secs_f64(FIXED_STEP));
        }
        // While the user resizes a window, Windows and macOS run a modal loop that skips `about_to_wait`.
        if cfg!(not(target_os = "linux")) {
            self.schedule();
        }
        Ok(())
    }
}
