use std::panic::Location;

use glam::{Vec2, Vec4, vec2};

use super::Canvas;
use crate::math::edges;
use crate::stream::{CallSite, Command, Kind, ProblemKind, Quad, RunKey, Wide};
use crate::text::{GlyphCache, Layout, TextLayout, TextStyle};

/// Larger glyphs are rasterised at this size and stretched.
const MAX_RASTER_SIZE: f32 = 512.0;

impl Canvas {
    /// Draws `text` with the top left corner of its box at `top_left`, or whichever point the
    /// style's anchor names. A newline starts a line.
    #[track_caller]
    pub fn draw_text(&mut self, text: &str, top_left: Vec2, style: &TextStyle) {
        let cache = self.text.clone();
        let mut cache = cache.lock();
        let mut layout = std::mem::take(&mut cache.scratch);
        crate::text::Typesetter::default().plain(text, style, &mut layout);
        self.draw_glyphs(&mut cache, &layout, top_left, style, Location::caller());
        cache.scratch = layout;
    }

    /// Draws text that is already laid out, as [`Canvas::draw_text`] would.
    #[track_caller]
    pub fn draw_layout(&mut self, layout: &TextLayout, top_left: Vec2) {
        let (cache, site) = (self.text.clone(), Location::caller());
        self.draw_glyphs(&mut cache.lock(), &layout.layout, top_left, &layout.style, site);
    }

    fn draw_glyphs(
        &mut self,
        cache: &mut GlyphCache,
        layout: &Layout,
        at: Vec2,
        style: &TextStyle,
        site: CallSite,
    ) {
        let (scope, meta) = (self.scope, self.meta(Kind::Glyph));
        let origin = at - layout.size * style.look.anchor;
        if !scope.transform.point(origin).is_finite() || style.look.color.is_nan() {
            return self.skip(ProblemKind::NotFinite, site);
        } else if !style.has_valid_size() {
            return self.skip(ProblemKind::TextSize, site);
        }

        let stream = self.stream();
        let mut is_drawn = false;
        let runs = layout
            .lines
            .iter()
            .flat_map(|line| layout.runs_of(line).iter().map(move |run| (line, run)));
        for (line, run, glyph) in runs.flat_map(|(line, run)| {
            layout.glyphs_of(run).iter().map(move |glyph| (line, run, glyph))
        }) {
            let (glyph, pen) = (glyph.id, vec2(glyph.x, line.baseline + glyph.y));
            let size = (run.size * scope.transform.largest_scale()).min(MAX_RASTER_SIZE);
            let is_exact = scope.transform.zoom.is_some() && size < MAX_RASTER_SIZE;
            let command = if is_exact { Command::Rect } else { Command::WideRect };
            let color = run.color.unwrap_or(style.look.color).to_rgba8();
            let on_screen = scope.transform.point(origin + pen);
            let quarters = if is_exact { (on_screen.x * 4.0).round() } else { 0.0 };
            let quarter = quarters.rem_euclid(4.0) as u8;
            let Some((cell, offset)) = cache.glyph(&run.face, glyph, size, quarter) else {
                continue;
            };
            let source = Vec4::from(cell.texels.map(f32::from));
            let ink = edges::between(offset, offset + edges::size(source));
            let corners = edges::corners(ink).map(|corner| match is_exact {
                true => vec2((quarters / 4.0).floor(), on_screen.y.round()) + corner,
                false => scope.transform.point(origin + pen + corner * (run.size / size)),
            });
            let page = cache.atlas.page(cell.page);
            let key = RunKey::new(scope.state_id, command, Some(page));
            if !scope.sees(edges::around(corners)) || !stream.make_room(key, Some(page), 1, site) {
                continue;
            } else if is_exact {
                let rect = edges::between(corners[0], corners[2]).into();
                stream.quads.push(Quad { rect, data: cell.texels, color, meta });
            } else {
                let wide = Wide::new(meta, corners, [color; 4]);
                stream.wides.push(wide.textured(page.bounds(), edges::corners(source)));
            }
            is_drawn = true;
        }
        if is_drawn { stream.end_call() } else { self.cull() }
    }
}
