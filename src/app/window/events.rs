//! The open window: miniquad's events in, frames out.

use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;

use glam::{Vec2, vec2};
use miniquad::{EventHandler, KeyCode, KeyMods, MouseButton, window};

use super::inbox::{self, Event};
use super::pacer::Pacer;
use super::requests::Requests;
use super::sleep::Sleeper;
use super::{Scaling, display, schedule_turn, system};
use crate::app::clock::FIXED_STEP;
use crate::app::frame::{Frame, FrameRunner, View};
use crate::app::{Button, Config, DroppedFile, Input, Key, Modifiers, Touch, TouchPhase};
use crate::gpu::{Output, Renderer};
use crate::report::Stopwatch;
use crate::{Backend, Error, Result};

/// The error that closed the window, left for `run` to return.
pub type Failure = Cell<Option<Error>>;

pub struct Window {
    runner: FrameRunner,
    frame: Frame,
    scaling: Scaling,
    since_last_frame: Option<Stopwatch>,
    pacer: Option<Pacer>,
    /// Only an on-demand window has one.
    sleeper: Option<Sleeper>,
    requests: Requests,
    has_own_keyboard: bool,
    /// A button has gone down since the last turn.
    was_clicked: bool,
    opened: Stopwatch,
    /// The pointer has been seen, so its next position is a movement.
    knows_pointer: bool,
    /// The last raw motion, and how many more copies of it are due.
    echo: (Vec2, u8),
    failure: Rc<Failure>,
}

impl Window {
    /// Takes over the window that miniquad has just opened.
    pub(super) fn open(
        config: &Config,
        scaling: Scaling,
        frame: Frame,
        failure: Rc<Failure>,
    ) -> Box<dyn EventHandler> {
        // Windows sizes a window in device pixels, but tells the scale only once it is open.
        if cfg!(windows)
            && scaling.current() != scaling.initial()
            && let Ok([width, height]) = config.pixels(scaling.current())
        {
            system::with(|it| it.set_size([width, height]));
        }
        match Renderer::in_window(config.backend).map(|it| FrameRunner::new(config, it)) {
            Ok(mut runner) => {
                let sleeps = config.settings.on_demand;
                runner.app.clock.sleeps = sleeps;
                let sleeper = sleeps.then(|| Sleeper::new(runner.app.waker()));
                runner.app.lacks = system::with(|it| it.lacks()).unwrap_or_default();
                #[cfg(all(feature = "gamepad", not(target_arch = "wasm32")))]
                {
                    let waker = runner.app.waker();
                    crate::app::gamepad::devices::watch(move |device, change| {
                        inbox::post(Event::Pad(device, change));
                        waker.wake();
                    });
                }
                let mut requests = Requests::new(config, &runner.app);
                system::with(|it| requests.send(it, &runner.app, scaling));
                Box::new(Self {
                    runner,
                    frame,
                    scaling,
                    since_last_frame: None,
                    pacer: config.max_fps.and_then(Pacer::new),
                    sleeper,
                    requests,
                    has_own_keyboard: system::with(|it| it.has_own_keyboard()) == Some(true),
                    was_clicked: false,
                    opened: Stopwatch::start(),
                    knows_pointer: false,
                    echo: (Vec2::ZERO, 0),
                    failure,
                })
            }
            Err(error) => {
                failure.set(Some(error));
                window::order_quit();
                Box::new(Closing)
            }
        }
    }

    fn run_frame(&mut self, view: View) -> Result<()> {
        if self.sleeper.as_mut().is_some_and(|sleeper| !sleeper.wants_frame(view)) {
            return self.runner.renderer.present_again();
        }
        if let Some(pacer) = &mut self.pacer {
            pacer.wait();
        }
        let last = self.since_last_frame.replace(Stopwatch::start());
        let elapsed = last.map_or(FIXED_STEP, |stopwatch| stopwatch.elapsed().as_secs_f64());
        self.runner.record(view, elapsed, &mut self.frame)?;
        system::with(|it| self.requests.send(it, &self.runner.app, self.scaling));
        let drawn = self.runner.render(Output::Window);
        #[cfg(target_arch = "wasm32")]
        let drawn = if crate::browser::is_context_lost() { Ok(()) } else { drawn };
        drawn
    }

