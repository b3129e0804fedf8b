//! The pages of the texture atlas and of the glyph atlas.

use glam::{Affine2, UVec2, Vec2, vec2};

use super::Subject;
use super::layout::{LINE, line};
use super::pen::{ACCENT, ByteCount, DIM, LabelStyle, PanelPainter, RAISED, TEXT, WELL};
use crate::assets::Filter;
use crate::canvas::{Canvas, Paint, Sprite};
use crate::math::Rect;
use crate::report::AtlasUse;

/// Draws the texture atlas page at index `page`, after clamping `page` to the last one.
pub(super) fn draw_textures(
    pen: &mut PanelPainter,
    area: Rect,
    subject: Subject,
    page: &mut usize,
) {
    let usage = subject.atlas.usage();
    if usage.pages == 0 {
        let text = "No pages: Merged makes them for small textures";
        return pen.label(area, LabelStyle::small(DIM).centered(), text);
    }
    *page = (*page).min(usage.pages - 1);
    // Pages keep their numbers when earlier ones are dropped.
    let mut all = (0..).filter_map(|number| Some((number, subject.atlas.page_size(number)?)));
    let (number, size) = all.nth(*page).unwrap_or_default();
    let (canvas, zoom) = open(pen, area, number, usage, UVec2::from(size).as_vec2());
    for (texture, _, [x, y]) in subject.atlas.contents().filter(|cell| cell.1 == number) {
        let cell = Rect::from_top_left(vec2(x.into(), y.into()), texture.size());
        canvas.draw_rect(cell, Paint::stroke(0.5 / zoom, ACCENT.with_alpha(0.5)));
        canvas.draw_sprite(&texture, Sprite::in_rect(cell));
    }
}

/// Draws a page of the glyph atlas, as [`draw_textures`] does for the texture atlas.
pub(super) fn draw_glyphs(pen: &mut PanelPainter, area: Rect, subject: Subject, page: &mut usize) {
    let pages = subject.canvas.glyph_pages();
    *page = (*page).min(pages.len().saturating_sub(1));
    let Some(texture) = pages.get(*page) else {
        return pen.label(
            area,
            LabelStyle::small(DIM).centered(),
            "No pages: no text has been drawn",
        );
    };
    let (canvas, _) = open(pen, area, *page, subject.stats.glyph_atlas, texture.size());
    let texture = texture.filter(Filter::Nearest).mipmaps(true);
    canvas.draw_sprite(&texture, Sprite::top_left(Vec2::ZERO));
}

/// Draws the caption and the background of an atlas page of `size` texels. Returns a canvas whose units are
/// those texels, and the size of a texel in panel units.
fn open<'a>(
    pen: &'a mut PanelPainter,
    area: Rect,
    number: usize,
    usage: AtlasUse,
    size: Vec2,
) -> (&'a mut Canvas, f32) {
    let (caption, pages, side) = (line(area, 0), usage.pages, size.x);
    pen.label(caption, LabelStyle::small(TEXT), format_args!("Page {number}, {side}×{}", size.y));
    let (used, all) = (ByteCount(usage.used_bytes), ByteCount(usage.bytes));
    pen.label(
        caption,
        LabelStyle::small(DIM).right(),
        format_args!("pages: {pages}, {used} of {all}"),
    );

    let room = Rect { y: area.y + LINE + 4.0, h: area.h - LINE - 4.0, ..area };
    let shown = room.w.min(room.h);
    let frame = Rect::new((room.center().x - shown / 2.0).round(), room.y, shown, shown);
    pen.canvas.draw_rect(frame.grow(1.0), RAISED);
    pen.canvas.draw_rect(frame, WELL);

    // Magnifying keeps the texel under the pointer where it is.
    let (fixed, zoom) = match frame.contains(pen.pointer) {
        true => (pen.pointer, 2.0),
        false => (frame.top_left(), shown / side),
    };
    let corner = fixed - (fixed - frame.top_left()) * (side / shown * zoom);
    let view = Affine2::from_translation(corner.round()) * Affine2::from_scale(Vec2::splat(zoom));
    (pen.canvas.clip(frame).transform(view), zoom)
}
