//! Keeps pointer events in order, which a single snapshot of the state per frame would lose.
//!
//! A motion after a click is deferred to the next frame, and later pointer events queue behind it. Each frame
//! takes one motion or one run of clicks. A new press flushes the queue, so the lag is at most three frames.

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
    /// A button, and whether it went down.
    Button(Button, bool),
}

impl Input {
    pub(in crate::app) fn move_mouse(&mut self, to: Vec2) {
        self.add_motion(Motion { to, travel: to - self.latest().to, is_hovered: true });
    }

    /// Handles a pointer position from the system. Outside a canvas of `size` the pointer is tracked only
    /// during a drag, so re-entering adds no travel. During a grab the system reports the travel separately.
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

    /// Applies the coming frame's share of the deferred pointer events. Returns false if there were none.
    pub(in crate::app) fn take_from_backlog(&mut self) -> bool {
        let clicks = self.backlog.iter().take_while(|it| matches!(it, Step::Button(..))).count();
        let count = clicks.max(1).min(self.backlog.len());
        self.catch_up(count);
        count > 0
    }

    /// Applies the first `count` deferred pointer events.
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

    /// The pointer's position after all deferred events.
    fn latest(&self) -> Motion {
        let now = Motion { to: self.mouse, travel: Vec2::ZERO, is_hovered: self.is_hovered };
        self.backlog
            .iter()
            .fold(now, |last, step| if let Step::Motion(it) = step { *it } else { last })
    }
}
