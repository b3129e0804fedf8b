//! The state of the keyboard, the mouse and the touch screen.

mod clicks;
mod layout;
mod pointer;

use glam::{Vec2, vec2};

use self::clicks::Clicks;
use self::layout::Layout;
pub(super) use self::pointer::PIXELS_PER_NOTCH;
use self::pointer::{Motion, Step};
use super::touch::Touches;
use super::{
    Button, Control, DroppedFile, Key, Modifiers, Preedit, Touch, TouchPhase, Typed, typing,
};

/// The keyboard, the mouse and the touch screen, as they stand at the start of a frame.
///
/// A tap that begins and ends between two frames is both [`pressed`](Self::pressed) and
/// [`released`](Self::released) in the second. When the window loses the focus, everything held is
/// released.
///
/// In a frame in which a button goes down or up, the [`mouse`](Self::mouse) is where that happened. What it
/// did next comes in the following frames, so even the quickest drag has both its ends.
///
/// ```
/// # use quadrille::prelude::*;
/// fn clicked(button: Rect, input: &Input) -> bool {
///     input.pressed(Button::Left) && button.contains(input.mouse())
/// }
/// ```
#[derive(Clone, Debug)]
pub struct Input {
    // Sets of `Control::bit`.
    held: u128,
    pressed: u128,
    released: u128,
    /// Hidden from the program until they are let go.
    taken: u128,
    /// A key has the bit of its place beside it.
    typed: Vec<(Typed, u128)>,
    pub(super) preedit: Option<Preedit>,
    layout: Layout,
    clicks: Clicks,
    /// The time of the events that are coming in, in seconds.
    pub(super) now: f64,
    mouse: Vec2,
    is_hovered: bool,
    pub(super) mouse_delta: Vec2,
    /// What the pointer has done that waits for later frames.
    backlog: Vec<Step>,
    pub(super) wheel: Vec2,
    pub(super) wheel_pixels: Vec2,
    touches: Touches,
    /// The finger that acts as the mouse.
    mouse_finger: Option<u64>,
    pub(super) dropped: Vec<DroppedFile>,
    /// In the order of their players.
    #[cfg(feature = "gamepad")]
    pub(super) gamepads: Vec<super::Gamepad>,
    /// Gamepads report to every window, whichever has the focus.
    #[cfg(feature = "gamepad")]
    pub(super) ignores_gamepads: bool,
}

impl Input {
    pub(super) fn new() -> Self {
        Self {
            held: 0,
            pressed: 0,
            released: 0,
            taken: 0,
            typed: Vec::new(),
            preedit: None,
            layout: Layout::us(),
            clicks: Clicks::default(),
            now: 0.0,
            mouse: Vec2::ZERO,
            is_hovered: false,
            mouse_delta: Vec2::ZERO,
            backlog: Vec::new(),
            wheel: Vec2::ZERO,
            wheel_pixels: Vec2::ZERO,
            touches: Touches::default(),
            mouse_finger: None,
            dropped: Vec::new(),
            #[cfg(feature = "gamepad")]
            gamepads: Vec::new(),
            #[cfg(feature = "gamepad")]
            ignores_gamepads: false,
        }
    }

    /// Whether a [`Key`] or [`Button`] is down. A key is a place on the keyboard, whatever the layout.
    pub fn held(&self, control: impl Into<Control>) -> bool {
        self.held & !self.taken & control.into().bit() != 0
    }

    /// Whether a key or button went down since the last frame. Key repeat does not count.
    pub fn pressed(&self, control: impl Into<Control>) -> bool {
        self.pressed & !self.taken & control.into().bit() != 0
    }

    /// Whether a key went down or repeated since the last frame, at the rate of the user's keyboard
    /// settings. It suits stepping through a menu.
    pub fn repeated(&self, key: Key) -> bool {
        self.typed.iter().any(|(_, place)| place & !self.taken == Control::Key(key).bit())
    }

    /// Whether the user typed `key` with just [`Modifiers::SHORTCUT`], as in Ctrl+S, on any layout.
    /// [`Key::Plus`] also takes the keypad's plus, and the key of = and + with or without Shift.
    pub fn shortcut(&self, key: Key) -> bool {
        let has =
            |key, more| self.typed().any(|it| it == Typed::Key(key, Modifiers::SHORTCUT | more));
        let has_other_plus = || {
            has(Key::NumpadAdd, Modifiers::NONE)
                || [Modifiers::NONE, Modifiers::SHIFT].into_iter().any(|it| has(Key::Equal, it))
        };
        has(key, Modifiers::NONE) || key == Key::Plus && has_other_plus()
    }

    /// What is written on the key at `place`, to tell the user: for [`Key::W`], "Z" on a French layout and
    /// "Ц" on a Russian one. A key that types nothing has an English name, such as "Page Up".
    pub fn label(&self, place: Key) -> String {
        self.layout.label(place)
    }

