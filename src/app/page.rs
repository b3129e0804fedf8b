//! A canvas in a page, on miniquad's loop. `web/quadrille.js` is the other side.

use std::cell::RefCell;
use std::panic;

use glam::{Vec2, vec2};
use miniquad::conf::{Conf, WebGLVersion};
use miniquad::{EventHandler, MouseButton, window};

use super::icon;
use super::program::{self, Program, valid_scale};
use crate::app::clipboard::Store;
use crate::app::controls::{Ability, Controls};
use crate::app::frame::{Frame, View};
use crate::app::{
    App, Button, Config, DroppedFile, Key, Modifiers, Monitor, Preedit, Theme, Touch, TouchPhase,
};
use crate::error::Result;
use crate::gpu::Renderer;
use crate::math::Rect;
use crate::platform::browser;
use crate::platform::browser::Subject;

/// What the script posts: its kind, a whole number, two more numbers and a text.
type Event = (Kind, u32, Vec2, String);

/// The kind of an event. Only the script constructs these, so the order must match its list.
#[derive(Clone, Copy, PartialEq)]
#[repr(u32)]
#[allow(dead_code)]
enum Kind {
    Text,
    Preedit,
    Label,
    KeyDown,
    KeyUp,
    ButtonDown,
    ButtonUp,
    Leave,
    Wheel,
    Theme,
    Screen,
    LeftFullscreen,
    NewContext,
    Plugged,
    Unplugged,
    PadButton,
    PadAxis,
    Mac,
}

thread_local! {
    /// The queued events. They are queued because one can arrive in the middle of a frame.
    static EVENTS: RefCell<Vec<Event>> = RefCell::default();
}

/// Queues an event from the script. Its text is `len` bytes long, and is read with [`browser::take_body`].
#[allow(unsafe_code)]
#[unsafe(no_mangle)]
extern "C" fn quadrille_event(kind: Kind, number: u32, x: f32, y: f32, len: usize) {
    let text = String::from_utf8_lossy(&browser::take_body(len)).into_owned();
    EVENTS.with_borrow_mut(|events| events.push((kind, number, vec2(x, y), text)));
    if window::blocking_event_loop() {
        browser::turn_in(0.0);
    }
}

pub fn run(config: Config, frame: Frame) -> Result<()> {
    program::start_once()?;
    let mut conf = Conf { high_dpi: true, ..Conf::default() };
    (conf.icon, conf.platform.webgl_version) = (None, WebGLVersion::WebGL2);
    conf.platform.blocking_event_loop = config.settings.on_demand;
    config.icon.iter().for_each(|it| browser::tell(Subject::Icon, &icon::scaled(it, 64)));
    browser::configure(config.transparent, cfg!(feature = "gamepad"));
    // miniquad replaces the panic hook as it starts, so the program's own is put back.
    let own_hook = panic::take_hook();
    miniquad::start(conf, move || {
        panic::set_hook(own_hook);
        use Ability::*;
        let lacks =
            [Size, MinSize, Position, Maximize, Borderless, AlwaysOnTop, Vsync, PrimarySelection];
        let Ok(renderer) = Renderer::in_window().inspect_err(fail) else { return Box::new(Ended) };
        let mut program = Program::new(&config, renderer, frame, lacks.into());
        crate::platform::sync::lock(&program.app().selections)[0] = Box::new(Clipboard);
        #[cfg(feature = "gamepad")]
        program.app().motors.replace(super::gamepad::Motors);
        if config.settings.on_demand {
            program.app().waker.0.bell.get_or_init(|| Box::new(|| browser::turn_in(0.0)));
        }
        let mut page =
            Page { program, zoom: config.scale.unwrap_or(1.0), sent: Controls::default() };
        send(&mut page.sent, &page.program.runner.app, page.zoom);
        Box::new(page)
    });
    Ok(())
}

/// A page can read only what the user has pasted, or what it has copied itself.
struct Clipboard;

impl Store for Clipboard {
    fn read(&mut self) -> Option<String> {
        window::clipboard_get()
    }

