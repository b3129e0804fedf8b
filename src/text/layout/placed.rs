//! A finished layout, as drawing reads it. The origin is the top left corner of its box.

use std::ops::Range;

use glam::{Vec2, Vec4};

use crate::math::Color;
use crate::text::{Face, Symbol, Underline};

#[derive(Clone, Debug, Default)]
pub(crate) struct Layout {
    /// From the top down.
    pub lines: Vec<Line>,
    pub runs: Vec<GlyphRun>,
    pub glyphs: Vec<Glyph>,
    /// A colour for each glyph, which overrides its run's. Empty if the runs' colours apply.
    pub colors: Vec<[u8; 4]>,
    pub bands: Vec<Band>,
    pub size: Vec2,
    /// The largest font size of any run.
    pub largest_size: f32,
    /// Whether some line is not left-aligned, so that its position depends on the width of the box.
    pub is_aligned: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Line {
    /// Also the bottom of the line above: lines have no gaps between them.
    pub top: f32,
    pub baseline: f32,
    /// From left to right.
    pub runs: Range<u32>,
    pub bands: Range<u32>,
    /// The line's byte range in the text, without the line ending.
    pub bytes: Range<u32>,
    pub bottom: f32,
    pub ascent: f32,
    pub descent: f32,
    pub left: f32,
    /// Without the whitespace that hangs past the line's end.
    pub width: f32,
    /// Whether the line's paragraph reads from right to left.
    pub is_rtl: bool,
}

/// Glyphs of one line that share their face, size and colour. Never empty.
#[derive(Clone, Debug)]
pub(crate) struct GlyphRun {
    /// From left to right, but for the offsets of marks and for negative spacing.
    pub glyphs: Range<u32>,
    pub face: Face,
    pub size: f32,
    /// The baseline shift: how far the run is raised above the line's baseline.
    pub rise: f32,
    /// None for the style's colour, so that one layout serves every colour.
    pub color: Option<Color>,
}

impl GlyphRun {
    /// Whether the glyphs of the two could be in one run.
    #[inline]
    pub fn looks_like(&self, other: &Self) -> bool {
        let look = |run: &Self| (run.face.id(), run.size, run.rise, run.color);
        look(self) == look(other)
    }

