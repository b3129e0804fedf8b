//! Chooses the texels of a layout's glyphs, and makes their quads.

use std::ops::Range;

use glam::{Vec2, Vec4, Vec4Swizzles, vec2};

use crate::math::{edges, nearest};
use crate::report::ProblemKind;
use crate::stream::{Field, Kind, Meta, Quad};
use crate::text::{
    Edges, Glyph, GlyphCache, GlyphRun, GlyphVariant, Layout, Line, PHASES, Quads, QuadsKey,
    Sampling, Scaling, Sizing, Spread, Strip, TexelKind, Tone,
};

/// Larger glyphs come from a distance field; colour and pixel ones are stretched.
const LARGEST_RASTER: f32 = 512.0;
/// Larger glyphs start on whole pixels, and are scaled from one texel to a pixel: the error is too small
/// to see, and the atlas is spared.
const LARGEST_FINE: f32 = 64.0;
/// Texels to the em of a distance field, and of one for text that is too large to rasterise.
const FIELD_SIZES: [f32; 2] = [48.0, 192.0];
/// A field has the least of these ranges, in quarters of an em, that holds outline and blur.
const FIELD_RANGES: [f32; 3] = [1.0, 2.0, 4.0];
/// A strip begins at a multiple of this, so that its quads stay precise however long its line is.
const STRIP_STEP: f32 = 4096.0;

/// What quads are wanted for.
#[derive(Clone, Copy)]
pub(super) struct Request {
    pub key: QuadsKey,
    pub zoom: f32,
    pub phase: u8,
    /// The style's.
    pub color: [u8; 4],
    /// The part of the layout from which glyphs may be seen.
    pub visible: Vec4,
}

impl Request {
    #[inline]
    pub fn is_served_by(&self, quads: &Quads, layout: &Layout) -> bool {
        quads.key == Some(self.key)
            && quads.phase.is_none_or(|phase| phase == self.phase)
            && quads.color.is_none_or(|color| color[..3] == self.color[..3])
            && (quads.zoom == self.zoom || quads.sizing == Some(self.sizing(layout.largest_size)))
            && edges::holds(quads.window, self.visible)
    }

    /// That of ordinary glyphs of `size`. Only sizes that still text has are rasterised as they are. All
    /// others share a ladder, so a zoom meets few.
    #[inline]
    fn sizing(&self, size: f32) -> Sizing {
        let (key, on_screen) = (&self.key, size * self.zoom);
        let is_round = |size: f32| (in_quarters(size) - size).abs() < 1e-4;
        if key.edges != Edges::Hard && (key.wants_field || on_screen > LARGEST_RASTER) {
            Sizing::Field(FIELD_SIZES[usize::from(!key.is_msdf && on_screen > LARGEST_RASTER)])
        } else if key.is_upright && (is_round(on_screen) || key.is_unzoomed && is_round(size)) {
            Sizing::Exact(on_screen)
        } else if on_screen <= LARGEST_FINE {
            Sizing::Halved(rung(2.125 * on_screen))
        } else {
            Sizing::Stretched(rung(on_screen))
        }
    }

    /// The same for the face of `run`, with the edges that it gets.
    #[inline]
    fn sizing_of(&self, run: &GlyphRun) -> (Sizing, Edges) {
        let (face, on_screen, mut edges) = (&run.face, run.size * self.zoom, self.key.edges);
        let (mut sizing, is_huge) = (self.sizing(run.size), on_screen > LARGEST_RASTER);
        if face.bitmap_size().is_some() && edges != Edges::Hard {
            // A bitmap has no detail within a pixel for an LCD's stripes to show.
            edges = if is_huge { Edges::Hard } else { Edges::Grey };
        }
        if matches!(sizing, Sizing::Field(_)) && (face.has_color() || face.bitmap_size().is_some())
        {
            let key = QuadsKey { edges: Edges::Hard, ..self.key };
            sizing = Self { key, ..*self }.sizing(run.size);
        }
        let needs_pixels = edges != Edges::Grey || face.is_hinted_at(on_screen);
        match sizing {
            Sizing::Field(_) => (sizing, Edges::Grey),
            Sizing::Exact(_) if !is_huge => (sizing, edges),
            _ if needs_pixels && self.key.is_upright && !is_huge => {
                (Sizing::Exact(in_quarters(on_screen)), edges)
            }
            _ if edges == Edges::Hard => (
                Sizing::Stretched(face.bitmap_size().unwrap_or(run.size).min(LARGEST_RASTER)),
                edges,
            ),
            _ if is_huge => (Sizing::Stretched(LARGEST_RASTER), Edges::Grey),
            _ => (sizing, Edges::Grey),
        }
    }

