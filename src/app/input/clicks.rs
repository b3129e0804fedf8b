//! Counts double and triple clicks.

use glam::Vec2;

use crate::app::Button;

/// The limits between the clicks of a double click: the pause in seconds, and the distance in logical pixels.
const LONGEST_PAUSE: f64 = 0.5;
const FURTHEST: f32 = 4.0;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Clicks {
    pub count: u32,
    last: Option<(Button, Vec2, f64)>,
}

impl Clicks {
    pub fn add(&mut self, button: Button, at: Vec2, time: f64) {
        let follows = self.last.replace((button, at, time)).is_some_and(|(last, place, then)| {
            last == button && place.distance(at) <= FURTHEST && time - then <= LONGEST_PAUSE
        });
        self.count = if follows { self.count.saturating_add(1) } else { 1 };
    }
}
