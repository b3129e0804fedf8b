//! Drawing the log, and the bars around it.

use quadrille::prelude::*;

use super::source::Encoding;
use super::theme;
use super::viewer::{Drag, Viewer};

const MARGIN: f32 = 16.0;
/// The part of each second for which the caret shows.
const CARET_SHOWN: f32 = 0.6;

pub fn viewer(canvas: &mut Canvas, viewer: &Viewer, app: &App) {
    canvas.clear(theme::PAGE);
    rows(canvas, viewer);
    scrollbar(canvas, viewer, app.input().hover());
    let label = TextStyle::new(13.0).color(theme::MUTED).anchor(vec2(0.0, 0.5));
    header(canvas, viewer, &label);
    search_box(canvas, viewer, &label, app);
    status(canvas, viewer, &label);
}

fn rows(canvas: &mut Canvas, viewer: &Viewer) {
    let (gutter, area) = (viewer.areas.gutter, viewer.areas.text);
    let canvas = canvas.clip(Rect { x: 0.0, w: viewer.areas.track.x, ..area });
    for (at, row) in viewer.page.rows() {
        let at = at + area.top_left();
        let found = viewer.found.as_ref().map_or(Vec::new(), |found| row.rects(found));
        if let Some(rect) = found.first() {
            let line = Rect::new(0.0, at.y + rect.y, viewer.areas.track.x, rect.h);
            canvas.draw_rect(line, theme::ACCENT.with_alpha(0.07));
            canvas.draw_rect(Rect { w: 3.0, ..line }, theme::ACCENT);
        }
        if let Some(number) = &row.number {
            canvas.draw_layout(number, vec2(gutter.right(), at.y));
        }

        let text = canvas.clip(area.grow(3.0)).transform(Affine2::from_translation(at));
        text.draw_layout(&row.layout, Vec2::ZERO);
        for &rect in &row.marks {
            text.draw_rect(rect, Paint::fill(theme::ACCENT.with_alpha(0.22)).radius(3.0));
        }
        for rect in found {
            text.draw_rect(rect.grow(1.0), Paint::stroke(1.5, theme::ACCENT).radius(4.0));
        }
        for rect in row.rects(&viewer.selection()) {
            text.draw_rect(rect, theme::SELECTION);
        }
    }
}

fn scrollbar(canvas: &mut Canvas, viewer: &Viewer, hover: Option<Vec2>) {
    let track = viewer.areas.track;
    let thumb = viewer.areas.thumb(viewer.page.shown(), viewer.source.end());
    if viewer.source.end() > 0 && thumb.h < track.h {
        let is_lit = hover.is_some_and(|it| track.contains(it))
            || matches!(viewer.drag, Some(Drag::Thumb(_)));
        let color = if is_lit { theme::MUTED } else { theme::FAINT };
        canvas
            .draw_rect(Rect { x: thumb.x + 5.0, w: 6.0, ..thumb }, Paint::fill(color).radius(3.0));
    }
}

/// Draws `text` at `at`, and moves that past it and a gap.
fn write(canvas: &mut Canvas, at: &mut Vec2, text: &str, style: &TextStyle, gap: f32) {
    let layout = TextLayout::new(text, style);
    canvas.draw_layout(&layout, *at);
    at.x += layout.size().x.round() + gap;
}

fn header(canvas: &mut Canvas, viewer: &Viewer, label: &TextStyle) {
    let area = viewer.areas.header;
    canvas.draw_rect(area, theme::BAR);
    canvas.draw_rect(Rect { y: area.bottom() - 1.0, h: 1.0, ..area }, theme::EDGE);

    let mut at = vec2(MARGIN, area.center().y);
    write(canvas, &mut at, &viewer.name, &label.size(15.0).color(theme::BRIGHT), MARGIN);
    let encoding = match viewer.source.encoding {
        Encoding::Utf8 => "UTF-8",
        Encoding::Utf16Le => "UTF-16 LE",
        Encoding::Utf16Be => "UTF-16 BE",
    };
    let lines = match viewer.index.lines() {
        (0, true) => "empty".to_owned(),
        (1, true) => "1 line".to_owned(),
        (lines, true) => format!("{} lines", grouped(lines)),
        (lines, false) => format!("{} lines so far", grouped(lines)),
    };
    write(canvas, &mut at, &format!("{lines}  ·  {encoding}"), label, MARGIN);
    if let Some(error) = viewer.source.failure.get() {
        let message = format!("The file has shrunk or cannot be read: {error}");
        write(canvas, &mut at, &message, &label.color(theme::ALERT), 0.0);
    }
}