    fn write(&mut self, text: &str) {
        browser::tell(Subject::Clipboard, text.as_bytes());
    }
}

struct Page {
    program: Program,
    zoom: f32,
    sent: Controls,
}

/// Sends the browser the window controls that differ from `sent`, and updates `sent`.
fn send(sent: &mut Controls, app: &App, zoom: f32) {
    let old = std::mem::replace(sent, app.controls().clone());
    if sent.title != old.title {
        browser::tell(Subject::Title, sent.title.as_bytes());
    }
    if (sent.fullscreen, sent.grab) != (old.fullscreen, old.grab) {
        browser::set_wishes(sent.fullscreen, sent.grab && app.has_focus());
    }
    if sent.cursor != old.cursor {
        browser::tell(Subject::Cursor, sent.cursor.css_name().as_bytes());
    }
    if sent.caret != old.caret || sent.ends_preedit {
        let Rect { x, y, h, .. } = sent.caret.unwrap_or(Rect::new(0.0, 0.0, 0.0, -1.0));
        browser::set_text_input(x * zoom, y * zoom, h * zoom, sent.ends_preedit);
    }
}

impl Page {
    fn view(&self) -> View {
        let pixels = <[f32; 2]>::from(window::screen_size()).map(|side| side as u32);
        // miniquad reads the scale only once.
        View { pixels, scale: self.zoom * valid_scale(browser::pixel_ratio()) }
    }

    /// Applies the script's queued events and returns the app, so that a miniquad event comes after them.
    fn app(&mut self) -> &mut App {
        self.update();
        self.program.app()
    }

    fn receive(&mut self, (kind, number, pair, text): Event) {
        let (code, name) = text.split_once(' ').unwrap_or((&text, ""));
        let key = Key::named(code);
        // A key label requests a frame only if it changes the layout.
        if kind == Kind::Label {
            let Some((key, label)) = key.zip(name.chars().next()) else { return };
            if !self.program.runner.app.input.layout.set(key, label) {
                return;
            }
        }
        let app = self.program.app();
        let input = &mut app.input;
        match (kind, key) {
            (Kind::Text, _) => input.type_text(&text, Modifiers::NONE),
            (Kind::Preedit, _) => {
                input.preedit = Preedit::new(&text, Some(pair.x as usize..pair.y as usize))
            }
            (Kind::KeyDown, Some(key)) => {
                input.key_down(key, Key::named(name), Modifiers(number as u8))
            }
            (Kind::KeyUp, Some(key)) => input.release(key),
            (Kind::ButtonDown | Kind::ButtonUp, _) => Button::ALL
                .get(number as usize)
                .iter()
                .for_each(|it| input.set_button(**it, kind == Kind::ButtonDown)),
            (Kind::Mac, _) => input.is_mac = true,
            (Kind::Leave, _) => input.leave(),
            (Kind::Wheel, _) => input.scroll(pair / 100.0, pair / self.zoom),
            (Kind::Theme, _) => {
                app.desktop.theme = Some(if number == 0 { Theme::Light } else { Theme::Dark })
            }
            (Kind::Screen, _) => {
                let area = Rect::from_top_left(Vec2::ZERO, pair);
                app.desktop.monitors = vec![Monitor::new("", area, browser::pixel_ratio(), None)];
                app.desktop.monitor = Some(0);
            }
            (Kind::LeftFullscreen, _) => {
                (app.controls().fullscreen, self.sent.fullscreen) = (false, false)
            }
            (Kind::NewContext, _) => match Renderer::in_window() {
                Ok(renderer) => self.program.runner.replace_renderer(renderer),
                Err(error) => fail(&error),
            },
            #[cfg(feature = "gamepad")]
            (Kind::Plugged | Kind::Unplugged | Kind::PadButton | Kind::PadAxis, _) => {
                use crate::app::gamepad::{Pad, PadChange};
                let (index, value) = (pair.x as usize, pair.y);
                let change = match kind {
                    Kind::Plugged => Some(PadChange::Connected(text)),
                    Kind::Unplugged => Some(PadChange::Gone),
                    Kind::PadButton => {
                        Pad::ALL.get(index).map(|button| PadChange::Button(*button, value))
                    }
                    _ => (index < 4).then_some(PadChange::Axis(index, value)),
                };
                change.into_iter().for_each(|change| input.change_gamepad(number as usize, change));
            }
            _ => {}
        }
    }

