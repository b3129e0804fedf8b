//! Simulated input for tests.

use std::ops::Range;
use std::path::PathBuf;

use glam::Vec2;

use crate::app::input::PIXELS_PER_NOTCH;
use crate::app::{App, Control, DroppedFile, Key, Monitor, Preedit, Theme, Touch, TouchPhase};

/// Simulates the user's input in a [`Headless`](super::Headless) run. The next frame sees it just as it would
/// from a window. Positions are in logical pixels; a position that is not finite is ignored.
///
/// ```
/// # use quadrille::prelude::*;
/// let mut headless = Headless::new(Config::new().size(64, 64))?;
/// headless.input().press(Key::Right).move_mouse(vec2(10.0, 20.0)).tap(Button::Left);
/// headless.step(|_, app| assert!(app.input().pressed(Button::Left)))?;
/// headless.step(|_, app| assert_eq!(app.input().arrows(), Vec2::X))?;
/// # Ok::<(), quadrille::Error>(())
/// ```
#[derive(Debug)]
pub struct InputScript<'a>(pub(in crate::app) &'a mut App);

impl InputScript<'_> {
    /// Puts a key or button down until it is released. For a key that is down already, this is a
    /// key repeat. It types no character: [`type_text`](Self::type_text) does.
    pub fn press(&mut self, control: impl Into<Control>) -> &mut Self {
        let input = &mut self.0.input;
        match control.into() {
            Control::Key(key) => input.key_down(key, None, input.modifiers()),
            Control::Button(button) => input.set_button(button, true),
            #[cfg(feature = "gamepad")]
            Control::Pad(button) => _ = self.set_pad(0, button, 1.0),
        }
        self
    }

    /// Releases a key or button.
    pub fn release(&mut self, control: impl Into<Control>) -> &mut Self {
        match control.into() {
            #[cfg(feature = "gamepad")]
            Control::Pad(button) => _ = self.set_pad(0, button, 0.0),
            Control::Key(key) => self.0.input.release(key),
            Control::Button(button) => self.0.input.set_button(button, false),
        }
        self
    }

    /// Presses and releases a key or button between two frames.
    pub fn tap(&mut self, control: impl Into<Control>) -> &mut Self {
        let control = control.into();
        self.press(control).release(control)
    }

    /// Types the characters of `text`. A line feed taps Enter and a tab taps Tab; no other key is
    /// pressed.
    pub fn type_text(&mut self, text: &str) -> &mut Self {
        self.0.input.preedit = None;
        for c in text.chars() {
            match c {
                '\n' => _ = self.tap(Key::Enter),
                '\t' => _ = self.tap(Key::Tab),
                _ => self.0.input.type_text(c.encode_utf8(&mut [0; 4]), self.0.input.modifiers()),
            }
        }
        self
    }

    /// Shows `text` as an input method's pre-edit text, with the caret at its end. Empty text ends the
    /// composition, and [`type_text`](Self::type_text) then gives the result. As in a window, it shows only
    /// if the last frame [asked for text](App::request_text_input).
    pub fn compose(&mut self, text: &str) -> &mut Self {
        self.compose_selecting(text, text.len()..text.len())
    }

    /// Shows `text` as pre-edit text, with this byte range as its [`selection`](Preedit::selection).
    pub fn compose_selecting(&mut self, text: &str, selection: Range<usize>) -> &mut Self {
        self.0.input.preedit = self.0.text_input().and(Preedit::new(text, Some(selection)));
        self
    }

    /// Changes the keyboard layout by giving each physical key a character. The initial layout is US.
    ///
    /// ```
    /// # use quadrille::prelude::*;
    /// let mut headless = Headless::new(Config::new().size(8, 8))?;
    /// headless.input().set_layout([(Key::W, 'z'), (Key::Z, 'w')]).press(Key::LeftControl).tap(Key::W);
    /// assert!(headless.app().input().pressed(Key::W) && headless.app().input().shortcut(Key::Z));
    /// # Ok::<(), quadrille::Error>(())
    /// ```
    pub fn set_layout(&mut self, keys: impl IntoIterator<Item = (Key, char)>) -> &mut Self {
        keys.into_iter()
            .for_each(|(place, character)| _ = self.0.input.layout.set(place, character));
        self
    }

    /// Changes [`Input::is_mac`](crate::Input::is_mac). Command is then [`Key::LeftSuper`].
    pub fn set_mac(&mut self, is_mac: bool) -> &mut Self {
        self.0.input.is_mac = is_mac;
        self
    }

    /// Moves the pointer, which starts at the origin, to `position`.
    pub fn move_mouse(&mut self, position: Vec2) -> &mut Self {
        self.0.input.move_mouse(position);
        self
    }

    /// Takes the pointer off the canvas, until it next moves.
    pub fn leave(&mut self) -> &mut Self {
        self.0.input.leave();
        self
    }

    /// Scrolls with a touchpad, in the units of [`Input::wheel_pixels`](crate::Input::wheel_pixels).
    pub fn scroll_pixels(&mut self, pixels: Vec2) -> &mut Self {
        self.0.input.scroll(pixels / PIXELS_PER_NOTCH, pixels);
        self
    }

    /// Turns the wheel, in the units of [`Input::wheel`](crate::Input::wheel).
    pub fn scroll(&mut self, notches: Vec2) -> &mut Self {
        self.0.input.scroll(notches, notches * PIXELS_PER_NOTCH);
        self
    }

    /// Puts the finger `id` down, moves it or lifts it. Every phase but [`Started`](TouchPhase::Started) is
    /// ignored for a finger that is not down.
    pub fn touch(&mut self, id: u64, phase: TouchPhase, position: Vec2) -> &mut Self {
        self.0.input.touch(Touch { id, position, phase });
        self
    }

    /// Drops a file that holds `bytes` on the window. Nothing need exist at `path`.
    pub fn drop_file(&mut self, path: impl Into<PathBuf>, bytes: impl Into<Vec<u8>>) -> &mut Self {
        self.0.input.dropped.push(DroppedFile::new(path.into(), bytes.into()));
        self
    }

    /// Clicks the window's close button. After the next frame, [`App::is_quitting`] tells whether
    /// the program agreed.
    pub fn request_close(&mut self) -> &mut Self {
        self.0.close_requested = true;
        self
    }

    /// Gives the window the focus, or takes it away, which releases everything held.
    pub fn set_focus(&mut self, has_focus: bool) -> &mut Self {
        self.0.set_focus(has_focus);
        self
    }

    /// Minimises the window, which also takes its focus, or brings it back. In between, a step draws
    /// no frame, except to answer a request to close.
    pub fn set_minimized(&mut self, minimized: bool) -> &mut Self {
        self.0.is_minimized = minimized;
        self.set_focus(!minimized)
    }

    /// Maximises or restores the window, as the user would. The frames keep their size.
    pub fn set_maximized(&mut self, maximized: bool) -> &mut Self {
        self.0.controls().maximized = maximized;
        self
    }

    /// Drags the window, which starts at the origin, to this [`position`](App::position).
    pub fn move_window(&mut self, position: Vec2) -> &mut Self {
        if position.is_finite() {
            self.0.desktop.move_window(position);
        }
        self
    }

    /// Replaces the monitors. At first there is one, of 1920 by 1080 logical pixels at 60 Hz. The scale of
    /// the frames stays as it is.
    pub fn set_monitors(&mut self, monitors: impl IntoIterator<Item = Monitor>) -> &mut Self {
        self.0.desktop.monitors = monitors.into_iter().collect();
        self.move_window(self.0.position().unwrap_or_default())
    }

    /// Changes the system's theme, which starts as none.
    pub fn set_theme(&mut self, theme: impl Into<Option<Theme>>) -> &mut Self {
        self.0.desktop.theme = theme.into();
        self
    }
}
