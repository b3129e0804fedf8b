use glam::{Vec2, vec2};

use super::{Control, Key};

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
    pub(super) mouse: Vec2,
    pub(super) wheel: Vec2,
}

impl Input {
    pub(super) fn new() -> Self {
        Self { held: 0, pressed: 0, released: 0, taken: 0, mouse: Vec2::ZERO, wheel: Vec2::ZERO }
    }

    /// Whether a [`Key`] or [`Button`](super::Button) is down.
    pub fn held(&self, control: impl Into<Control>) -> bool {
        self.held & !self.taken & control.into().bit() != 0
    }

    /// Whether a key or button went down since the last frame. Key repeat does not count.
    pub fn pressed(&self, control: impl Into<Control>) -> bool {
        self.pressed & !self.taken & control.into().bit() != 0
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