    /// How far `glyph` is offset below the run's baseline, in logical pixels.
    #[inline]
    pub fn down(&self, glyph: &Glyph) -> f32 {
        f32::from(glyph.y) * self.size / self.face.metrics().units_per_em
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Glyph {
    /// Glyph 0 is the box that is drawn for a missing character.
    pub id: u16,
    pub x: f32,
    /// Down from its run's baseline, in font units.
    pub y: i16,
}

impl Glyph {
    #[inline]
    pub fn new(id: u16, x: f32, y: i32) -> Self {
        Self { id, x, y: y.clamp(i16::MIN.into(), i16::MAX.into()) as i16 }
    }
}

/// A background, an underline or a strike-through.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Band {
    pub left: f32,
    pub top: f32,
    pub right: f32,
    pub bottom: f32,
    /// None for the style's colour.
    pub color: Option<Color>,
    pub kind: BandKind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum BandKind {
    Background,
    /// A shape that is drawn to fill a terminal's cell.
    Symbol(Symbol),
    /// An underline or a strike-through. The band is where a single line would lie, whatever the style.
    Stroke(Underline),
}

impl Band {
    /// Backgrounds and symbols are drawn below the glyphs, and strokes above.
    #[inline]
    pub fn is_background(&self) -> bool {
        !matches!(self.kind, BandKind::Stroke(_))
    }

    /// The bounding box of what the band draws.
    pub fn ink(&self) -> Vec4 {
        let (above, below) = match self.kind {
            BandKind::Stroke(Underline::Double) => (0.0, 2.0),
            BandKind::Stroke(Underline::Wavy) => (1.0, 2.0),
            _ => (0.0, 0.0),
        };
        let thickness = self.bottom - self.top;
        Vec4::new(
            self.left,
            self.top - above * thickness,
            self.right,
            self.bottom + below * thickness,
        )
    }
}

impl Layout {
    pub fn clear(&mut self) {
        self.lines.clear();
        self.runs.clear();
        self.glyphs.clear();
        self.colors.clear();
        self.bands.clear();
        (self.size, self.largest_size, self.is_aligned) = (Vec2::ZERO, 0.0, false);
    }

    /// The layout with no spare capacity. `self` keeps its buffers for reuse, unless they exceed 1 MiB.
    pub(in crate::text) fn take_fitted(&mut self) -> Self {
        if self.heap_bytes() <= 1 << 20 {
            return self.clone();
        }
        let mut taken = std::mem::take(self);
        taken.lines.shrink_to_fit();
        taken.runs.shrink_to_fit();
        taken.glyphs.shrink_to_fit();
        taken.bands.shrink_to_fit();
        taken
    }

    /// Appends a `line` of `other` with its glyphs and bands. Only `line` has been moved `down` already.
    pub(super) fn append(&mut self, other: &Self, line: Line, down: f64) {
        let (first_run, first_band) = (self.runs.len() as u32, self.bands.len() as u32);
        for run in other.runs_of(&line) {
            let first = self.glyphs.len() as u32;
            self.glyphs.extend_from_slice(other.glyphs_of(run));
            self.runs.push(GlyphRun { glyphs: first..self.glyphs.len() as u32, ..run.clone() });
        }
        let moved = |y: f32| (down + f64::from(y)) as f32;
        let moved =
            |band: &Band| Band { top: moved(band.top), bottom: moved(band.bottom), ..*band };
        self.bands.extend(other.bands_of(&line).iter().map(moved));
        let (runs, bands) =
            (first_run..self.runs.len() as u32, first_band..self.bands.len() as u32);
        self.lines.push(Line { runs, bands, ..line });
        self.largest_size = self.largest_size.max(other.largest_size);
    }

    /// Moves the glyphs and bands of `line` to the right.
    #[inline]
    pub(super) fn shift(&mut self, line: &Line, by: f64) {
        let shift = |x: &mut f32| *x = (f64::from(*x) + by) as f32;
        for run in &self.runs[line.runs.start as usize..line.runs.end as usize] {
            let glyphs = &mut self.glyphs[run.glyphs.start as usize..run.glyphs.end as usize];
            glyphs.iter_mut().for_each(|glyph| shift(&mut glyph.x));
        }
        for band in &mut self.bands[line.bands.start as usize..line.bands.end as usize] {
            shift(&mut band.left);
            shift(&mut band.right);
        }
    }

    /// The bytes allocated, including spare capacity.
    pub fn heap_bytes(&self) -> usize {
        self.lines.capacity() * size_of::<Line>()
            + self.runs.capacity() * size_of::<GlyphRun>()
            + self.glyphs.capacity() * size_of::<Glyph>()
            + self.colors.capacity() * size_of::<[u8; 4]>()
            + self.bands.capacity() * size_of::<Band>()
    }

    /// The lines that reach into a box.
    #[inline]
    pub fn lines_in(&self, area: Vec4) -> &[Line] {
        let first = self.lines.partition_point(|line| line.top <= area.y).saturating_sub(1);
        let lines = &self.lines[first..];
        &lines[..lines.partition_point(|line| line.top < area.w)]
    }

    #[inline]
    pub fn runs_of(&self, line: &Line) -> &[GlyphRun] {
        &self.runs[line.runs.start as usize..line.runs.end as usize]
    }

    #[inline]
    pub fn bands_of(&self, line: &Line) -> &[Band] {
        &self.bands[line.bands.start as usize..line.bands.end as usize]
    }

    #[inline]
    pub fn glyphs_of(&self, run: &GlyphRun) -> &[Glyph] {
        &self.glyphs[run.glyphs.start as usize..run.glyphs.end as usize]
    }
}
