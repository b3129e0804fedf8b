//! The records of one run of glyphs.

use std::ops::Range;

use glam::{Vec2, Vec4, Vec4Swizzles, vec2};

use super::effects::{self, Part, TextEffect};
use super::writer::{Anchor, Writer};
use crate::math::{edges, nearest};
use crate::report::ProblemKind;
use crate::stream::{Field, Ink, Kind, Meta, Quad, Quadrilateral, RecordFeatures};
use crate::text::{
    Edges, Glyph, GlyphCache, GlyphRun, GlyphVariant, Layout, Line, PHASES, PageId, Spread,
    TexelKind, TextRendering, Tone,
};

/// Larger glyphs come from a distance field; colour and pixel ones are stretched.
const LARGEST_RASTER: f32 = 512.0;
/// Larger glyphs start on whole pixels: the error is too small to see, and the atlas is spared.
const LARGEST_PHASED: f32 = 64.0;
/// Texels to the em of a distance field, and of one for text that is too large to rasterise.
const FIELD_SIZES: [f32; 2] = [48.0, 192.0];
/// A field has the least of these ranges, in quarters of an em, that holds outline and blur.
const FIELD_RANGES: [f32; 3] = [1.0, 2.0, 4.0];

/// The glyphs of a run that may be seen, and how they are drawn.
#[derive(Clone, Copy)]
struct Row<'a> {
    run: &'a GlyphRun,
    glyphs: &'a [Glyph],
    baseline: f32,
    color: [u8; 4],
    /// One for each glyph, in place of `color`; or none at all.
    colors: &'a [[u8; 4]],
    /// Its coverage is corrected for its colour.
    is_toned: bool,
    /// Texels to the em.
    size: f32,
    texels: TexelKind,
    ink: Ink,
}

impl Row<'_> {
    /// Chooses the texels of glyphs that come from no distance field, once their size is known.
    #[inline]
    fn choose_texels(&mut self, edges: Edges, effect: &TextEffect, takes_text_color: bool) {
        let face = &self.run.face;
        let is_changed = || {
            effect.outline + effect.blur > 0.0 || face.has_color() || face.bitmap_size().is_some()
        };
        self.texels = if effect.color.is_some() && is_changed() {
            let density = self.size / self.run.size;
            (self.is_toned, self.ink) = (false, Ink::Plain);
            let edges = if edges == Edges::Hard { edges } else { Edges::Grey };
            TexelKind::Silhouette(
                edges,
                Spread::new(effect.outline * density, effect.blur * density),
            )
        } else if takes_text_color {
            TexelKind::InTextColor(edges, [self.color[0], self.color[1], self.color[2]])
        } else {
            TexelKind::Coverage(edges)
        };
    }
    #[inline(always)]
    fn color_and_tone(&self, color: [u8; 4]) -> ([u8; 4], Tone) {
        (color, if self.is_toned { Tone::of(color) } else { Tone::NONE })
    }

    /// A colour glyph keeps its colours, and takes only the alpha of the text's `color`.
    #[inline(always)]
    fn paint(&self, color: [u8; 4], is_color: bool) -> (Ink, [u8; 4]) {
        if is_color { (Ink::Plain, [255, 255, 255, color[3]]) } else { (self.ink, color) }
    }
}

