//! The calls that draw text.

mod bands;
mod effects;
mod faded;
mod glyphs;
mod sizing;
mod strips;
mod writer;

use std::panic::Location;

use glam::{Vec2, Vec4};

use super::picture::Deferred;
use super::{Canvas, Memory, reclaim};
use crate::math::{Color, edges};
use crate::report::{CallSite, ProblemKind};
use crate::stream::Order;
use crate::text::{Caches, Cell, Grid, Span, TextInput, TextLayout, TextStyle};
use effects::Alphas;
use writer::Writer;

/// # Text
impl Canvas {
    /// Draws `text` with the top left corner of its box at `top_left`, or whichever point the
    /// style's anchor names.
    ///
    /// Text that is drawn frame after frame is laid out only once.
    #[track_caller]
    pub fn draw_text(&mut self, text: &str, top_left: Vec2, style: &TextStyle) {
        self.draw_source(TextInput::Plain(text), top_left, style, Location::caller());
    }

    /// Draws `spans` as one text. Whatever a span does not set comes from `style`.
    ///
    /// ```
    /// # use quadrille::prelude::*;
    /// # fn frame(canvas: &mut Canvas) {
    /// let line = [Span::new("error").color(Color::RED), Span::new(": the door is locked")];
    /// canvas.draw_spans(&line, vec2(8.0, 8.0), &TextStyle::new(14.0));
    /// # }
    /// ```
    #[track_caller]
    pub fn draw_spans(&mut self, spans: &[Span], top_left: Vec2, style: &TextStyle) {
        let site = Location::caller();
        if !spans.iter().all(|span| span.style.has_valid_size()) {
            return self.skip(ProblemKind::TextSize, site);
        }
        self.draw_source(TextInput::Spans(spans), top_left, style, site);
    }

    /// Draws text that is already laid out, as [`Canvas::draw_text`] would.
    #[track_caller]
    pub fn draw_layout(&mut self, layout: &TextLayout, top_left: Vec2) {
        self.draw_layout_from(layout, top_left, Location::caller());
    }

    fn draw_layout_from(&mut self, layout: &TextLayout, top_left: Vec2, site: CallSite) {
        if self.defers(site, || deferred_layout(layout.clone(), top_left, site)) {
            return;
        }
        let (style, highlights) = (&layout.style, &layout.highlights[..]);
        self.write(style, site, |writer, Caches { glyphs, layouts, quads, .. }| {
            if let Some((whole, id)) = layout.in_one_part() {
                let kept = id.and_then(|id| layouts.get(TextInput::Finished(id), style).1);
                writer.layout((glyphs, quads), (whole, kept), highlights, top_left);
            } else if let Some(visible) =
                writer.place(top_left, layout.size(), layout.largest_size())
            {
                layout.gather(visible.y..visible.w, &mut layouts.scratch);
                writer.layout((glyphs, quads), (&layouts.scratch, None), highlights, top_left);
            }
        });
    }

    /// Draws a terminal's screen: `cells` in rows of `columns`, each of
    /// [`TextStyle::cell_size`].
    ///
    /// A double-width character also takes the cell to its right, whatever that holds.
    /// Backgrounds, box-drawing lines, block elements, sextants, octants, braille and Powerline's arrows
    /// join without a seam at any scale. Of the style, wrapping, alignment and decorations play no part.
    ///
    /// ```
    /// # use quadrille::prelude::*;
    /// # fn frame(canvas: &mut Canvas, monospace: &TextStyle) {
    /// let mut screen = vec![Cell::new(' '); 80 * 24];
    /// screen[0] = Cell::new('$').color(Color::BLACK).background(Color::GREEN);
    /// canvas.draw_cells(&screen, 80, Vec2::ZERO, monospace);
    /// # }
    /// ```
    #[track_caller]
    pub fn draw_cells(
        &mut self,
        cells: &[Cell],
        columns: usize,
        top_left: Vec2,
        style: &TextStyle,
    ) {
        self.draw_cells_from(cells, columns, top_left, style, Location::caller());
    }

    fn draw_cells_from(
        &mut self,
        cells: &[Cell],
        columns: usize,
        top_left: Vec2,
        style: &TextStyle,
        site: CallSite,
    ) {
        let keep = || {
            let colors = cells.iter().map(|cell| cell.own_color().unwrap_or(style.look.color));
            let alphas = Alphas::of(&style.look, colors.map(|color| color.to_rgba8()[3]));
            let (grid, cells, style) =
                (Grid::new(cells, columns, style), cells.to_vec(), style.clone());
            let bounds =
                writer::reach(&style, top_left, grid.size(), grid.text_size(), std::iter::empty());
            deferred(alphas.is_some(), site, bounds, size_of_val(&cells[..]), move |canvas| {
                canvas.draw_cells_from(&cells, columns, top_left, &style, site)
            })
        };
        if self.defers(site, keep) {
            return;
        }
        self.write(style, site, |writer, Caches { glyphs, layouts, grids, quads }| {
            let grid = Grid::new(cells, columns, style);
            let Some(visible) = writer.place(top_left, grid.size(), grid.text_size()) else {
                return;
            };
            let pixel = writer.scope.transform.largest_scale().recip();
            if !grids.set(&grid, visible, pixel, &mut layouts.typesetter, &mut layouts.scratch) {
                writer.problem = Some(ProblemKind::NotFinite);
            }
            writer.layout((glyphs, quads), (&layouts.scratch, None), &[], top_left);
        });
    }