    /// Takes in what the system has posted.
    fn receive(&mut self) {
        for event in inbox::take() {
            match event {
                Event::Exposed | Event::Label(..) => {}
                _ => self.request_frame(),
            }
            let input = &mut self.runner.app.input;
            input.now = self.opened.elapsed().as_secs_f64();
            match event {
                Event::KeyDown(key, held) => input.strike(key, held),
                Event::ComposingKey(key) => input.press(key),
                Event::KeyHeld(key) => input.hold(key),
                Event::KeyUp(key) => input.release(key),
                Event::Char(character, held) => input.type_char(character, held),
                Event::Preedit(preedit) => input.preedit = preedit,
                Event::Label(place, character) => {
                    let before = input.label(place);
                    input.set_label(place, character);
                    if input.label(place) != before {
                        self.request_frame();
                    }
                }
                Event::Button(button, true) => input.press(button),
                Event::Button(button, false) => input.release(button),
                Event::Dropped(file) => input.dropped.push(file),
                #[cfg(feature = "gamepad")]
                Event::Pad(device, change) => input.change_gamepad(device, change),
                Event::Focus(has_focus) => self.set_focus(has_focus),
                Event::LeftFullscreen => {
                    self.runner.app.controls().fullscreen = false;
                    self.requests.controls.fullscreen = false;
                }
                Event::Exposed => {}
                Event::NewContext => match Renderer::in_window(Backend::OpenGl) {
                    Ok(renderer) => self.runner.replace_renderer(renderer),
                    Err(error) => self.failure.set(Some(error)),
                },
            }
        }
    }

    /// The input, if miniquad's keys are the ones that count.
    fn keyboard(&mut self) -> Option<&mut Input> {
        (!self.has_own_keyboard).then(|| self.input())
    }

    fn set_focus(&mut self, has_focus: bool) {
        self.request_frame();
        self.runner.app.set_focus(has_focus);
        // miniquad would keep the pointer from the window that the user has turned to.
        if self.requests.controls.grab {
            window::set_cursor_grab(has_focus);
        }
    }

    fn request_frame(&mut self) {
        if let Some(sleeper) = &mut self.sleeper {
            sleeper.request_frame();
        }
    }

    /// The input, for an event to change. An on-demand window then draws a frame.
    fn input(&mut self) -> &mut Input {
        self.receive();
        self.request_frame();
        self.runner.app.input.now = self.opened.elapsed().as_secs_f64();
        &mut self.runner.app.input
    }
}

impl EventHandler for Window {
    fn update(&mut self) {
        match &mut self.sleeper {
            Some(sleeper) => sleeper.begin_turn(),
            None => schedule_turn(),
        }
        system::with(|it| it.poll(std::mem::take(&mut self.was_clicked)));
        self.receive();
    }

    fn draw(&mut self) {
        // Some platforms ask for more frames while the window closes.
        if self.runner.app.is_quitting() {
            return;
        }
        let mut pixels = <[f32; 2]>::from(window::screen_size()).map(|side| side as u32);
        // A minimised window can be closed too, and the program must have its say.
        if pixels.contains(&0) && self.runner.app.close_requested {
            pixels = self.runner.view.pixels;
        }
        if pixels.contains(&0) {
            // With nothing to show there is no vsync to slow the loop. A browser paces it itself.
            if cfg!(not(target_arch = "wasm32")) {
                std::thread::sleep(Duration::from_secs_f64(FIXED_STEP));
            }
            self.sleeper.iter_mut().for_each(|sleeper| sleeper.end_turn(false));
            return;
        }
        if let Err(error) = self.run_frame(View { pixels, scale: self.scaling.current() }) {
            self.failure.set(Some(error));
            self.runner.app.quit();
        }
        if self.runner.app.is_quitting() {
            self.sleeper = None;
            system::set(None);
            close(&self.failure);
        } else if let Some(sleeper) = &mut self.sleeper {
            sleeper.end_turn(self.runner.app.debugger());
        }
    }

    fn resize_event(&mut self, _: f32, _: f32) {
        self.request_frame();
    }

    // On X11, this is how the loop is rung.
    fn mouse_leave_event(&mut self) {
        if let Some(sleeper) = &mut self.sleeper {
            sleeper.on_wake_event();
        }
    }

    // The repeat flag goes stale when a key is let go in another window, so `Input` keeps its own.
    fn key_down_event(&mut self, code: KeyCode, held: KeyMods, is_repeat: bool) {
        system::with(|it| it.note_key(Key::from_code(code), is_repeat));
        if let Some((key, input)) = Key::from_code(code).zip(self.keyboard()) {
            input.strike(key, Modifiers::from_code(held));
        }
    }

