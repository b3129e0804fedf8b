//! The order of what the pointer does, which one state for each frame would lose.
//!
//! A motion after a click waits for the next frame, and all else of the pointer waits behind it. Each frame then
//! takes one motion or one run of clicks. A new press ends the wait, so the pointer is never over three frames late.

use glam::Vec2;

use super::{Button, Control, Input};

/// The logical pixels that count as a notch of the wheel.
pub(in crate::app) const PIXELS_PER_NOTCH: f32 = 40.0;

#[derive(Clone, Copy, Debug)]
pub(super) struct Motion {
    pub to: Vec2,
    pub travel: Vec2,
    pub is_hovered: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Step {
    Motion(Motion),
    /// Whether it is down.
    Button(Button, bool),
}

impl Input {
    pub(in crate::app) fn move_mouse(&mut self, to: Vec2) {
        self.add_motion(Motion { to, travel: to - self.latest().to, is_hovered: true });
    }

    /// A system reports the pointer, perhaps outside a canvas of this `size`. There it is followed only during a
    /// drag, and so it jumps to where it comes back. During a grab the system reports its travel apart.
    pub(in crate::app) fn track_mouse(&mut self, to: Vec2, size: Vec2, is_grabbed: bool) {
        let is_hovered = to.cmpge(Vec2::ZERO).all() && to.cmplt(size).all();
        let (from, is_dragged) = (self.latest(), self.keys.held & Self::buttons() != 0);
        let travels = (from.is_hovered || is_dragged) && !is_grabbed;
        let travel = if travels { to - from.to } else { Vec2::ZERO };
        match is_hovered || is_dragged {
            true => self.add_motion(Motion { to, travel, is_hovered }),
            false => self.leave(),
        }
    }

    pub(in crate::app) fn leave(&mut self) {
        self.add_motion(Motion { is_hovered: false, travel: Vec2::ZERO, ..self.latest() });
    }

    pub(in crate::app) fn set_button(&mut self, button: Button, is_down: bool) {
        self.backlog.push(Step::Button(button, is_down));
        if is_down || self.backlog.len() == 1 {
            self.catch_up(self.backlog.len());
        }
    }

    pub(super) fn add_motion(&mut self, motion: Motion) {
        let from = self.latest();
        if !motion.to.is_finite() || (motion.to, motion.is_hovered) == (from.to, from.is_hovered) {
            return;
        }
        match self.backlog.last_mut() {
            Some(Step::Motion(last)) => {
                *last = Motion { travel: last.travel + motion.travel, ..motion }
            }
            _ => self.backlog.push(Step::Motion(motion)),
        }
        if self.backlog.len() == 1 && !self.has_click() {
            self.catch_up(1);
        }
    }

    /// Gives the coming frame its share of what has waited. False if nothing has.
    pub(in crate::app) fn take_from_backlog(&mut self) -> bool {
        let clicks = self.backlog.iter().take_while(|it| matches!(it, Step::Button(..))).count();
        let count = clicks.max(1).min(self.backlog.len());
        self.catch_up(count);
        count > 0
    }

    /// Takes in the first `count` steps that wait.
    pub(super) fn catch_up(&mut self, count: usize) {
        for _ in 0..count {
            match self.backlog.remove(0) {
                Step::Motion(Motion { to, travel, is_hovered }) => {
                    (self.mouse, self.is_hovered) = (to, is_hovered);
                    self.mouse_delta += travel;
                }
                Step::Button(button, true)
                    if self.keys.held & Control::Button(button).bit() == 0 =>
                {
                    self.clicks.add(button, self.mouse, self.now);
                    self.press(button);
                }
                Step::Button(_, true) => {}
                Step::Button(button, false) => self.release(button),
            }
        }
    }

    /// Whether a button has gone down or up in this frame.
    pub(super) fn has_click(&self) -> bool {
        (self.keys.pressed | self.keys.released) & Self::buttons() != 0
    }

    fn buttons() -> u128 {
        Button::ALL.into_iter().fold(0, |set, button| set | Control::Button(button).bit())
    }

    /// Where the pointer is after all that waits.
    fn latest(&self) -> Motion {
        let now = Motion { to: self.mouse, travel: Vec2::ZERO, is_hovered: self.is_hovered };
        self.backlog
            .iter()
            .fold(now, |last, step| if let Step::Motion(it) = step { *it } else { last })
    }
}
