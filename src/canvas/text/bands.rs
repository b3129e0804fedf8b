//! The records of backgrounds, underlines, strike-throughs and the symbols of cells.

use std::ops::Range;

use glam::{Vec2, Vec4, Vec4Swizzles, vec2};

use super::writer::Writer;
use crate::canvas::figure::{self, Outline};
use crate::math::{Alignment, Color, edges, nearest};
use crate::report::ProblemKind;
use crate::stream::{Ink, Kind, Quad, Quadrilateral, RecordFeatures, Wide};
use crate::text::{
    Band, BandKind, GlyphCache, GlyphVariant, Layout, Scaling, Symbol, TexelKind, Tone, Underline,
};

/// A larger symbol is stretched from one of this many texels a side.
const LARGEST_SYMBOL: f32 = 512.0;
/// More than any view can show of one underline.
const MOST_PERIODS: usize = 1 << 14;

impl Writer<'_> {
    /// Draws either the backgrounds of the lines in view or their strokes.
    #[inline(never)]
    pub fn bands(
        &mut self,
        cache: &mut GlyphCache,
        layout: &Layout,
        backgrounds: bool,
        visible: Vec4,
    ) {
        for line in layout.lines_in(visible) {
            let (bands, mut is_open) = (layout.bands_of(line), false);
            let baselines = [line.baseline, layout.lines[0].baseline];
            for band in bands.iter().filter(|it| it.is_background() == backgrounds) {
                if !matches!(band.kind, BandKind::Background | BandKind::Stroke(Underline::Single))
                {
                    self.patterned_band(cache, band, baselines, visible.xz());
                    is_open = false;
                } else if let Some(quad) = self.band(band, baselines)
                    && (is_open || self.open(Ink::Plain, RecordFeatures::SOLID, None, bands.len()))
                {
                    self.stream.arenas.narrows.push(quad.into());
                    is_open = true;
                }
            }
        }
    }

    #[inline(never)]
    pub fn solid_band(&mut self, band: &Band, baselines: [f32; 2]) {
        if let Some(quad) = self.band(band, baselines)
            && self.open(Ink::Plain, RecordFeatures::SOLID, None, 1)
        {
            self.stream.arenas.narrows.push(quad.into());
        }
    }

    /// Draws the part of a band that lies between the two `visible` places.
    #[inline(never)]
    fn patterned_band(
        &mut self,
        cache: &mut GlyphCache,
        band: &Band,
        baselines: [f32; 2],
        visible: Vec2,
    ) {
        let style = match band.kind {
            BandKind::Symbol(symbol) => {
                return self.symbol(cache, symbol, band, band.left..band.right, baselines);
            }
            BandKind::Stroke(style) => style,
            BandKind::Background => return,
        };
        // The unit is whole device pixels, so that every period looks the same.
        let scale = self.scope.transform.largest_scale();
        let unit = ((band.bottom - band.top) * scale).round().max(1.0) / scale;
        let mut solid = |piece: Band| self.solid_band(&piece, baselines);
        let (ink, period) = match style {
            Underline::Single | Underline::Double => {
                solid(*band);
                return solid(Band {
                    top: band.top + 2.0 * unit,
                    bottom: band.bottom + 2.0 * unit,
                    ..*band
                });
            }
            Underline::Dotted => (unit, 2.0 * unit),
            Underline::Dashed => (4.0 * unit, 6.0 * unit),
            Underline::Wavy => (6.0 * unit, 6.0 * unit),
        };
        // Counted from the left of the text's box, so that the patterns of neighbours join.
        let (from, to) = (band.left.max(visible.x), band.right.min(visible.y));
        let periods =
            ((from / period).floor() as i32..(to / period).ceil() as i32).take(MOST_PERIODS);
        let pieces = periods.map(|index| index as f32 * period).map(|left| (left, left + ink));
        if style != Underline::Wavy {
            let cut = |(left, right): (f32, f32)| Band {
                left: left.max(band.left),
                right: right.min(band.right),
                ..*band
            };
            return pieces.map(cut).filter(|it| it.left < it.right).for_each(solid);
        }
        for (left, right) in pieces {
            let tile =
                Band { left, right, top: band.top - unit, bottom: band.top + 3.0 * unit, ..*band };
            self.symbol(
                cache,
                Symbol::WAVE,
                &tile,
                left.max(band.left)..right.min(band.right),
                baselines,
            );
        }
    }

    /// Draws the part of `symbol` that lies `across`, where all of it would fill `tile`.
    fn symbol(
        &mut self,
        cache: &mut GlyphCache,
        symbol: Symbol,
        tile: &Band,
        across: Range<f32>,
        baselines: [f32; 2],
    ) {
        let part = Band { left: across.start, right: across.end, ..*tile };
        let (transform, color) = (self.scope.transform, tile.color.unwrap_or(self.look.color));
        // Snapped to pixels as the edges of a background are.
        let snapped =
            |band| ((self.on_screen(band, baselines) * 256.0).round() / 256.0 - 0.5).ceil();
        let (whole, shown) = (snapped(tile), snapped(&part));
        if color.is_nan() {
            self.problem = Some(ProblemKind::NotFinite);
        }
        let is_exact =
            transform.zoom.is_some() && edges::size(whole).max_element() <= LARGEST_SYMBOL;
        let is_empty = is_exact && edges::size(shown).min_element() < 1.0;
        if color.is_nan()
            || is_empty
            || !shown.is_finite()
            || !self.scope.sees(edges::grow(shown, 1.0))
        {
            return;
        }
        let local = vec2(tile.right - tile.left, tile.bottom - tile.top);
        let size =
            if is_exact { edges::size(whole) } else { (local * transform.largest_scale()).ceil() };
        let size = size.max(Vec2::ONE).min(Vec2::splat(LARGEST_SYMBOL));
        let texels = TexelKind::Symbol([size.x as u16, size.y as u16]);
        let (face, variant) =
            (&self.font.faces()[0], GlyphVariant { glyph: symbol.0, phase: 0, tone: Tone::NONE });
        let width = if is_exact { (local.x * transform.largest_scale()).round() } else { size.x };
        let (strike, pages) = cache.strike(face, width, (texels, Scaling::None));
        let known = Some(*strike.get(variant)).filter(|entry| entry.is_known());
        let known = known.or_else(|| strike.add(pages, face, variant));
        let Some(entry) = known.filter(|entry| entry.inked != 0) else {
            return self.problem = Some(ProblemKind::TooManyGlyphs);
        };

        let (color, meta, page) =
            (color.to_rgba8(), self.scope.meta(Kind::Glyph), pages.texture(entry.page()));
        if is_exact
            && self.scope.sees(shown)
            && self.open(Ink::Plain, RecordFeatures::TEXTURE, Some(page), 1)
        {
            let source = Vec4::from(entry.texels.map(f32::from)) + shown - whole;
            let source = source.to_array().map(|edge| edge as u16);
            self.stream
                .arenas
                .narrows
                .push(Quad { rect: shown.into(), source, color, meta }.into());
        } else if !is_exact
            && self.open(Ink::Plain, RecordFeatures::SPRITE | RecordFeatures::WIDE, Some(page), 1)
        {
            let [left, right] =
                [across.start, across.end].map(|x| (x - tile.left) / local.x * size.x);
            let wide =
                Quadrilateral::new(meta, transform.corners(self.on_canvas(&part)), [color; 4]);
            let source = edges::corners(Vec4::new(left, 0.0, right, size.y));
            self.stream.arenas.wides.push(wide.textured(entry.texels, source).into());
        }
    }

    #[inline]
    fn on_canvas(&self, band: &Band) -> Vec4 {
        Vec4::new(band.left, band.top, band.right, band.bottom)
            + edges::between(self.origin, self.origin)
    }

    /// The bounding box of a band on the screen, given the baseline of its line and the text's first.
    #[inline]
    fn on_screen(&self, band: &Band, [own, first]: [f32; 2]) -> Vec4 {
        let (transform, local) = (&self.scope.transform, self.on_canvas(band));
        let Some(zoom) = transform.zoom else { return edges::around(transform.corners(local)) };
        let mut rect = edges::ordered(transform.zoomed(local));
        if !band.is_background() {
            // Whole pixels from the snapped baseline, so that every underline looks the same.
            let pixels = |length: f32| nearest(f64::from(length) * f64::from(zoom)) as f32;
            let baseline = self.anchor(Vec2::ZERO, first).y + pixels(own - first);
            rect.y = baseline + pixels(band.top - own);
            rect.w = rect.y + pixels(band.bottom - band.top).max(1.0);
        }
        rect
    }

    /// The record of an upright band in view. An oblique one is drawn here.
    #[inline]
    fn band(&mut self, band: &Band, baselines: [f32; 2]) -> Option<Quad> {
        let (transform, color) = (&self.scope.transform, band.color.unwrap_or(self.look.color));
        let rect = self.on_screen(band, baselines);
        if color.is_nan() {
            self.problem = Some(ProblemKind::NotFinite);
        } else if !rect.is_finite() || edges::size(rect).min_element() <= 0.0 {
        } else if transform.alignment == Alignment::Oblique {
            self.oblique_band(self.on_canvas(band), color, band.is_background());
        } else if self.scope.sees(rect) {
            let (color, meta) = (color.to_rgba8(), self.scope.meta(Kind::Solid));
            return Some(Quad::solid(rect, color, meta));
        }
        None
    }

    /// Backgrounds have hard edges, so that they abut without a seam. Strokes are anti-aliased.
    fn oblique_band(&mut self, local: Vec4, color: Color, is_background: bool) {
        let (transform, colors) = (&self.scope.transform, [color.to_rgba8(); 4]);
        let wide: Wide = if is_background {
            Quadrilateral::new(self.scope.meta(Kind::Solid), transform.corners(local), colors)
                .into()
        } else {
            figure::record(self.scope.meta(Kind::Box), transform, local, Outline::Box, color.into())
                .into()
        };
        if self.scope.sees(wide.bounds()) && self.open(Ink::Plain, wide.features(), None, 1) {
            self.stream.arenas.wides.push(wide);
        }
    }
}