    fn char_event(&mut self, c: char, held: KeyMods, _repeat: bool) {
        if let Some(input) = self.keyboard() {
            input.type_char(c, Modifiers::from_code(held));
        }
    }

    fn key_up_event(&mut self, code: KeyCode, _: KeyMods) {
        if let Some((key, input)) = Key::from_code(code).zip(self.keyboard()) {
            input.release(key);
        }
    }

    fn mouse_motion_event(&mut self, x: f32, y: f32) {
        let position = vec2(x, y) / self.scaling.current();
        if std::mem::replace(&mut self.knows_pointer, true) && !self.requests.controls.grab {
            self.input().move_mouse(position);
        } else {
            self.input().mouse = position;
        }
    }

    // This comes whichever window has the focus.
    fn raw_mouse_motion(&mut self, x: f32, y: f32) {
        let motion = vec2(x, y);
        if self.echo.0 == motion && self.echo.1 > 0 {
            self.echo.1 -= 1;
        } else if self.requests.controls.grab && self.runner.app.has_focus() && motion.is_finite() {
            self.input().mouse_delta += motion;
            // X11 reports a motion three times: for the mouse, for the pointer and for the grab.
            let is_x11 = cfg!(target_os = "linux") && matches!(self.scaling, Scaling::Fixed(_));
            self.echo = (motion, if is_x11 { 2 } else { 0 });
        }
    }

    // A window may open under a pointer that is standing still.
    fn mouse_enter_event(&mut self, _: MouseButton, x: f32, y: f32) {
        // During a drag the pointer is followed outside the window. Otherwise it jumps here.
        self.knows_pointer &=
            Button::ALL.into_iter().any(|button| self.runner.app.input.held(button));
        self.mouse_motion_event(x, y);
    }

    fn mouse_button_down_event(&mut self, code: MouseButton, x: f32, y: f32) {
        self.mouse_motion_event(x, y);
        if let Some(button) = Button::from_code(code) {
            self.input().press(button);
            self.was_clicked = true;
        }
    }

    fn mouse_button_up_event(&mut self, code: MouseButton, x: f32, y: f32) {
        self.mouse_motion_event(x, y);
        if let Some(button) = Button::from_code(code) {
            self.input().release(button);
        }
    }

    fn mouse_wheel_event(&mut self, x: f32, y: f32) {
        let notches = vec2(x, y) * display::wheel_unit(self.scaling);
        self.input().scroll(notches);
    }

    fn touch_event(&mut self, phase: miniquad::TouchPhase, id: u64, x: f32, y: f32) {
        let position = vec2(x, y) / self.scaling.current();
        self.input().touch(Touch { id, position, phase: TouchPhase::from_code(phase) });
        self.knows_pointer = false;
    }

    fn files_dropped_event(&mut self) {
        let files = (0..window::dropped_file_count()).filter_map(|i| {
            Some(DroppedFile::new(window::dropped_file_path(i)?, window::dropped_file_bytes(i)?))
        });
        self.input().dropped.extend(files);
    }

    // These two are miniquad's names for any change of focus.
    fn window_minimized_event(&mut self) {
        if self.keyboard().is_some() && system::with(|it| it.keeps_focus()) != Some(true) {
            self.set_focus(false);
        }
    }

    fn window_restored_event(&mut self) {
        if self.keyboard().is_some() {
            self.set_focus(true);
        }
    }

    // The next frame decides.
    fn quit_requested_event(&mut self) {
        if !self.runner.app.is_quitting() {
            window::cancel_quit();
            self.runner.app.close_requested = true;
            self.request_frame();
        }
    }
}

/// Ends miniquad's loop, and leaves the error for `run` to return.
#[cfg(not(target_arch = "wasm32"))]
fn close(_: &Failure) {
    window::order_quit();
}

/// Ends the frames. `run` has returned already, so the error goes to the console.
#[cfg(target_arch = "wasm32")]
fn close(failure: &Failure) {
    if let Some(error) = failure.take() {
        crate::browser::log(crate::log::Level::Error, &format!("Error: {error}"));
    }
    crate::browser::stop();
}

/// Stands in for a [`Window`] that could not be set up, until miniquad sees the order to quit.
struct Closing;

impl EventHandler for Closing {
    fn update(&mut self) {}
    fn draw(&mut self) {}
}
