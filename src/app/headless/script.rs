//! Input that a test makes up.

use std::path::PathBuf;

use glam::Vec2;

use crate::app::{App, Control, DroppedFile, Key, Preedit, Touch, TouchPhase};

/// Plays the user's part in a [`Headless`](super::Headless) run. The next frame sees what is done
/// here just as it would from a window. Positions are in logical pixels; one that is not finite is
/// ignored.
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
            Control::Key(key) => input.strike(key, input.modifiers()),
            Control::Button(button) => input.press(button),
            #[cfg(feature = "gamepad")]
            Control::Pad(button) => _ = self.set_pad(0, button, 1.0),
        }
        self
    }

    /// Lets a key or button go.
    pub fn release(&mut self, control: impl Into<Control>) -> &mut Self {
        match control.into() {
            #[cfg(feature = "gamepad")]
            Control::Pad(button) => _ = self.set_pad(0, button, 0.0),
            control => self.0.input.release(control),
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
                _ => self.0.input.type_char(c, self.0.input.modifiers()),
            }
        }
        self
    }

    /// Shows `text` as an input method does while it is composed, with its caret at the end. Empty text
    /// ends that, and [`type_text`](Self::type_text) then gives the result. As in a window, it shows only if
    /// the last frame [asked for text](App::request_text_input).
    pub fn compose(&mut self, text: &str) -> &mut Self {
        self.0.input.preedit = self.0.text_input().and(Preedit::new(text, text.len()));
        self
    }

    /// Changes the keyboard layout, which starts as that of the US: each place gets a character.
    ///
    /// ```
    /// # use quadrille::prelude::*;
    /// let mut headless = Headless::new(Config::new().size(8, 8))?;
    /// headless.input().set_layout([(Key::W, 'z'), (Key::Z, 'w')]).press(Key::LeftControl).tap(Key::W);
    /// assert!(headless.app().input().pressed(Key::W) && headless.app().input().shortcut(Key::Z));
    /// # Ok::<(), quadrille::Error>(())
    /// ```
    pub fn set_layout(&mut self, keys: impl IntoIterator<Item = (Key, char)>) -> &mut Self {
        keys.into_iter().for_each(|(place, character)| self.0.input.set_label(place, character));
        self
    }

    /// Moves the pointer, which starts at the origin, to `position`.
    pub fn move_mouse(&mut self, position: Vec2) -> &mut Self {
        self.0.input.move_mouse(position);
        self
    }

    /// Turns the wheel, in the units of [`Input::wheel`](crate::Input::wheel).
    pub fn scroll(&mut self, notches: Vec2) -> &mut Self {
        self.0.input.scroll(notches);
        self
    }

    /// Puts the finger `id` down, moves it or lifts it. All but [`Started`](TouchPhase::Started)
    /// are ignored for a finger that is not down.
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
}