fn search_box(canvas: &mut Canvas, viewer: &Viewer, label: &TextStyle, app: &App) {
    let area = Rect::new(viewer.areas.header.w - 280.0 - MARGIN, 8.0, 280.0, 28.0);
    let edge = if viewer.is_typing { theme::ACCENT } else { theme::EDGE };
    canvas.draw_rect(area, Paint::fill(theme::PAGE).radius(7.0));
    canvas.draw_rect(area, Paint::stroke(1.0, edge).radius(7.0));
    let lens = area.top_left() + vec2(15.0, 13.0);
    canvas.draw_circle(lens, 5.0, Paint::stroke(1.5, theme::MUTED));
    canvas.draw_line(lens + 3.0, lens + 6.5, 1.5, theme::MUTED);

    let note = viewer.search.as_ref().map(|search| format!("Searching {}%", search.percent()));
    let (at, style) = (vec2(area.x - 12.0, area.center().y), label.anchor(vec2(1.0, 0.5)));
    canvas.draw_text(note.as_deref().unwrap_or(viewer.notice), at, &style.color(theme::ACCENT));

    let field = Rect { x: area.x + 30.0, w: area.w - 38.0, ..area };
    let query = TextLayout::new(&viewer.query, &label.font(&viewer.font).color(theme::BRIGHT));
    // A long query keeps its end in view.
    let end = (field.x + query.size().x).min(field.right() - 2.0);
    let canvas = canvas.clip(field);
    canvas.draw_layout(&query, vec2(end - query.size().x, at.y));
    let phase = app.time().fract() as f32;
    if viewer.is_typing {
        app.request_frame_in(if phase < CARET_SHOWN { CARET_SHOWN } else { 1.0 } - phase);
    }
    if viewer.is_typing && phase < CARET_SHOWN {
        canvas.draw_rect(Rect::new(end.round(), at.y - 8.0, 2.0, 16.0), theme::ACCENT);
    } else if !viewer.is_typing && viewer.query.is_empty() {
        canvas.draw_text("Press / to search", vec2(field.x, at.y), &label.color(theme::FAINT));
    }
}

fn status(canvas: &mut Canvas, viewer: &Viewer, label: &TextStyle) {
    let (area, label) = (viewer.areas.status, label.size(12.0));
    canvas.draw_rect(area, theme::BAR);
    canvas.draw_rect(Rect { h: 1.0, ..area }, theme::EDGE);

    let percent = 100.0 * viewer.page.shown().end.max(1.0) / viewer.source.end().max(1) as f64;
    let corner = vec2(area.right() - MARGIN, area.center().y);
    canvas.draw_text(&format!("{}%", percent as u32), corner, &label.anchor(vec2(1.0, 0.5)));

    let wrap = if viewer.wraps { "wrap: on" } else { "wrap: off" };
    let copy = if cfg!(target_os = "macos") { "Cmd C" } else { "Ctrl C" };
    let typing = [("Enter", "keep the search"), ("F3", "next"), ("Esc", "cancel")];
    let reading = [
        ("/", "search"),
        ("n", "next"),
        ("N", "previous"),
        (copy, "copy"),
        ("+  −", "zoom"),
        ("Home  End", "jump"),
        ("w", wrap),
        ("q", "quit"),
    ];
    let canvas = canvas.clip(Rect { w: area.w - 60.0, ..area });
    let mut at = vec2(MARGIN, corner.y);
    for (key, action) in if viewer.is_typing { &typing[..] } else { &reading } {
        let key = TextLayout::new(key, &label.color(theme::TEXT).anchor(Vec2::splat(0.5)));
        let cap = Rect::new(at.x, at.y - 10.0, key.size().x.round().max(8.0) + 12.0, 20.0);
        canvas.draw_rect(cap, Paint::fill(theme::EDGE).radius(5.0));
        canvas.draw_layout(&key, cap.center());
        at.x = cap.right() + 7.0;
        write(canvas, &mut at, action, &label, 20.0);
    }
}

/// A number with commas between its thousands.
fn grouped(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}
