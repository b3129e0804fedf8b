//! Fingers on a touch screen.

use glam::Vec2;

/// A finger on the screen, from [`Input::touches`](super::Input::touches).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Touch {
    /// The finger's ID, which is constant while it is down. A later finger may reuse it.
    pub id: u64,
    /// Where the finger was last seen, in logical pixels from the canvas's top left corner.
    pub position: Vec2,
    /// What the finger did since the last frame.
    pub phase: TouchPhase,
}

/// What a finger did since the last frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TouchPhase {
    /// The finger came down.
    Started,
    /// The finger moved.
    Moved,
    /// The finger stayed where it was.
    Held,
    /// The finger was lifted.
    Ended,
    /// The system took the touch for a gesture, or the window lost the focus.
    Cancelled,
}

impl TouchPhase {
    pub(super) fn is_last(self) -> bool {
        matches!(self, Self::Ended | Self::Cancelled)
    }
}

/// The touches of one frame.
#[derive(Clone, Debug, Default)]
pub(super) struct Touches(Vec<TouchEntry>);

#[derive(Clone, Copy, Debug)]
struct TouchEntry {
    touch: Touch,
    /// Whether the finger is still down. The phase cannot tell, as a quick tap keeps its `Started` entry.
    is_down: bool,
}

impl Touches {
    pub fn iter(&self) -> impl Iterator<Item = Touch> {
        self.0.iter().map(|entry| entry.touch)
    }

    /// The finger that has been down longest.
    pub fn first_down(&self) -> Option<Touch> {
        self.down().next()
    }

    pub fn down(&self) -> impl Iterator<Item = Touch> {
        self.0.iter().filter(|entry| entry.is_down).map(|entry| entry.touch)
    }

    fn find_down(&mut self, id: u64) -> Option<&mut TouchEntry> {
        self.0.iter_mut().find(|entry| entry.is_down && entry.touch.id == id)
    }

    /// Applies a touch event. An event for a finger that never came down is ignored.
    pub fn apply(&mut self, touch: Touch) {
        let Some(entry) = self.find_down(touch.id) else {
            if touch.phase == TouchPhase::Started {
                self.0.push(TouchEntry { touch, is_down: true });
            }
            return;
        };
        let is_new = entry.touch.phase == TouchPhase::Started;
        if touch.phase.is_last() {
            entry.is_down = false;
            if is_new {
                self.0.push(TouchEntry { touch, is_down: false });
            } else {
                entry.touch = touch;
            }
        } else if touch.position != entry.touch.position {
            // Browsers report every finger as moved when one does.
            let phase = if is_new { TouchPhase::Started } else { TouchPhase::Moved };
            entry.touch = Touch { phase, ..touch };
        }
    }

    /// Adds what happened in a later frame.
    pub fn merge(&mut self, later: &Self) {
        for &entry in &later.0 {
            match self.find_down(entry.touch.id) {
                Some(_) => self.apply(entry.touch),
                None => self.0.push(entry),
            }
        }
    }

    pub fn end_frame(&mut self) {
        self.0.retain_mut(|entry| {
            entry.touch.phase = TouchPhase::Held;
            entry.is_down
        });
    }
}