    /// Replaces `out` with the quads of the glyphs in view.
    #[inline(never)]
    pub fn make(
        &self,
        cache: &mut GlyphCache,
        layout: &Layout,
        out: &mut Quads,
    ) -> Result<(), ProblemKind> {
        let lines = layout.lines_in(self.visible);
        let shared = Some(self.sizing(layout.largest_size));
        out.sizing = shared.filter(|it| !matches!(it, Sizing::Exact(_)));
        (out.key, out.zoom, out.phase, out.color) = (None, self.zoom, None, None);
        out.strips.clear();
        let (mut is_whole, mut outcome) = (lines.len() == layout.lines.len(), Ok(()));
        for line in lines {
            for run in layout.runs_of(line) {
                let seen = between(layout.glyphs_of(run), self.visible.xz());
                is_whole &= seen.len() == run.glyphs.len();
                let seen =
                    run.glyphs.start as usize + seen.start..run.glyphs.start as usize + seen.end;
                outcome = outcome.and(self.add_run(cache, layout, (line, run, seen), out));
            }
        }
        out.window = if is_whole { edges::grow(Vec4::ZERO, f32::INFINITY) } else { self.visible };
        outcome.inspect(|()| out.key = Some(self.key))
    }

    #[inline]
    fn add_run(
        &self,
        cache: &mut GlyphCache,
        layout: &Layout,
        (line, run, seen): (&Line, &GlyphRun, Range<usize>),
        out: &mut Quads,
    ) -> Result<(), ProblemKind> {
        let (sizing, edges) = self.sizing_of(run);
        if run.size != layout.largest_size || edges != Edges::Grey || Some(sizing) != out.sizing {
            out.sizing = None;
        }
        let (glyphs, colors) = (&layout.glyphs[seen.clone()], layout.colors.get(seen));
        if run.color.is_some_and(|color| color.is_nan()) {
            return Err(ProblemKind::NotFinite);
        } else if glyphs.is_empty() || !(1.0 / 16.0..1e30).contains(&(run.size * self.zoom)) {
            out.sizing = out.sizing.filter(|_| glyphs.is_empty());
            return Ok(());
        }
        let color = run.color.map_or(Quads::NO_COLOR, |color| own(color.to_rgba8()));
        let origin = vec2((glyphs[0].x / STRIP_STEP) as i32 as f32 * STRIP_STEP, line.baseline);
        let row = Row { run, glyphs, color, colors: colors.unwrap_or_default(), origin };
        if self.key.is_effect
            || !run.face.has_color()
            || !run.face.takes_text_color(glyphs.iter().map(|glyph| glyph.id))
        {
            return self.add_row(cache, row, (sizing, edges), None, out);
        }
        out.color = Some(self.color);
        glyphs.chunks(1).enumerate().try_for_each(|(index, glyphs)| {
            let color = row.colors.get(index).map_or(color, |color| own(*color));
            let [r, g, b, _] = if color == Quads::NO_COLOR { self.color } else { color };
            let row = Row { glyphs, color, colors: &[], ..row };
            self.add_row(cache, row, (sizing, edges), Some([r, g, b]), out)
        })
    }

