//! The rows in view, and scrolling.
//!
//! The position is a row and the few pixels of it that are hidden, never a distance from the top of
//! the file. So it is as exact at row 50 million as at row 1, and needs no other row's height.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use quadrille::prelude::*;

use super::row::Row;
use super::source::Source;

pub struct Page {
    source: Arc<Source>,
    style: TextStyle,
    size: Vec2,
    /// Never empty: an empty file has one empty row.
    rows: VecDeque<Row>,
    /// How far the first row is scrolled to the left and up.
    hidden: Vec2,
}

impl Page {
    pub fn new(source: Arc<Source>, style: TextStyle) -> Self {
        let rows = VecDeque::from([Row::at(&source, 0, &style)]);
        Self { source, style, size: Vec2::ONE, rows, hidden: Vec2::ZERO }
    }

    /// Lays the page out afresh, with the same character at the top, or still at the end.
    pub fn restyle(&mut self, style: TextStyle, size: Vec2) {
        let top = self.rows[0].offset(vec2(0.0, self.hidden.y + 1.0));
        let was_at_end = top > 0 && self.is_at_end();
        (self.style, self.size, self.hidden.x) = (style, size, 0.0);
        if was_at_end { self.seek(1.0) } else { self.put(top, 0.0) }
    }

    /// Shows `source` instead: its end if the old end was in view, or else the same place if it
    /// `has_grown` from the old text, and its start if not.
    pub fn follow(&mut self, source: Arc<Source>, has_grown: bool) {
        let was_at_end = self.is_at_end();
        self.source = source;
        if was_at_end {
            self.seek(1.0);
        } else if has_grown {
            self.rows =
                VecDeque::from([Row::at(&self.source, self.rows[0].range.start, &self.style)]);
            self.scroll(Vec2::ZERO);
        } else {
            self.seek(0.0);
        }
    }

    fn is_at_end(&self) -> bool {
        self.rows().last().is_some_and(|(at, row)| {
            row.range.end == self.source.end() && at.y + row.height < self.size.y + 0.25
        })
    }

    /// Jumps so that the line with the offset `at` is `y` pixels from the top, as far as may be.
    pub fn put(&mut self, at: u64, y: f32) {
        let row = Row::at(&self.source, at, &self.style);
        self.hidden.y = (row.point(at).y - y).round();
        self.rows = VecDeque::from([row]);
        self.scroll(Vec2::ZERO);
    }

    /// Jumps to a share of the way through the file, from 0 to 1.
    pub fn seek(&mut self, share: f32) {
        let at = (self.source.end() as f64 * f64::from(share)) as u64;
        self.put(at, (share * self.size.y - 1.0).max(0.0));
        if share == 1.0 {
            self.scroll(vec2(0.0, self.rows[self.rows.len() - 1].height));
        }
    }

    /// Brings a match into view, unless it is there already.
    pub fn reveal(&mut self, range: &Range<u64>) {
        let place = |page: &Self| {
            page.rows().find_map(|(at, row)| Some(row.rects(range).first()?.translate(at)))
        };
        if place(self).is_none_or(|rect| rect.y < 0.0 || rect.bottom() > self.size.y) {
            self.put(range.start, self.size.y * 0.4);
        }
        if let Some(rect) = place(self).filter(|rect| rect.x < 0.0 || rect.right() > self.size.x) {
            self.scroll(vec2((rect.x - self.size.x * 0.3).round(), 0.0));
        }
    }

    /// Moves the view right and down, loading the rows that come in and dropping those that leave.
    pub fn scroll(&mut self, by: Vec2) {
        self.hidden.y += by.y;
        let mut bottom = self.rows.iter().map(|row| row.height).sum::<f32>() - self.hidden.y;
        while bottom < self.size.y {
            let next = self.rows[self.rows.len() - 1].range.end;
            if next == self.source.end() {
                self.hidden.y -= self.size.y - bottom;
                break;
            }
            let row = Row::at(&self.source, next, &self.style);
            bottom += row.height;
            self.rows.push_back(row);
        }
        while self.hidden.y < 0.0 {
            let Some(previous) = self.rows[0].range.start.checked_sub(1) else {
                // Stopping at the top leaves room below, which more rows may fill.
                self.hidden.y = 0.0;
                if self.rows[self.rows.len() - 1].range.end < self.source.end() {
                    return self.scroll(vec2(by.x, 0.0));
                }
                break;
            };
            self.rows.push_front(Row::at(&self.source, previous, &self.style));
            self.hidden.y += self.rows[0].height;
        }
        while self.rows.len() > 1 && self.hidden.y >= self.rows[0].height {
            self.hidden.y -= self.rows[0].height;
            self.rows.pop_front();
        }
        self.rows.truncate(self.rows().take_while(|(at, _)| at.y < self.size.y).count());

        // The text stays put when the widest row leaves.
        let widest = self.rows.iter().map(|row| row.layout.size().x).fold(0.0, f32::max);
        let limit = (widest - self.size.x).ceil().max(self.hidden.x);
        self.hidden.x = (self.hidden.x + by.x).clamp(0.0, limit);
    }

    /// Each row, with its top left corner.
    pub fn rows(&self) -> impl Iterator<Item = (Vec2, &Row)> {
        self.rows.iter().scan(-self.hidden, |next, row| {
            Some((std::mem::replace(next, *next + vec2(0.0, row.height)), row))
        })
    }

    pub fn rows_mut(&mut self) -> impl Iterator<Item = &mut Row> {
        self.rows.iter_mut()
    }

    /// The row nearest to a point, and the offset there.
    pub fn hit(&self, point: Vec2) -> (&Row, u64) {
        let above = self.rows().take_while(|(at, _)| at.y <= point.y).last();
        let (at, row) = above.unwrap_or((-self.hidden, &self.rows[0]));
        (row, row.offset(point - at))
    }

    /// The offsets in view. Those of a row that is partly hidden are in proportion.
    pub fn shown(&self) -> Range<f64> {
        let offset = |y: f32| {
            let found = self.rows().find(|(at, row)| y < at.y + row.height);
            found.map_or(self.rows[self.rows.len() - 1].range.end as f64, |(at, row)| {
                let length = (row.range.end - row.range.start) as f64;
                row.range.start as f64 + length * f64::from((y - at.y) / row.height)
            })
        };
        offset(0.0)..offset(self.size.y)
    }
}
