//! Makes the quads of a layout's glyphs.

use std::ops::Range;

use glam::{Vec2, Vec4, Vec4Swizzles, vec2};

use super::sizing::{LARGEST_FINE, Request, field_range};
use crate::math::{edges, nearest};
use crate::report::ProblemKind;
use crate::stream::{Field, Kind, Meta, Quad};
use crate::text::{
    Edges, Glyph, GlyphCache, GlyphRun, GlyphVariant, Layout, Line, PHASES, Quads, Sampling,
    Scaling, Sizing, Spread, Strike, Strip, TexelKind, Tone,
};

/// A strip begins at a multiple of this, so that its quads stay precise however long its line is.
const STRIP_STEP: f32 = 4096.0;

impl Request {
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
        let color = run.color.map(|color| color.to_rgba8());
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
            let color = row.colors.get(index).copied().or(color);
            let [r, g, b, _] = color.unwrap_or(self.color);
            let row = Row { glyphs, color, colors: &[], ..row };
            self.add_row(cache, row, (sizing, edges), Some([r, g, b]), out)
        })
    }

    /// Adds the quads of one row. `text_color` is for the layers of colour glyphs that use the text's colour.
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
            let range = field_range(size, spread * density);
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
        let own_tone = color.filter(|_| !self.key.is_effect).map_or(self.key.tone, Tone::of);
        let (zoom, is_exact) = (f64::from(self.zoom), scaling == Scaling::None);
        let is_phased = is_exact && size <= LARGEST_FINE && edges != Edges::Hard && !is_bitmap;
        let (start, mask) = if is_phased { (0, !0) } else { (PHASES as i32 / 2, -(PHASES as i32)) };
        let pen = Pen {
            run,
            zoom,
            start: (start + i32::from(self.phase)).wrapping_sub(first_phase(origin, self.zoom)),
            mask,
            left: origin.x,
            stretch: density.recip(),
            color: color.unwrap_or_default(),
            tone: if is_toned { own_tone } else { Tone::NONE },
            has_tones: is_toned && !self.key.is_effect,
        };
        let place = match (is_exact, colors.is_empty()) {
            (true, true) => Pen::place::<true, false>,
            (true, false) => Pen::place::<true, true>,
            (false, _) => Pen::place::<false, true>,
        };
        out.phase = out.phase.or(is_exact.then_some(self.phase));

        let (strike, pages) = cache.strike(face, size, (texels, scaling));
        let (mut end, mut rest) =
            (out.strips.last().map_or(0, |last| last.quads[1]), (glyphs, colors));
        if out.all.len() < end as usize + glyphs.len() {
            out.all.resize(end as usize + glyphs.len(), bytemuck::Zeroable::zeroed());
        }
        let (mut entry, has_colors) = (strike.usual, color.is_some() || !colors.is_empty());
        loop {
            let placed = place(&pen, strike, entry.kind, rest, &mut out.all[end as usize..]);
            if placed.quads > 0 {
                let (page, is_color, quads) =
                    (entry.page(), entry.is_color(), [end, end + placed.quads]);
                out.add(Strip {
                    core: placed.core,
                    origin,
                    quads,
                    page,
                    sampling,
                    is_color,
                    has_colors,
                });
                end = quads[1];
            }
            let Some((index, version)) = placed.stopped_at else { return Ok(()) };
            rest = (&rest.0[index..], rest.1.get(index..).unwrap_or_default());
            entry = match *strike.get(version) {
                known if known.is_known() => known,
                _ => strike.add(pages, face, version).ok_or(ProblemKind::TooManyGlyphs)?,
            };
        }
    }
}

/// How the glyphs of one row find their quads.
struct Pen<'a> {
    run: &'a GlyphRun,
    zoom: f64,
    /// For exact quads: the phase of the layout's left edge, and the bits of a phase that count.
    start: i32,
    mask: i32,
    /// For others: the x that they count from, and the length of a texel.
    left: f32,
    stretch: f32,
    color: [u8; 4],
    tone: Tone,
    /// Each glyph's tone follows from its own colour.
    has_tones: bool,
}

struct Placed {
    quads: u32,
    core: Vec4,
    /// The glyph that stopped the loop: one of another kind, or not yet in the atlas.
    stopped_at: Option<(usize, GlyphVariant)>,
}

impl Pen<'_> {
    /// Writes the quads of as many `glyphs` as are of this `kind`, or blank.
    fn place<const IS_EXACT: bool, const MAY_HAVE_COLORS: bool>(
        &self,
        strike: &Strike,
        kind: u32,
        (glyphs, colors): (&[Glyph], &[[u8; 4]]),
        out: &mut [Quad],
    ) -> Placed {
        let down = |length: f32| {
            let length =
                if IS_EXACT { nearest(f64::from(length) * self.zoom) as f32 } else { length };
            Vec4::new(0.0, length, 0.0, length)
        };
        let (rise, phases, meta) =
            (down(self.run.rise), self.zoom * PHASES as f64, Meta::new(Kind::Glyph));
        let (mut end, mut most, mut least, mut stopped_at) = (0, Vec4::MIN, Vec4::MAX, None);
        for (index, glyph) in glyphs.iter().enumerate() {
            let own = colors.get(index).filter(|_| MAY_HAVE_COLORS).copied();
            let tone = own.filter(|_| self.has_tones).map_or(self.tone, Tone::of);
            let x = self.start.wrapping_add(nearest(f64::from(glyph.x) * phases)) & self.mask;
            let phase = if IS_EXACT { x as u8 % PHASES as u8 } else { 0 };
            let version = GlyphVariant { glyph: glyph.id, phase, tone };
            let entry = strike.get(version);
            if (entry.kind ^ kind) & entry.inked != 0 {
                stopped_at = Some((index, version));
                break;
            }
            let (ink, x) = match IS_EXACT {
                true => (entry.ink, (x >> PHASES.ilog2()) as f32),
                false => (entry.ink * self.stretch, glyph.x - self.left),
            };
            let mut rect = ink + (Vec4::new(x, 0.0, x, 0.0) - rise);
            if glyph.y != 0 {
                rect += down(self.run.down(glyph));
            }
            (most, least) = (most.max(rect), least.min(rect));
            // A blank glyph's quad is written too, and then overwritten.
            out[end] = Quad {
                rect: rect.into(),
                source: entry.texels,
                color: own.unwrap_or(self.color),
                meta,
            };
            end += entry.inked as usize & 1;
        }
        Placed { quads: end as u32, core: edges::between(most.xy(), -least.zw()), stopped_at }
    }
}

/// The glyphs of a run that may be seen.
#[derive(Clone, Copy)]
struct Row<'a> {
    run: &'a GlyphRun,
    glyphs: &'a [Glyph],
    /// The row's colour; none for the style's.
    color: Option<[u8; 4]>,
    /// A colour for each glyph, in place of `color`; or empty.
    colors: &'a [[u8; 4]],
    /// The origin of the row's strips.
    origin: Vec2,
}

/// The phase of a whole pixel that exact quads count from, in a strip with this `origin`.
#[inline]
pub(super) fn first_phase(origin: Vec2, zoom: f32) -> i32 {
    nearest(f64::from(origin.x) * f64::from(zoom)).wrapping_mul(PHASES as i32)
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
