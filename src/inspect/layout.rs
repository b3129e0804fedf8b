//! Where each part of the panel lies. Drawing and the mouse both go by this.

use glam::Vec2;

use crate::math::Rect;

const WIDTH: f32 = 360.0;
const MARGIN: f32 = 8.0;
const PADDING: f32 = 12.0;
/// In a view shorter than this many logical pixels, the panel is scaled down.
const LEAST_HEIGHT: f32 = 400.0;
/// A panel shorter than this leaves out the graph, so that the list keeps some rows.
const HEIGHT_FOR_GRAPH: f32 = 520.0;
const MOST_HEIGHT: f32 = 900.0;
/// The height of a row of the list.
const ROW: f32 = 19.0;
/// The height of a line of small text.
pub(super) const LINE: f32 = 16.0;

/// What the lower part of the panel shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Tab {
    #[default]
    Batches,
    Textures,
    Glyphs,
}

impl Tab {
    pub const ALL: [Self; 3] = [Self::Batches, Self::Textures, Self::Glyphs];
}

pub(super) struct PanelLayout {
    /// The logical pixels per unit of the rectangles below.
    pub zoom: f32,
    pub panel: Rect,
    pub title: Rect,
    pub buttons: Rect,
    pub headline: Rect,
    pub graph: Option<Rect>,
    pub times: Rect,
    pub breaks: Rect,
    pub tabs: Rect,
    /// The area for an atlas page, or for the slider, list, scrollbar and details.
    pub body: Rect,
    pub slider: Rect,
    pub list: Rect,
    pub scrollbar: Rect,
    pub details: Rect,
    pub hints: Rect,
}

impl PanelLayout {
    /// Lays out the panel in a view of `size`, with room for this many break `reasons` and batch `textures`.
    pub fn new(size: Vec2, is_on_left: bool, reasons: usize, textures: usize) -> Self {
        let zoom = (size.x / (WIDTH + 2.0 * MARGIN)).min(size.y / LEAST_HEIGHT).min(1.0);
        let size = (size / zoom).round();
        let x = if is_on_left { MARGIN } else { size.x - MARGIN - WIDTH };
        let panel = Rect::new(x, MARGIN, WIDTH, (size.y - 2.0 * MARGIN).min(MOST_HEIGHT));
        let has_graph = panel.h >= HEIGHT_FOR_GRAPH;
        let gap = if has_graph { 8.0 } else { 3.0 };

        let mut rest = Rect::new(x + PADDING, panel.y + gap, WIDTH - 2.0 * PADDING, panel.h - gap);
        let mut cut = |height: f32| {
            let top = Rect { h: height, ..rest };
            (rest.y, rest.h) = (rest.y + height + gap, rest.h - height - gap);
            top
        };
        let (title, buttons, headline) = (cut(20.0), cut(22.0), cut(38.0 + LINE));
        let graph = has_graph.then(|| cut(56.0));
        let times = cut(30.0);
        let breaks = cut(LINE * (1 + reasons.div_ceil(2).max(1)) as f32);
        let tabs = cut(22.0);
        let hints = Rect { y: rest.bottom() - LINE - gap, h: LINE, ..rest };
        let body = Rect { h: hints.y - gap - rest.y, ..rest };

        let slider = Rect { h: 12.0, ..body };
        let top = slider.bottom() + gap;
        let wanted = LINE * (4 + textures.div_ceil(2).max(1)) as f32 + 8.0;
        let height = wanted.min(body.bottom() - top - ROW - gap).max(0.0);
        let details = Rect { y: body.bottom() - height, h: height, ..body };
        let rows = ((details.y - gap - top) / ROW).floor().max(1.0);
        let list = Rect::new(body.x, top, body.w - 10.0, rows * ROW);
        let scrollbar = Rect { x: list.right(), w: 10.0, ..list };
        Self {
            zoom,
            panel,
            title,
            buttons,
            headline,
            graph,
            times,
            breaks,
            tabs,
            body,
            slider,
            list,
            scrollbar,
            details,
            hints,
        }
    }

    /// How many rows the list has room for.
    pub fn rows(&self) -> usize {
        (self.list.h / ROW) as usize
    }

    pub fn row(&self, row: usize) -> Rect {
        Rect { y: self.list.y + row as f32 * ROW, h: ROW, ..self.list }
    }
}

/// One of `count` equal columns of `area`.
pub(super) fn column(area: Rect, index: usize, count: usize) -> Rect {
    const GAP: f32 = 6.0;
    let step = (area.w + GAP) / count as f32;
    Rect { x: (area.x + step * index as f32).round(), w: (step - GAP).round(), ..area }
}

/// A line of small text in `area`.
pub(super) fn line(area: Rect, index: usize) -> Rect {
    Rect { y: area.y + LINE * index as f32, h: LINE, ..area }
}
