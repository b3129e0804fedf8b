//! The glyphs of a layout as quads on the atlas, so that drawing them is little more than a copy.

use glam::{Vec2, Vec4};
use smallvec::SmallVec;

use super::atlas::PageId;
use super::raster::{Edges, Tone};
use crate::stream::{Field, Quad};

/// How the texels of glyphs come onto pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Sampling {
    /// One on each.
    Exact(Edges),
    Nearest,
    Linear,
    Field(Field),
}

/// Where the texels of glyphs come from. Each has their number to an em.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Sizing {
    Exact(f32),
    /// See [`Scaling::Halved`](super::Scaling::Halved).
    Halved(f32),
    Stretched(f32),
    Field(f32),
}

/// Quads of one line that are drawn alike.
#[derive(Clone, Copy)]
pub(crate) struct Strip {
    /// The greatest left, top, -right and -bottom of its quads. If that box reaches into a clip, all do.
    pub core: Vec4,
    /// The point of the layout that its quads count from: in device pixels if they are
    /// [`Sampling::Exact`], and otherwise in the layout's own.
    pub origin: Vec2,
    pub quads: [u32; 2],
    pub page: PageId,
    pub sampling: Sampling,
    /// Its glyphs have colours in their texels.
    pub is_color: bool,
    /// Its quads have colours, and do not take the style's.
    pub has_colors: bool,
}

/// What quads depend on, apart from their layout and their size.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct QuadsKey {
    /// The outline, the blur, and how far any effect of the text spreads.
    pub effect: [f32; 3],
    /// How many pages the atlas has evicted.
    pub evictions: u32,
    pub edges: Edges,
    /// That of an effect, or of the style's colour.
    pub tone: Tone,
    pub is_effect: bool,
    pub wants_field: bool,
    pub is_msdf: bool,
    /// The transform is no more than a zoom, and that is no more than the scale of the display.
    pub is_upright: bool,
    pub is_unzoomed: bool,
}

#[derive(Default)]
pub(crate) struct Quads {
    pub key: Option<QuadsKey>,
    /// The transform's scale that they were made for.
    pub zoom: f32,
    /// If they serve every zoom that leads to one sizing, that.
    pub sizing: Option<Sizing>,
    /// The place in a pixel at which the text begins, if that matters.
    pub phase: Option<u8>,
    /// The style's colour, if some glyph has that in its texels.
    pub color: Option<[u8; 4]>,
    /// The part of the layout of which no glyph was left out.
    pub window: Vec4,
    pub strips: SmallVec<[Strip; 1]>,
    /// Those past the last strip's mean nothing.
    pub all: Vec<Quad>,
}

impl Quads {
    #[inline]
    pub fn of(&self, strip: &Strip) -> &[Quad] {
        &self.all[strip.quads[0] as usize..strip.quads[1] as usize]
    }

    /// Adds a strip, or lengthens the last.
    #[inline]
    pub fn add(&mut self, strip: Strip) {
        let kind = |it: &Strip| (it.origin, it.page, it.sampling, it.is_color, it.has_colors);
        match self.strips.last_mut().filter(|last| kind(last) == kind(&strip)) {
            Some(last) => (last.core, last.quads[1]) = (last.core.max(strip.core), strip.quads[1]),
            None => self.strips.push(strip),
        }
    }

    pub fn heap_bytes(&self) -> usize {
        self.all.capacity() * size_of::<Quad>() + (self.strips.capacity() - 1) * size_of::<Strip>()
    }
}

/// The ways in which one layout has been drawn of late.
pub(crate) type KeptQuads = SmallVec<[Quads; 1]>;

/// The least of a ladder of sizes, with eight to each doubling, that is no less than `size`.
#[inline]
pub(crate) fn rung(size: f32) -> f32 {
    const FINER: u32 = (1 << 20) - 1;
    f32::from_bits((size.to_bits() + FINER) & !FINER)
}