    #[inline]
    fn draw_source(
        &mut self,
        source: TextInput,
        top_left: Vec2,
        style: &TextStyle,
        site: CallSite,
    ) {
        let lay_out = || match source {
            TextInput::Plain(text) => TextLayout::new(text, style),
            TextInput::Spans(spans) => TextLayout::from_spans(spans, style),
            TextInput::Finished(_) => unreachable!("only `draw_layout` has such a number"),
        };
        if self.defers(site, || deferred_layout(lay_out(), top_left, site)) {
            return;
        }
        if self.is_out_of_view(source, top_left, style) {
            return self.cull();
        }
        self.write(style, site, |writer, Caches { glyphs, layouts, quads, .. }| {
            writer.layout((glyphs, quads), layouts.get(source, style), &[], top_left);
        });
    }

    /// Whether a valid call is known to be out of view without laying out its text.
    #[inline]
    fn is_out_of_view(&self, source: TextInput, at: Vec2, style: &TextStyle) -> bool {
        // Most text begins in view.
        let point = self.scope.transform.point(at);
        if self.scope.sees(edges::between(point, point))
            || self.scope.state.order == Order::LowestPoint
        {
            return false;
        }
        let is_unseen = || {
            let (size, text_size) = style.largest_box(source, writer::REACH);
            // An anchor may lie outside the box, so a smaller box is not always within a larger one.
            let reach = |size| writer::reach(style, at, size, text_size, std::iter::empty());
            let bounds = edges::union(reach(size), reach(Vec2::ZERO));
            let bounds = edges::around(self.scope.transform.corners(bounds));
            !self.scope.sees(bounds) && bounds.is_finite()
        };
        let is_valid = style.has_valid_size() && (point + style.look.anchor).is_finite();
        (self.scope.state.clip.rect.is_empty() || is_unseen())
            && is_valid
            && effects::problem(&style.look).is_none()
    }

    /// Records one call, unless its style cannot be drawn.
    #[inline]
    fn write(
        &mut self,
        style: &TextStyle,
        site: CallSite,
        write: impl FnOnce(&mut Writer, &mut Caches),
    ) {
        let stream = self.stream.get_or_insert_with(|| reclaim(&mut self.child, &self.scope));
        let uncut = (self.scope.state.order == Order::LowestPoint).then(|| self.scope.uncut());
        let mut attachment = stream.attachment.take();
        let mut writer = Writer::new(stream, uncut.as_ref().unwrap_or(&self.scope), style, site);
        if writer.problem.is_none() {
            let caches = &mut Memory::of(&mut attachment, &self.atlas).text;
            write(&mut writer, caches);
            caches.layouts.kept.grow(writer.added_bytes);
        }
        writer.finish();
        std::mem::swap(&mut stream.attachment, &mut attachment);
    }
}

#[cold]
fn deferred_layout(layout: TextLayout, top_left: Vec2, site: CallSite) -> Deferred {
    let glyphs = layout.parts().flat_map(|(part, _)| part.glyphs.iter().copied());
    let bounds =
        writer::reach(&layout.style, top_left, layout.size(), layout.largest_size(), glyphs);
    let bytes =
        layout.parts().map(|(part, _)| part.heap_bytes()).sum::<usize>() + layout.text().len();
    let look = &layout.style.look;
    let alphas = Alphas::of(look, layout.parts().flat_map(|(part, _)| effects::alphas(look, part)));
    deferred(alphas.is_some(), site, bounds, bytes, move |canvas| {
        canvas.draw_layout_from(&layout, top_left, site)
    })
}

/// A picture's call that draws text. If that `has_groups`, it cannot be baked.
fn deferred(
    has_groups: bool,
    site: CallSite,
    bounds: Vec4,
    bytes: usize,
    draw: impl Fn(&mut Canvas) + Send + Sync + 'static,
) -> Deferred {
    if !has_groups {
        return Deferred::fitted(bounds, bytes, draw);
    }
    Deferred::live(bytes, move |canvas, tint| {
        if tint == Color::WHITE {
            return draw(canvas);
        }
        let first = canvas.stream().arenas.lengths();
        let group = canvas.group_from(1.0, site);
        group.stream().arenas.tint_from(first, tint);
        draw(group);
    })
}
