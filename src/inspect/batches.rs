//! The list of batches, the bar that steps through it, and the state of one batch.
//!
//! Only what is visible is visited, so a frame of many batches costs no more to show.

use std::fmt::Display;

use super::layout::{PanelLayout, column, line};
use super::pen::{ACCENT, Count, DIM, LabelStyle, PanelPainter, RAISED, TEXT, WELL, inset};
use crate::batch::Inspection;
use crate::math::Rect;
use crate::report::{BatchClip, BatchReport};

/// The most stripes in the bar.
const STRIPES: usize = 84;

/// Draws the rows from `scroll` on. `current` is the last batch that the picture shows.
pub(super) fn draw(
    pen: &mut PanelPainter,
    layout: &PanelLayout,
    batches: &[BatchReport],
    scroll: usize,
    current: Option<usize>,
) {
    let Some(current) = current else {
        return pen.label(
            layout.body,
            LabelStyle::small(DIM).centered(),
            "This frame draws nothing",
        );
    };
    draw_slider(pen, layout.slider, batches.len(), current);
    for (row, batch) in batches[scroll..].iter().take(layout.rows()).enumerate() {
        draw_row(pen, layout.row(row), batch, scroll + row, current);
    }
    if batches.len() > layout.rows() {
        let track = inset(layout.scrollbar, 5.0, 0.0);
        let h = (track.h * layout.rows() as f32 / batches.len() as f32).max(12.0);
        let y = track.y + (track.h - h) * scroll as f32 / (batches.len() - layout.rows()) as f32;
        pen.plate(track, WELL);
        pen.plate(Rect { y, h, ..track }, DIM);
    }
    let canvas = pen.canvas.clip(layout.details);
    let pen = &mut PanelPainter { canvas, text: pen.text, pointer: pen.pointer };
    draw_details(pen, layout.details, &batches[current], current);
}

fn draw_slider(pen: &mut PanelPainter, area: Rect, count: usize, current: usize) {
    let stripes = count.min(STRIPES);
    let w = area.w / stripes as f32;
    for stripe in 0..stripes {
        let batch = stripe * count / stripes;
        let color = if batch <= current { Inspection::color_of(batch) } else { RAISED };
        let stripe = Rect::new(area.x + w * stripe as f32, area.y + 3.0, w - 1.0, area.h - 6.0);
        pen.canvas.draw_rect(stripe, color.with_alpha(0.85));
    }
    let x = area.x + (area.w - 4.0) * (current + 1) as f32 / count as f32;
    pen.plate(Rect { x, w: 4.0, ..area }, TEXT);
}

fn draw_row(pen: &mut PanelPainter, area: Rect, batch: &BatchReport, index: usize, current: usize) {
    if index == current {
        pen.plate(area, WELL.lerp(ACCENT, 0.2));
    } else if area.contains(pen.pointer) {
        pen.plate(area, WELL);
    }
    let alpha = if index <= current { 1.0 } else { 0.45 };
    let (bright, dim) =
        (LabelStyle::small(TEXT.with_alpha(alpha)), LabelStyle::small(DIM.with_alpha(alpha)));
    let cell = |x: f32, w: f32| Rect { x: area.x + x, w, ..area };
    pen.swatch(cell(4.0, 8.0), Inspection::color_of(index).with_alpha(alpha));
    pen.label(cell(16.0, 34.0), dim, index);
    pen.label(cell(40.0, 44.0), bright.right(), Count(batch.instances));
    pen.label(cell(90.0, 142.0), bright, break_reason(batch));
    let file = batch.location.file().rsplit(['/', '\\']).next().unwrap_or_default();
    let place = inset(area, 236.0, 4.0);
    pen.label(place, dim.right(), format_args!("{file}:{}", batch.location.line()));
}

fn draw_details(pen: &mut PanelPainter, area: Rect, batch: &BatchReport, index: usize) {
    pen.plate(area, WELL);
    let area = Rect { y: area.y + 4.0, ..inset(area, 8.0, 8.0) };
    let (bright, dim) = (LabelStyle::small(TEXT), LabelStyle::small(DIM));
    let BatchReport { instances, record_bytes, blend, location, .. } = *batch;

    let (heading, instances) = (line(area, 0), Count(instances));
    pen.swatch(heading, Inspection::color_of(index));
    pen.label(inset(heading, 12.0, 0.0), bright, format_args!("Batch {index}"));
    pen.label(heading, dim.right(), format_args!("{instances} × {record_bytes} B"));
    pen.label(line(area, 1), bright, break_reason(batch));
    // The end of a long path says the most.
    let path = location.file();
    let tail = path.char_indices().rev().nth(44).map_or(0, |(start, _)| start);
    let (cut, path) = (if tail > 0 { "…" } else { "" }, &path[tail..]);
    pen.label(line(area, 2), bright, format_args!("{cut}{path}:{}", location.line()));

    let clip = ClipLabel(batch.clip);
    pen.label(line(area, 3), dim, format_args!("{blend:?} blend, {clip}"));
    if batch.textures().is_empty() {
        pen.label(line(area, 4), dim, "no texture");
    }
    let columns = batch.textures().len().clamp(1, 2);
    for (slot, texture) in batch.textures().iter().enumerate() {
        pen.label(column(line(area, 4 + slot / 2), slot % 2, columns), dim, texture);
    }
}

fn break_reason(batch: &BatchReport) -> &dyn Display {
    if batch.reasons.is_empty() { &"first draw" } else { &batch.reasons }
}

struct ClipLabel(BatchClip);

impl Display for ClipLabel {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.0 {
            BatchClip::None => f.write_str("no clip"),
            BatchClip::Rect(Rect { x, y, w, h }) => write!(f, "clip {w}×{h} at ({x}, {y})"),
            BatchClip::EachInstance => f.write_str("a clip for each instance"),
            BatchClip::Rounded => f.write_str("rounded clip"),
            BatchClip::Rotated => f.write_str("rotated clip"),
        }
    }
}