impl Writer<'_> {
    /// Draws those glyphs of a run whose pens lie between the two `visible` places.
    #[inline]
    pub fn glyph_run(
        &mut self,
        cache: &mut GlyphCache,
        layout: &Layout,
        (line, run): (&Line, &GlyphRun),
        effect: &TextEffect,
        anchor: Anchor,
        visible: Vec2,
    ) {
        let all = layout.glyphs_of(run);
        let seen = between(all, visible);
        let glyphs = &all[seen.clone()];
        let colors =
            layout.colors.get(run.glyphs.start as usize..).and_then(|colors| colors.get(seen));
        self.is_irregular |= glyphs.len() < all.len();
        let (color, colors) = (run.color.unwrap_or(self.look.color), colors.unwrap_or_default());
        if color.is_nan() {
            self.problem = Some(ProblemKind::NotFinite);
            return;
        }
        let takes_text_color =
            run.face.has_color() && run.face.takes_text_color(glyphs.iter().map(|it| it.id));
        let row = Row {
            run,
            glyphs,
            baseline: line.baseline,
            color: effect.color.unwrap_or(color).to_rgba8(),
            colors: if effect.color.is_some() { &[] } else { colors },
            is_toned: true,
            size: run.size * self.scope.transform.largest_scale(),
            texels: TexelKind::Coverage(Edges::Grey),
            ink: Ink::Plain,
        };
        if !takes_text_color && matches!(self.part, Part::All) {
            return self.row(cache, row, effect, anchor, false);
        }

        // One colour at a time.
        let (mut first, whole) = (0, colors.is_empty().then_some((color.to_rgba8(), glyphs.len())));
        for (mut own, count) in
            colors.chunk_by(|a, b| a == b).map(|it| (it[0], it.len())).chain(whole)
        {
            let glyphs = &glyphs[first..first + count];
            first += count;
            match self.part {
                Part::Glyphs(alpha, _) if alpha != own[3] => continue,
                Part::Glyphs(..) => own[3] = 255,
                _ => {}
            }
            let color = if effect.color.is_some() { row.color } else { own };
            self.row(
                cache,
                Row { glyphs, color, colors: &[], ..row },
                effect,
                anchor,
                takes_text_color,
            );
        }
    }

    /// Chooses how the glyphs of `row` get their texels, and draws them. Its size is that on the screen.
    #[inline]
    fn row(
        &mut self,
        cache: &mut GlyphCache,
        mut row: Row,
        effect: &TextEffect,
        anchor: Anchor,
        takes_text_color: bool,
    ) {
        let (run, on_screen, mut edges) = (row.run, row.size, self.edges());
        if row.glyphs.is_empty() || on_screen < 1.0 / 16.0 {
            return;
        }
        let (is_huge, bitmap_size) = (on_screen > LARGEST_RASTER, run.face.bitmap_size());
        if bitmap_size.is_some() && edges != Edges::Hard {
            // A bitmap has no detail within a pixel for an LCD's stripes to show.
            self.is_irregular |= edges != Edges::Grey;
            edges = if is_huge { Edges::Hard } else { Edges::Grey };
        }
        (row.is_toned, row.ink) = (edges != Edges::Hard && bitmap_size.is_none(), self.ink(edges));
        let spread = effects::spread(self.look);
        let wants_field = is_huge || spread > 0.0 || self.look.rendering == TextRendering::Msdf;
        if wants_field && edges != Edges::Hard && !run.face.has_color() && bitmap_size.is_none() {
            row.size =
                FIELD_SIZES[usize::from(is_huge && self.look.rendering != TextRendering::Msdf)];
            let field = field(row.size, row.size / run.size, spread, effect);
            (row.texels, row.ink) = (TexelKind::Field(field.range as u8), Ink::Field(field));
            row.is_toned = false;
        } else if let Some(zoom) = self.scope.transform.zoom.filter(|_| !is_huge) {
            row.choose_texels(edges, effect, takes_text_color);
            let same = row.color_and_tone(row.color);
            return match row.colors {
                [] => self.on_pixels(cache, &row, anchor, zoom, |_| same),
                colors => self.on_pixels(cache, &row, anchor, zoom, |index| {
                    row.color_and_tone(colors[index])
                }),
            };
        } else if edges == Edges::Hard {
            row.size = bitmap_size.unwrap_or(run.size).min(LARGEST_RASTER);
            row.choose_texels(edges, effect, takes_text_color);
        } else {
            // These are resampled anyway, so nearby sizes can share their texels.
            (row.size, row.ink) = (on_screen.ceil().min(LARGEST_RASTER), Ink::Plain);
            row.choose_texels(Edges::Grey, effect, takes_text_color);
        }
        self.is_irregular = true;
        self.transformed(cache, &row, effect.offset);
    }

    /// Draws glyphs with one texel on each pixel.
    fn on_pixels(
        &mut self,
        cache: &mut GlyphCache,
        row: &Row,
        anchor: Anchor,
        zoom: f32,
        color_of: impl Fn(usize) -> ([u8; 4], Tone),
    ) {
        let (strike, pages) = cache.strike(&row.run.face, row.size, row.texels);
        let is_phased = row.size <= LARGEST_PHASED
            && self.look.rendering != TextRendering::Pixel
            && row.run.face.bitmap_size().is_none();
        let (start, mask) = match is_phased {
            true => (anchor.x, !0),
            false => (anchor.x.wrapping_add(PHASES as i32 / 2), !(PHASES as i32 - 1)),
        };
        let (zoom, meta) = (f64::from(zoom), self.scope.meta(Kind::Glyph));
        let pixels = |length: f32| nearest(f64::from(length) * zoom) as f32;
        let baseline = anchor.y + pixels(row.baseline - anchor.baseline) - pixels(row.run.rise);
        let mut open = (PageId::NONE, false);

        for (index, glyph) in row.glyphs.iter().enumerate() {
            let x = start.wrapping_add(nearest(f64::from(glyph.x) * (zoom * PHASES as f64))) & mask;
            let (color, tone) = color_of(index);
            let version =
                GlyphVariant { glyph: glyph.id, phase: x.rem_euclid(PHASES as i32) as u8, tone };
            let added;
            let entry = match strike.get(version) {
                Some(entry) => entry,
                None => {
                    added = strike.add(pages, &row.run.face, version);
                    let Some(entry) = &added else { return self.overflow() };
                    entry
                }
            };
            if entry.page == PageId::NONE {
                continue;
            }
            let y = match glyph.y {
                0 => baseline,
                _ => baseline + pixels(row.run.down(glyph)),
            };
            let pen = vec2(x.div_euclid(PHASES as i32) as f32, y);
            let rect = entry.ink + edges::between(pen, pen);
            if !self.scope.sees(rect) {
                self.is_irregular = true;
                continue;
            }
            if (entry.page, entry.is_color) != open {
                let (ink, page) = (row.paint(color, entry.is_color).0, pages.texture(entry.page));
                if !self.open(ink, RecordFeatures::TEXTURE, Some(page), row.glyphs.len() - index) {
                    return;
                }
                open = (entry.page, entry.is_color);
                self.page = entry.page;
                self.is_irregular |= ink != row.ink;
            }
            let color = row.paint(color, entry.is_color).1;
            let quad = Quad { rect: rect.into(), source: entry.texels, color, meta };
            self.stream.arenas.narrows.push(quad.into());
        }
    }

    /// Draws glyphs whose texels are stretched, turned or both.
    #[inline(never)]
    fn transformed(&mut self, cache: &mut GlyphCache, row: &Row, offset: Vec2) {
        let (strike, pages) = cache.strike(&row.run.face, row.size, row.texels);
        let is_hard = matches!(
            row.texels,
            TexelKind::Coverage(Edges::Hard)
                | TexelKind::InTextColor(Edges::Hard, _)
                | TexelKind::Silhouette(Edges::Hard, _)
        );
        let meta = self.scope.meta(Kind::Glyph).with_if(Meta::NEAREST, is_hard);
        let transform = self.scope.transform;
        let features = if is_hard {
            RecordFeatures::TEXTURE | RecordFeatures::SNAP
        } else {
            RecordFeatures::SPRITE
        };
        let features = features.and_if(RecordFeatures::WIDE, transform.zoom.is_none());
        let (stretch, mut open) = (row.run.size / row.size, (PageId::NONE, false));

        for (index, glyph) in row.glyphs.iter().enumerate() {
            let (color, tone) =
                row.color_and_tone(row.colors.get(index).copied().unwrap_or(row.color));
            let version = GlyphVariant { glyph: glyph.id, phase: 0, tone };
            let known = strike.get(version).copied();
            let Some(entry) = known.or_else(|| strike.add(pages, &row.run.face, version)) else {
                return self.overflow();
            };
            // With the cell's transparent border, so that the edge fades instead of being cut.
            let pen = self.origin
                + offset
                + vec2(glyph.x, row.baseline - row.run.rise + row.run.down(glyph));
            let local = edges::grow(entry.ink, 1.0) * stretch;
            let corners = transform.corners(local + edges::between(pen, pen));
            let bounds = edges::around(corners);
            if entry.page == PageId::NONE || !bounds.is_finite() || !self.scope.sees(bounds) {
                continue;
            }
            let (ink, color) = row.paint(color, entry.is_color);
            if std::mem::replace(&mut open, (entry.page, entry.is_color)) != open
                && !self.open(
                    ink,
                    features,
                    Some(pages.texture(entry.page)),
                    row.glyphs.len() - index,
                )
            {
                return;
            }
            let [left, top, right, bottom] = entry.texels;
            let source = [left - 1, top - 1, right + 1, bottom + 1];
            if transform.zoom.is_some() {
                let quad = Quad { rect: bounds.into(), source, color, meta };
                self.stream.arenas.narrows.push(quad.into());
            } else {
                let wide = Quadrilateral::new(meta, corners, [color; 4]);
                let texels = Vec4::from(source.map(f32::from));
                self.stream
                    .arenas
                    .wides
                    .push(wide.textured(source, edges::corners(texels - texels.xyxy())).into());
            }
        }
    }

    #[cold]
    pub fn overflow(&mut self) {
        (self.problem, self.is_irregular) = (Some(ProblemKind::TooManyGlyphs), true);
    }
}

/// The glyphs from the first to the last whose pen is between `visible.x` and `visible.y`.
#[inline]
fn between(glyphs: &[Glyph], visible: Vec2) -> Range<usize> {
    let (Some(first), Some(last)) = (glyphs.first(), glyphs.last()) else { return 0..0 };
    // Tight letter spacing can make a run go backwards.
    if first.x >= visible.x && last.x <= visible.y || last.x < first.x {
        return 0..glyphs.len();
    }
    let start = glyphs.partition_point(|glyph| glyph.x < visible.x);
    start..start + glyphs[start..].partition_point(|glyph| glyph.x <= visible.y)
}

/// The field for `effect`, with `size` texels to the em and `density` to a logical pixel.
fn field(size: f32, density: f32, spread: f32, effect: &TextEffect) -> Field {
    // A texel on each side is kept for anti-aliasing.
    let needed = 2.0 * (spread * density + 1.0);
    let ranges = FIELD_RANGES.map(|quarters| quarters * size / 4.0);
    let range = ranges.into_iter().find(|range| *range >= needed).unwrap_or(size);
    let outline = (effect.outline * density).min(range * 0.5 - 1.0);
    Field { range, outline, blur: effect.blur * density }
}