    /// What the user is composing with a dead key, or with an [input method](crate::App::request_text_input).
    /// The result comes in [`typed`](Self::typed).
    pub fn preedit(&self) -> Option<&Preedit> {
        self.preedit.as_ref()
    }

    /// How many clicks in a row the latest press of a button made: 2 for a double click. Each must come
    /// within half a second and 4 pixels of the last.
    pub fn click_count(&self) -> u32 {
        self.clicks.count
    }

    /// The characters and keystrokes since the last frame, in the order typed, with key repeat.
    ///
    /// ```
    /// # use quadrille::prelude::*;
    /// fn edit(line: &mut String, app: &App) {
    ///     for typed in app.input().typed() {
    ///         match typed {
    ///             Typed::Char(c) => line.push(c),
    ///             Typed::Key(Key::Backspace, _) => _ = line.pop(),
    ///             Typed::Key(Key::V, Modifiers::SHORTCUT) => line.extend(app.clipboard()),
    ///             _ => {}
    ///         }
    ///     }
    /// }
    /// ```
    pub fn typed(&self) -> impl Iterator<Item = Typed> {
        self.seen().map(|(typed, _)| typed)
    }

    fn seen(&self) -> impl Iterator<Item = (Typed, u128)> {
        self.typed.iter().copied().filter(|(_, place)| self.taken & place == 0)
    }

    /// The modifier keys that are down, as for a click with Shift.
    pub fn modifiers(&self) -> Modifiers {
        [
            (Key::LeftShift, Key::RightShift, Modifiers::SHIFT),
            (Key::LeftControl, Key::RightControl, Modifiers::CONTROL),
            (Key::LeftAlt, Key::RightAlt, Modifiers::ALT),
            (Key::LeftSuper, Key::RightSuper, Modifiers::SUPER),
        ]
        .into_iter()
        .filter(|&(left, right, _)| self.held(left) || self.held(right))
        .fold(Modifiers::NONE, |set, (.., modifier)| set | modifier)
    }

    /// Whether a key or button went up since the last frame.
    pub fn released(&self, control: impl Into<Control>) -> bool {
        self.released & !self.taken & control.into().bit() != 0
    }

    /// Where the pointer was last seen, in logical pixels from the canvas's top left corner.
    pub fn mouse(&self) -> Vec2 {
        self.mouse
    }

    /// Where the pointer is, or none if it is not over the canvas, as after a finger is lifted. Highlight
    /// by this.
    pub fn hover(&self) -> Option<Vec2> {
        self.is_hovered.then_some(self.mouse)
    }

    /// How far the mouse moved since the last frame, in logical pixels. During a
    /// [grab](crate::App::set_cursor_grab) it is in the mouse's own units, of about a pixel, and
    /// does not stop at the window's edge.
    pub fn mouse_delta(&self) -> Vec2 {
        self.mouse_delta
    }

    /// The fingers that are down, and those lifted since the last frame. One that came and went
    /// between two frames is listed twice, as started and as ended.
    ///
    /// A finger that lands while no other is down also acts as the mouse and its left button.
    pub fn touches(&self) -> impl Iterator<Item = Touch> {
        self.touches.iter()
    }

    /// The files dropped on the window since the last frame.
    pub fn dropped_files(&self) -> &[DroppedFile] {
        &self.dropped
    }

    /// The notches that the wheel turned since the last frame. Scrolling up gives a positive `y`
    /// and scrolling right a positive `x`. A touchpad may give fractions.
    pub fn wheel(&self) -> Vec2 {
        self.wheel
    }

    /// The same as a distance to scroll by, in logical pixels: a touchpad's own, and 40 for a notch of a
    /// wheel unless a browser says otherwise.
    pub fn wheel_pixels(&self) -> Vec2 {
        self.wheel_pixels
    }

    /// The direction in which the arrow keys point: of length 1, diagonals too, or zero. Up is
    /// negative `y`, as on the canvas. A tap shorter than a frame counts for one frame.
    pub fn arrows(&self) -> Vec2 {
        self.direction([Key::Up, Key::Left, Key::Down, Key::Right])
    }

    /// The same as [`arrows`](Self::arrows), for the places of W, A, S and D on a US layout.
    pub fn wasd(&self) -> Vec2 {
        self.direction([Key::W, Key::A, Key::S, Key::D])
    }

    pub(super) fn direction(&self, keys: [impl Into<Control> + Copy; 4]) -> Vec2 {
        let [up, left, down, right] =
            keys.map(|key| f32::from(self.held(key) || self.pressed(key)));
        vec2(right - left, down - up).normalize_or_zero()
    }

    pub(super) fn press(&mut self, control: impl Into<Control>) {
        let control = control.into();
        self.pressed |= control.bit() & !self.held;
        self.hold(control);
    }