    fn click(&mut self, code: MouseButton, [x, y]: [f32; 2], is_down: bool) {
        self.mouse_motion_event(x, y);
        match code {
            MouseButton::Left => self.app().input.set_button(Button::Left, is_down),
            MouseButton::Right => self.app().input.set_button(Button::Right, is_down),
            MouseButton::Middle => self.app().input.set_button(Button::Middle, is_down),
            MouseButton::Unknown => {}
        }
    }

    fn set_focus(&mut self, has_focus: bool) {
        self.app().set_focus(has_focus);
        browser::set_wishes(self.sent.fullscreen, self.sent.grab && has_focus);
    }
}

/// `run` has returned already, so the error goes to the console.
fn fail(error: &crate::error::Error) {
    browser::log(crate::platform::log::Level::Error, &format!("Error: {error}"));
    browser::stop();
}

impl EventHandler for Page {
    fn update(&mut self) {
        EVENTS.take().into_iter().for_each(|event| self.receive(event));
    }

    fn draw(&mut self) {
        let view = self.view();
        if view.pixels.contains(&0) {
            return;
        }
        match self.program.draw(view, |app| send(&mut self.sent, app, self.zoom)) {
            Err(error) if !browser::is_context_lost() => fail(&error),
            _ if self.program.runner.app.is_quitting() => browser::stop(),
            _ if EVENTS.with_borrow(|it| !it.is_empty()) => {}
            _ if self.program.is_on_demand => browser::turn_in(self.program.seconds_left()),
            _ => {}
        }
    }

    fn mouse_motion_event(&mut self, x: f32, y: f32) {
        let (view, is_grabbed) = (self.view(), self.sent.grab);
        self.app().input.track_mouse(vec2(x, y) / view.scale, view.size(), is_grabbed);
    }

    fn raw_mouse_motion(&mut self, x: f32, y: f32) {
        if self.sent.grab && self.app().has_focus() {
            self.app().input.mouse_delta += vec2(x, y);
        }
    }

    fn mouse_button_down_event(&mut self, code: MouseButton, x: f32, y: f32) {
        self.click(code, [x, y], true);
    }

    fn mouse_button_up_event(&mut self, code: MouseButton, x: f32, y: f32) {
        self.click(code, [x, y], false);
    }

    fn touch_event(&mut self, phase: miniquad::TouchPhase, id: u64, x: f32, y: f32) {
        let phase = match phase {
            miniquad::TouchPhase::Started => TouchPhase::Started,
            miniquad::TouchPhase::Moved => TouchPhase::Moved,
            miniquad::TouchPhase::Ended => TouchPhase::Ended,
            miniquad::TouchPhase::Cancelled => TouchPhase::Cancelled,
        };
        let position = vec2(x, y) / self.view().scale;
        self.app().input.touch(Touch { id, position, phase });
    }

    fn files_dropped_event(&mut self) {
        let files = (0..window::dropped_file_count()).filter_map(|i| {
            Some(DroppedFile::new(window::dropped_file_path(i)?, window::dropped_file_bytes(i)?))
        });
        self.app().input.dropped.extend(files);
    }

    // miniquad reports every change of focus as minimised or restored.
    fn window_minimized_event(&mut self) {
        self.set_focus(false);
    }

    fn window_restored_event(&mut self) {
        self.set_focus(true);
    }
}

/// Stands in for a [`Page`] that could not be set up.
struct Ended;

impl EventHandler for Ended {
    fn update(&mut self) {}
    fn draw(&mut self) {}
}
