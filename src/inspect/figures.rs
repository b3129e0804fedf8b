//! The frame's headline figures, and its breaks by reason.

use std::fmt::Display;

use super::layout::{column, line};
use super::pen::{
    ACCENT, ByteCount, Count, DIM, LabelStyle, PanelPainter, TEXT, WARNING, WELL, inset,
};
use crate::math::Rect;
use crate::report::Stats;

pub(super) fn draw_headline(pen: &mut PanelPainter, area: Rect, stats: &Stats) {
    let figures: [(&str, &dyn Display); 4] = [
        ("draw calls", &Count(stats.draw_calls)),
        ("saved", &Count(stats.saved_draw_calls)),
        ("instances", &Count(stats.instances)),
        ("uploaded", &ByteCount(stats.uploaded_bytes)),
    ];
    for (index, (name, value)) in figures.into_iter().enumerate() {
        let cell = column(area, index, figures.len());
        let ink = LabelStyle::new(17.0, if index == 0 { ACCENT } else { TEXT });
        pen.label(Rect { h: 22.0, ..cell }, ink, value);
        pen.label(Rect { y: cell.y + 22.0, h: 14.0, ..cell }, LabelStyle::small(DIM), name);
    }
    let (below, ink) = (line(Rect { y: area.y + 38.0, ..area }, 0), LabelStyle::small(TEXT));
    pen.label(below, ink, format_args!("Overdraw {:.2}×", stats.overdraw()));
    let (saved, hidden) = (stats.in_views(stats.saved_pixels), Count(stats.hidden));
    pen.label(
        below,
        LabelStyle::small(DIM).right(),
        format_args!("{saved:.2}× saved, {hidden} hidden"),
    );
}

pub(super) fn draw_breaks(pen: &mut PanelPainter, area: Rect, stats: &Stats) {
    let (heading, ink) = (line(area, 0), LabelStyle::small(DIM));
    pen.label(heading, ink, "Breaks by reason");
    let (commands, culled) = (Count(stats.commands), Count(stats.culled));
    pen.label(heading, ink.right(), format_args!("{commands} commands, {culled} culled"));

    let Some(most) = stats.breaks.iter().map(|(_, count)| count).max() else {
        return pen.label(line(area, 1), LabelStyle::small(TEXT), "none");
    };
    for (index, (reason, count)) in stats.breaks.iter().enumerate() {
        let cell = column(line(area, 1 + index / 2), index % 2, 2);
        let cell = Rect { y: cell.y + 1.0, h: cell.h - 1.0, ..cell };
        pen.plate(cell, WELL);
        let w = (cell.w * count as f32 / most as f32).max(4.0);
        pen.plate(Rect { w, ..cell }, WARNING.with_alpha(0.22));
        pen.label(inset(cell, 6.0, 6.0), LabelStyle::small(TEXT), reason);
        pen.label(inset(cell, 6.0, 6.0), LabelStyle::small(WARNING).right(), Count(count));
    }
}
