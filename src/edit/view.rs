//! The visible part of an editor. Scrolling is relative to a paragraph, so the total height is never needed.

use std::ops::Range;

use glam::{Vec2, vec2};

use super::{LayOut, TextEditor};
use crate::math::Rect;
use crate::text::TextLayout;

/// The width in logical pixels that is kept in view at the caret's right, so that a caret this wide shows.
pub(super) const CARET_ROOM: f32 = 2.0;

/// One of the paragraphs that a [`TextEditor`] has in view.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ShownParagraph {
    /// The paragraph's layout, including any pre-edit text.
    pub layout: TextLayout,
    /// Where to draw the layout, in logical pixels of the window.
    pub position: Vec2,
    /// The paragraph's index in the whole text, from 0.
    pub index: usize,
    /// The paragraph's byte range in the editor's text, without its line feed.
    pub bytes: Range<usize>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct View {
    pub area: Rect,
    /// The byte offset and the index of the first paragraph in view.
    pub top: usize,
    top_index: usize,
    /// The scroll offset: the point of the first paragraph in view that is at the area's top left corner.
    pub scroll: Vec2,
    /// The caret is to be brought into view.
    pub follows_caret: bool,
    paragraphs: Vec<ShownParagraph>,
    selection: Vec<Rect>,
    preedit: Vec<Rect>,
    caret: Option<Rect>,
}

/// A paragraph, and a y coordinate relative to its top.
pub(super) struct Found {
    pub bytes: Range<usize>,
    pub layout: TextLayout,
    pub y: f32,
}

/// # What to draw
///
/// These are as of the last update, in logical pixels of the window. Clip them to the area.
impl TextEditor {
    /// The paragraphs in view, from the top down.
    pub fn paragraphs(&self) -> &[ShownParagraph] {
        &self.view.paragraphs
    }

    /// The rectangles of the visible selection. During composition they cover the part being converted.
    pub fn selection_rects(&self) -> &[Rect] {
        &self.view.selection
    }

    /// Lines to draw under the text that is being composed.
    pub fn preedit_underlines(&self) -> &[Rect] {
        &self.view.preedit
    }

    /// The caret's rectangle, one logical pixel wide. `None` if unfocused or its paragraph is out of view.
    pub fn caret_rect(&self) -> Option<Rect> {
        self.view.caret
    }

    /// The paragraph that lies `y` below the top of the one at `start`, or else the first or the last.
    pub(super) fn find(&self, mut start: usize, mut y: f32, lay_out: LayOut) -> Found {
        while y < 0.0 && start > 0 {
            start = self.place(start - 1).paragraph;
            y += self.shown(start, lay_out).size().y;
        }
        loop {
            let (bytes, layout) = (self.paragraph(start), self.shown(start, lay_out));
            if !(y >= layout.size().y && bytes.end < self.text.len()) {
                return Found { bytes, layout, y };
            }
            (start, y) = (bytes.end + 1, y - layout.size().y);
        }
    }

    /// The layout of the paragraph at `start`, with any text that is being composed in it.
    pub(super) fn shown(&self, start: usize, lay_out: LayOut) -> TextLayout {
        let text = &self.text[self.paragraph(start)];
        let lay_out = |text: &str| {
            let layout = lay_out(text);
            assert!(
                layout.text() == text,
                "a TextEditor's layout must hold the text that it is given"
            );
            layout
        };
        let Some(preedit) = self.preedit.as_ref().filter(|_| start == self.caret.paragraph) else {
            return lay_out(text);
        };
        let (before, after) = text.split_at(self.caret.caret.offset());
        lay_out(&[before, &preedit.text, after].concat())
    }

    /// Scrolls so that the top of the area is `y` below the top of the paragraph that starts at `top`.
    pub(super) fn scroll_to(&mut self, top: usize, y: f32) {
        let view = &mut self.view;
        let passed = self.text[top.min(view.top)..top.max(view.top)].matches('\n').count();
        view.top_index =
            if top < view.top { view.top_index - passed } else { view.top_index + passed };
        (view.top, view.scroll.y) = (top, y);
    }

