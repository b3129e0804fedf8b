//! Where the parts of the window are.

use std::ops::Range;

use quadrille::prelude::*;

#[derive(Clone, Copy, Default)]
pub struct Areas {
    pub header: Rect,
    pub gutter: Rect,
    pub text: Rect,
    pub track: Rect,
    pub status: Rect,
}

impl Areas {
    /// `numbers` is the width that line numbers need.
    pub fn new(window: Vec2, numbers: f32) -> Self {
        let header = Rect::new(0.0, 0.0, window.x, 44.0);
        let status = Rect::new(0.0, window.y - 34.0, window.x, 34.0);
        let (top, height) = (header.h + 6.0, (status.y - header.h - 12.0).max(1.0));
        let gutter = Rect::new(0.0, top, numbers.round() + 16.0, height);
        let track = Rect::new(window.x - 16.0, top, 16.0, height);
        let text = Rect::new(gutter.w + 18.0, top, (track.x - gutter.w - 22.0).max(1.0), height);
        Self { header, gutter, text, track, status }
    }

    /// The scrollbar's thumb, when the offsets in `shown` of a file are in view.
    pub fn thumb(&self, shown: Range<f64>, end: u64) -> Rect {
        let (length, track) = (shown.end - shown.start, self.track);
        let height = (track.h * (length / end as f64) as f32).max(36.0).min(track.h);
        let share = shown.start / (end as f64 - length).max(1.0);
        Rect::new(track.x, track.y + (track.h - height) * share as f32, track.w, height)
    }
}
