use glam::{Vec2, vec2};

use super::{Control, Key, Modifiers, Typed, typing};

/// The keyboard and the mouse, as they stand at the start of a frame.
///
/// A tap that begins and ends between two frames is both [`pressed`](Self::pressed) and
/// [`released`](Self::released) in the second. When the window loses the focus, everything held is
/// released.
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
    typed: Vec<Typed>,
    pub(super) mouse: Vec2,
    pub(super) wheel: Vec2,
}

impl Input {
    pub(super) fn new() -> Self {
        Self {
            held: 0,
            pressed: 0,
            released: 0,
            taken: 0,
            typed: Vec::new(),
            mouse: Vec2::ZERO,
            wheel: Vec2::ZERO,
        }
    }

    /// Whether a [`Key`] or [`Button`](super::Button) is down.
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
        self.typed().any(|typed| matches!(typed, Typed::Key(struck, _) if struck == key))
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
        self.typed.iter().copied().filter(|typed| match *typed {
            Typed::Key(key, _) => self.taken & Control::Key(key).bit() == 0,
            Typed::Char(_) => true,
        })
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

    /// The notches that the wheel turned since the last frame. Scrolling up gives a positive `y`
    /// and scrolling right a positive `x`. A touchpad may give fractions.
    pub fn wheel(&self) -> Vec2 {
        self.wheel
    }

    /// The direction in which the arrow keys point: of length 1, diagonals too, or zero. Up is
    /// negative `y`, as on the canvas. A tap shorter than a frame counts for one frame.
    pub fn arrows(&self) -> Vec2 {
        self.direction([Key::Up, Key::Left, Key::Down, Key::Right])
    }

    /// The same as [`arrows`](Self::arrows), for the keys W, A, S and D.
    pub fn wasd(&self) -> Vec2 {
        self.direction([Key::W, Key::A, Key::S, Key::D])
    }

    fn direction(&self, keys: [Key; 4]) -> Vec2 {
        let [up, left, down, right] =
            keys.map(|key| f32::from(self.held(key) || self.pressed(key)));
        vec2(right - left, down - up).normalize_or_zero()
    }

    pub(super) fn press(&mut self, control: impl Into<Control>) {
        let bit = control.into().bit();
        self.pressed |= bit & !self.held;
        self.held |= bit;
    }

    /// A key goes down, or repeats.
    pub(super) fn strike(&mut self, key: Key, held: Modifiers) {
        self.press(key);
        self.typed.push(Typed::Key(key, held));
    }

    pub(super) fn type_char(&mut self, c: char, held: Modifiers) {
        if typing::is_text(c, held) {
            self.typed.push(Typed::Char(c));
        }
    }

    pub(super) fn release(&mut self, control: impl Into<Control>) {
        let bit = control.into().bit();
        self.released |= bit & self.held;
        self.held &= !bit;
    }

    pub(super) fn release_all(&mut self) {
        self.released |= std::mem::take(&mut self.held);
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

    /// Ends a frame that the program did not see. Releases wait for one that it does.
    pub(super) fn skip_frame(&mut self) {
        let released = self.released & !self.taken;
        self.end_frame();
        self.released = released;
    }

    /// Forgets the changes that a frame has now seen.
    pub(super) fn end_frame(&mut self) {
        (self.pressed, self.released, self.wheel) = (0, 0, Vec2::ZERO);
        self.taken &= self.held;
        self.typed.clear();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Button;

    /// Whether the control is held, pressed and released in this frame, which then ends.
    fn frame(input: &mut Input, control: impl Into<Control> + Copy) -> [bool; 3] {
        let seen = [input.held(control), input.pressed(control), input.released(control)];
        input.end_frame();
        seen
    }

    #[test]
    fn a_tap_between_two_frames_is_seen_once() {
        let mut input = Input::new();
        input.press(Button::Left);
        input.release(Button::Left);
        assert_eq!(frame(&mut input, Button::Left), [false, true, true]);
        assert_eq!(frame(&mut input, Button::Left), [false, false, false]);
    }

    #[test]
    fn key_repeat_is_not_a_press() {
        let mut input = Input::new();
        input.press(Key::Space);
        assert_eq!(frame(&mut input, Key::Space), [true, true, false]);
        input.press(Key::Space);
        assert_eq!(frame(&mut input, Key::Space), [true, false, false]);
    }

    #[test]
    fn typing_keeps_its_order_and_repeats_for_one_frame() {
        let (mut input, none) = (Input::new(), Modifiers::NONE);
        input.strike(Key::Backspace, none);
        input.end_frame();
        input.type_char('a', none);
        input.strike(Key::Backspace, none);
        input.type_char('\u{8}', none);
        input.type_char('é', none);
        let expected = [Typed::Char('a'), Typed::Key(Key::Backspace, none), Typed::Char('é')];
        assert_eq!(input.typed().collect::<Vec<_>>(), expected);
        assert!(input.repeated(Key::Backspace) && !input.pressed(Key::Backspace));
        input.end_frame();
        assert!(input.typed().next().is_none() && !input.repeated(Key::Backspace));
    }

    #[test]
    fn a_key_that_the_debugger_took_is_not_typed() {
        let mut input = Input::new();
        input.strike(Key::F6, Modifiers::NONE);
        assert!(input.take(Key::F6));
        assert_eq!(input.typed().count(), 0);
    }

    #[test]
    fn either_shift_key_is_shift() {
        let mut input = Input::new();
        input.press(Key::RightShift);
        input.press(Key::LeftAlt);
        assert_eq!(input.modifiers(), Modifiers::SHIFT | Modifiers::ALT);
    }

    #[test]
    fn losing_the_focus_releases_a_key_once() {
        let mut input = Input::new();
        input.press(Key::A);
        input.end_frame();
        input.release_all();
        assert_eq!(frame(&mut input, Key::A), [false, false, true]);
        input.release(Key::A);
        assert_eq!(frame(&mut input, Key::A), [false, false, false]);
    }

    #[test]
    fn diagonals_are_no_faster_and_opposites_cancel() {
        let mut input = Input::new();
        input.press(Key::Up);
        input.press(Key::Right);
        assert!(input.arrows().abs_diff_eq(vec2(1.0, -1.0) / 2f32.sqrt(), 1e-6));
        assert_eq!(input.wasd(), Vec2::ZERO);
        input.press(Key::Left);
        assert_eq!(input.arrows(), Vec2::NEG_Y);
    }
}