    /// It is down, but that is no press.
    pub(super) fn hold(&mut self, control: impl Into<Control>) {
        self.held |= control.into().bit();
    }

    pub(super) fn set_label(&mut self, place: Key, character: char) {
        self.layout.set(place, character);
    }

    /// A key goes down, or repeats. The system may have a `name` for what it means.
    pub(super) fn strike(&mut self, key: Key, name: Option<Key>, held: Modifiers) {
        let meaning = name.filter(|_| key.follows_num_lock()).unwrap_or(self.layout.meaning(key));
        self.press(key);
        self.typed.push((Typed::Key(meaning, held), Control::Key(key).bit()));
    }

    pub(super) fn type_text(&mut self, text: &str, held: Modifiers) {
        let characters = text.chars().filter(|it| typing::is_text(*it, held));
        self.typed.extend(characters.map(|it| (Typed::Char(it), 0)));
    }

    pub(super) fn release(&mut self, control: impl Into<Control>) {
        let bit = control.into().bit();
        self.released |= bit & self.held;
        self.held &= !bit;
    }

    pub(super) fn release_all(&mut self) {
        self.catch_up(self.backlog.len());
        self.released |= std::mem::take(&mut self.held);
    }

    pub(super) fn scroll(&mut self, notches: Vec2, pixels: Vec2) {
        if pixels.is_finite() {
            (self.wheel, self.wheel_pixels) = (self.wheel + notches, self.wheel_pixels + pixels);
        }
    }

    pub(super) fn touch(&mut self, touch: Touch) {
        if !touch.position.is_finite() {
            return;
        }
        if touch.phase == TouchPhase::Started && self.touches.first_down().is_none() {
            self.mouse_finger = Some(touch.id);
            self.add_motion(Motion { to: touch.position, travel: Vec2::ZERO, is_hovered: true });
            self.set_button(Button::Left, true);
        } else if self.mouse_finger == Some(touch.id) {
            self.move_mouse(touch.position);
            if touch.phase.is_last() {
                self.mouse_finger = None;
                self.set_button(Button::Left, false);
                self.leave();
            }
        }
        self.touches.apply(touch);
    }

    pub(super) fn cancel_touches(&mut self) {
        while let Some(touch) = self.touches.first_down() {
            self.touch(Touch { phase: TouchPhase::Cancelled, ..touch });
        }
    }

    /// Adds what the program can see of a later frame, as if no frame had ended in between.
    pub(super) fn absorb(&mut self, later: &Self) {
        let had_click = self.has_click();
        self.held = later.held & !later.taken;
        self.pressed |= later.pressed & !later.taken;
        self.released |= later.released & !later.taken;
        self.typed.extend(later.seen());
        self.preedit.clone_from(&later.preedit);
        (self.layout, self.clicks) = (later.layout.clone(), later.clicks);
        // The place of a click that no step has seen yet stays.
        if !had_click || later.has_click() {
            (self.mouse, self.is_hovered) = (later.mouse, later.is_hovered);
        }
        self.mouse_delta += later.mouse_delta;
        self.scroll(later.wheel, later.wheel_pixels);
        self.touches.absorb(&later.touches);
        self.dropped.extend_from_slice(&later.dropped);
        #[cfg(feature = "gamepad")]
        {
            self.gamepads = super::Gamepad::merged(&self.gamepads, &later.gamepads);
        }
    }

    /// Whether the control was pressed. If so, the program sees nothing of that press.
    pub(super) fn take(&mut self, control: impl Into<Control>) -> bool {
        let bit = self.pressed & control.into().bit();
        self.pressed &= !bit;
        self.taken |= bit;
        bit != 0
    }

    /// Whether a press that was taken still lasts.
    pub(super) fn is_taken(&self, control: impl Into<Control>) -> bool {
        self.taken & self.held & control.into().bit() != 0
    }

    /// Ends a frame that the program did not see. Releases, touches and files wait for one that it
    /// does.
    pub(super) fn skip_frame(&mut self) {
        self.forget_frame();
        self.catch_up(self.backlog.len());
    }

    fn forget_frame(&mut self) {
        self.released &= !self.taken;
        (self.pressed, self.mouse_delta) = (0, Vec2::ZERO);
        (self.wheel, self.wheel_pixels) = (Vec2::ZERO, Vec2::ZERO);
        self.taken &= self.held;
        self.typed.clear();
        #[cfg(feature = "gamepad")]
        self.gamepads.iter_mut().for_each(super::Gamepad::skip_frame);
    }

    /// Forgets the changes that a frame has now seen.
    pub(super) fn end_frame(&mut self) {
        self.forget_frame();
        self.released = 0;
        #[cfg(feature = "gamepad")]
        self.gamepads.iter_mut().for_each(super::Gamepad::end_frame);
        self.touches.end_frame();
        self.dropped.clear();
    }
}

#[cfg(test)]
mod tests;