    /// `text_color` is for the layers of coloured glyphs that ask for it.
    fn add_row(
        &self,
        cache: &mut GlyphCache,
        Row { run, glyphs, color, colors, origin }: Row,
        (sizing, edges): (Sizing, Edges),
        text_color: Option<[u8; 3]>,
        out: &mut Quads,
    ) -> Result<(), ProblemKind> {
        let (face, [outline, blur, spread]) = (&run.face, self.key.effect);
        let resampled = if edges == Edges::Hard { Sampling::Nearest } else { Sampling::Linear };
        let (size, scaling, mut sampling) = match sizing {
            Sizing::Exact(size) => (size, Scaling::None, Sampling::Exact(edges)),
            Sizing::Halved(size) => (size, Scaling::Halved, resampled),
            Sizing::Stretched(size) | Sizing::Field(size) => (size, Scaling::Any, resampled),
        };
        let (density, is_bitmap) = (size / run.size, face.bitmap_size().is_some());
        let texels = if let Sizing::Field(_) = sizing {
            // A texel on each side is kept for anti-aliasing.
            let ranges = FIELD_RANGES.map(|quarters| quarters * size / 4.0);
            let range = ranges.into_iter().find(|range| *range >= 2.0 * (spread * density + 1.0));
            let range = range.unwrap_or(size);
            let outline = (outline * density).min(range * 0.5 - 1.0);
            sampling = Sampling::Field(Field::new(range, outline, blur * density));
            TexelKind::Field(range as u8)
        } else if self.key.is_effect && (outline + blur > 0.0 || face.has_color() || is_bitmap) {
            let edges = if edges == Edges::Hard { edges } else { Edges::Grey };
            sampling = if scaling == Scaling::None { Sampling::Exact(edges) } else { sampling };
            TexelKind::Silhouette(edges, Spread::new(outline * density, blur * density))
        } else {
            text_color.map_or(TexelKind::Coverage(edges), |it| TexelKind::InTextColor(edges, it))
        };
        let is_toned = matches!(texels, TexelKind::Coverage(_) | TexelKind::InTextColor(..))
            && edges != Edges::Hard
            && !is_bitmap;
        let tone_of = |color| match is_toned {
            true if self.key.is_effect || color == Quads::NO_COLOR => self.key.tone,
            true => Tone::of(color),
            false => Tone::NONE,
        };

        let (strike, pages) = cache.strike(face, size, (texels, scaling));
        let first = out.strips.last().map_or(0, |last| last.quads[1] as usize);
        if out.all.len() < first + glyphs.len() {
            out.all.resize(first + glyphs.len(), bytemuck::Zeroable::zeroed());
        }
        let (zoom, is_exact) = (f64::from(self.zoom), scaling == Scaling::None);
        let is_phased = is_exact && size <= LARGEST_FINE && edges != Edges::Hard && !is_bitmap;
        let (start, mask) = if is_phased { (0, !0) } else { (PHASES as i32 / 2, -(PHASES as i32)) };
        let start = (start + i32::from(self.phase)).wrapping_sub(first_phase(origin, self.zoom));
        let stretch = Vec4::splat(if is_exact { 1.0 } else { density.recip() });
        let pixels =
            |length: f32| if is_exact { nearest(f64::from(length) * zoom) as f32 } else { length };
        let (rise, tone) = (pixels(run.rise), tone_of(color));
        out.phase = out.phase.or(is_exact.then_some(self.phase));

        let (mut done, mut end, mut kind) = (0, first, u32::MAX >> 1);
        let mut strip = None;
        loop {
            // As many glyphs as are known and go on one strip.
            let (from, mut core, mut other) = (end, Vec4::MIN, None);
            for (index, glyph) in glyphs.iter().enumerate().skip(done) {
                let (color, tone) =
                    colors.get(index).map_or((color, tone), |it| (own(*it), tone_of(*it)));
                let (x, phase) = match is_exact {
                    true => {
                        let x = nearest(f64::from(glyph.x) * (zoom * PHASES as f64));
                        let x = start.wrapping_add(x) & mask;
                        ((x >> PHASES.ilog2()) as f32, x as u8 % PHASES as u8)
                    }
                    false => (glyph.x - origin.x, 0),
                };
                let version = GlyphVariant { glyph: glyph.id, phase, tone };
                let entry = strike.get(version);
                if (entry.kind ^ kind) & entry.inked != 0 {
                    (done, other) = (index, Some((*entry, version)));
                    break;
                }
                let y = if glyph.y == 0 { -rise } else { pixels(run.down(glyph)) - rise };
                let rect = entry.ink * stretch + Vec4::new(x, y, x, y);
                core = core.max(rect * Vec4::new(1.0, 1.0, -1.0, -1.0));
                let meta = Meta::new(Kind::Glyph);
                out.all[end] = Quad { rect: rect.into(), source: entry.texels, color, meta };
                end += entry.inked as usize & 1;
            }
            if let Some(strip) = strip.filter(|_| from < end) {
                out.add(Strip { core, quads: [from as u32, end as u32], ..strip });
            }
            let Some((entry, version)) = other else { return Ok(()) };
            let entry = match entry.is_known() {
                true => entry,
                false => strike.add(pages, face, version).ok_or(ProblemKind::TooManyGlyphs)?,
            };
            let (page, is_color) = (entry.page(), entry.is_color());
            strip = Some(Strip { core, origin, quads: [0; 2], page, sampling, is_color });
            kind = if entry.inked == 0 { u32::MAX >> 1 } else { entry.kind };
        }
    }
}

/// The glyphs of a run that may be seen.
#[derive(Clone, Copy)]
struct Row<'a> {
    run: &'a GlyphRun,
    glyphs: &'a [Glyph],
    color: [u8; 4],
    /// One for each glyph, in place of `color`; or none at all.
    colors: &'a [[u8; 4]],
    /// That of its strips.
    origin: Vec2,
}

/// The phase of a whole pixel that exact quads count from, in a strip with this `origin`.
#[inline]
pub(super) fn first_phase(origin: Vec2, zoom: f32) -> i32 {
    nearest(f64::from(origin.x) * f64::from(zoom)).wrapping_mul(PHASES as i32)
}

/// `color`, or the nearest that is not taken for the lack of one.
#[inline(always)]
fn own(color: [u8; 4]) -> [u8; 4] {
    u32::from_le_bytes(color).max(1).to_le_bytes()
}

#[inline]
fn in_quarters(size: f32) -> f32 {
    nearest(f64::from(size) * 4.0) as f32 / 4.0
}

/// The least of a ladder of sizes, with eight to each doubling, that is no less than `size`.
#[inline]
fn rung(size: f32) -> f32 {
    const FINER: u32 = (1 << 20) - 1;
    f32::from_bits((size.to_bits() + FINER) & !FINER)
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
