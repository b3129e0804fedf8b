//! Draws the panel: its frame, buttons and hints, and each part in its place.

use glam::vec2;

use super::controls::BUTTONS;
use super::layout::{PanelLayout, Tab, column};
use super::pen::{ACCENT, Count, DIM, LabelStyle, PANEL, PanelPainter, RAISED, TEXT, WARNING};
use super::{Debugger, Subject, batches, figures, pages};
use crate::canvas::{Canvas, Paint};

impl Debugger {
    /// Begins a frame on `canvas`, of `pixels` at `scale`, and draws the overlay on it.
    pub fn draw(&mut self, canvas: &mut Canvas, pixels: [u32; 2], scale: f32, subject: Subject) {
        let stats = subject.stats;
        let layout = self.layout(vec2(pixels[0] as f32, pixels[1] as f32) / scale, stats);
        canvas.begin(pixels, scale * layout.zoom, false);
        canvas.draw_rect(layout.panel, Paint::fill(PANEL).radius(8.0));
        canvas.draw_rect(layout.panel, Paint::stroke(1.0, RAISED).radius(8.0));

        let mut text = std::mem::take(&mut self.text);
        let pen = &mut PanelPainter { canvas, text: &mut text, pointer: self.pointer };
        self.draw_controls(pen, &layout, subject);
        figures::draw_headline(pen, layout.headline, stats);
        if let Some(area) = layout.graph {
            self.history.draw_graph(pen, area);
        }
        self.history.draw_times(pen, layout.times);
        figures::draw_breaks(pen, layout.breaks, stats);
        match self.tab {
            Tab::Batches => {
                let list = stats.report.batches();
                self.scroll = self.scroll.min(list.len().saturating_sub(layout.rows()));
                batches::draw(pen, &layout, list, self.scroll, self.current(stats));
            }
            Tab::Textures => pages::draw_textures(pen, layout.body, subject, &mut self.page),
            Tab::Glyphs => pages::draw_glyphs(pen, layout.body, subject, &mut self.page),
        }
        self.text = text;
    }

    fn draw_controls(&self, pen: &mut PanelPainter, layout: &PanelLayout, subject: Subject) {
        pen.label(layout.title, LabelStyle::new(14.0, TEXT), "Frame debugger");
        let (title, skipped) = (layout.title, subject.stats.skipped);
        if layout.title.contains(self.pointer) {
            pen.label(title, LabelStyle::small(DIM).right(), "click to change sides");
        } else if skipped > 0 {
            let ink = LabelStyle::small(WARNING).right();
            pen.label(title, ink, format_args!("skipped draws: {}", Count(skipped)));
        } else if self.is_frozen {
            pen.label(title, LabelStyle::small(ACCENT).right(), "frozen");
        } else {
            pen.label(
                title,
                LabelStyle::small(DIM).right(),
                format_args!("{:.0} fps", subject.fps),
            );
        }

        let button = |index| column(layout.buttons, index, BUTTONS.len());
        let freeze = if self.is_frozen { "Resume" } else { "Freeze" };
        pen.button(button(0), self.is_frozen, freeze, "F6");
        pen.button(button(1), self.is_tinted, "Tint", "F7");
        pen.button(button(2), false, format_args!("{:?}", subject.batching), "F8");

        for tab in Tab::ALL {
            let is_next = tab as usize == (self.tab as usize + 1) % Tab::ALL.len();
            let area = column(layout.tabs, tab as usize, Tab::ALL.len());
            let key = if is_next { "F9" } else { "" };
            pen.button(area, tab == self.tab, format_args!("{tab:?}"), key);
        }

        let hints = match (self.tab, self.is_frozen) {
            (Tab::Batches, false) => "Click a batch or drag the bar to step through the frame",
            (Tab::Batches, true) => "Arrows, PgUp, PgDn, Home, End: step  ·  Enter: next frame",
            (_, false) => "Wheel: turn the page  ·  Point at it to magnify",
            (_, true) => "Wheel, arrows: turn the page  ·  Point at it to magnify",
        };
        pen.label(layout.hints, LabelStyle::new(11.0, DIM).centered(), hints);
    }
}