    /// Clamps the scroll position, and computes the paragraphs and rectangles to draw.
    pub(super) fn arrange(&mut self, lay_out: LayOut, window_has_focus: bool) {
        let (area, caret) = (self.view.area, self.caret);
        let composed = self.preedit.as_ref().map(|it| (caret.caret.offset() + it.cursor).into());
        let caret_in = |layout: &TextLayout| layout.caret_rect(composed.unwrap_or(caret.caret));
        if std::mem::take(&mut self.view.follows_caret) {
            self.reveal(caret_in(&self.shown(caret.paragraph, lay_out)), lay_out);
        }
        let spare = self.fill(lay_out);
        if spare > 0.0 && (self.view.top > 0 || self.view.scroll.y > 0.0) {
            self.view.scroll.y -= spare;
            self.fill(lay_out);
        }

        let (selection, view) = (self.selection(), &mut self.view);
        let widest = view.paragraphs.iter().map(|it| it.layout.size().x).fold(0.0, f32::max);
        view.scroll.x = view.scroll.x.min(widest + CARET_ROOM - area.w).max(0.0);
        view.selection.clear();
        view.preedit.clear();
        view.caret = None;
        for ShownParagraph { layout, position, bytes, .. } in &mut view.paragraphs {
            position.x = area.x - view.scroll.x;
            if !self.is_multiline {
                position.y = area.y + ((area.h - layout.size().y) / 2.0).round();
            }
            let rects =
                |bytes| layout.selection_rects(bytes).into_iter().map(|it| it.translate(*position));
            let [start, end] =
                [selection.start, selection.end].map(|it| it.saturating_sub(bytes.start));
            view.selection.extend(rects(start..end).filter(|_| start < bytes.len()));
            if selection.contains(&bytes.end) {
                view.selection.extend(line_feed(layout).map(|it| it.translate(*position)));
            }
            if bytes.start != caret.paragraph {
                continue;
            }
            let shows_caret = self.has_focus && window_has_focus;
            view.caret =
                shows_caret.then(|| Rect { w: 1.0, ..caret_in(layout).translate(*position) });
            if let Some(preedit) = &self.preedit {
                view.selection
                    .extend(rects(start + preedit.selection.start..start + preedit.selection.end));
                let underline = |it: Rect| Rect { y: it.bottom() - 2.0, h: 1.0, ..it };
                view.preedit.extend(rects(start..start + preedit.text.len()).map(underline));
            }
        }
    }

    /// Scrolls no further than it takes to show this part of the caret's paragraph.
    fn reveal(&mut self, part: Rect, lay_out: LayOut) {
        let (View { area, top, scroll, .. }, own) = (&self.view, self.caret.paragraph);
        let x = scroll.x.max(part.x + CARET_ROOM - area.w).min(part.x);
        let last = self.find(*top, scroll.y + area.h, lay_out);
        if (own, part.y) < (*top, scroll.y) {
            self.scroll_to(own, part.y);
        } else if (own, part.bottom()) > (last.bytes.start, last.y) {
            self.scroll_to(own, (part.bottom() - area.h).min(part.y));
        }
        self.view.scroll.x = x;
    }

    /// Lays out the paragraphs in view, and gives the height that is left below the last.
    fn fill(&mut self, lay_out: LayOut) -> f32 {
        let first = self.find(self.view.top, self.view.scroll.y, lay_out);
        self.scroll_to(first.bytes.start, first.y.max(0.0));
        self.view.paragraphs.clear();
        let (area, mut start, mut y) = (self.view.area, self.view.top, -self.view.scroll.y);
        loop {
            let (bytes, layout) = (self.paragraph(start), self.shown(start, lay_out));
            let (position, height) = (vec2(area.x, area.y + y), layout.size().y);
            let index = self.view.top_index + self.view.paragraphs.len();
            (start, y) = (bytes.end + 1, y + height);
            self.view.paragraphs.push(ShownParagraph { layout, position, index, bytes });
            if !(start <= self.text.len() && y < area.h && height > 0.0) {
                return area.h - y;
            }
        }
    }
}

/// Where the line feed after a paragraph shows when it is selected.
fn line_feed(layout: &TextLayout) -> Option<Rect> {
    let line = layout.lines().next_back()?;
    let (width, top) = (line.height / 4.0, (line.top - 0.5).ceil());
    let left = if line.is_right_to_left { line.left - width } else { line.left + line.width };
    Some(Rect::new(left, top, width, (line.top + line.height - 0.5).ceil() - top))
}
