//! The glyphs of a layout as quads on the atlas, so that drawing them is little more than a copy.

use glam::{Vec2, Vec4};
use smallvec::SmallVec;

use super::atlas::PageId;
use super::raster::{Edges, Tone};
use crate::stream::{Field, Quad};

/// How the texels of glyphs are mapped to pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Sampling {
    /// One texel to each pixel.
    Exact(Edges),
    Nearest,
    Linear,
    Field(Field),
}

/// How glyphs are rasterised for a size on screen. Each variant holds the texels per em.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Sizing {
    Exact(f32),
    /// See [`Scaling::Halved`](super::Scaling::Halved).
    Halved(f32),
    Stretched(f32),
    Field(f32),
}

/// Consecutive quads of one line that share a page and a sampling mode.
#[derive(Clone, Copy)]
pub(crate) struct Strip {
    /// The greatest left, top, -right and -bottom of the quads. If this box overlaps a clip, every quad does.
    pub core: Vec4,
    /// The point of the layout that the quads are relative to. Quads are in device pixels if they are
    /// [`Sampling::Exact`], and otherwise in the layout's units.
    pub origin: Vec2,
    pub quads: [u32; 2],
    pub page: PageId,
    pub sampling: Sampling,
    /// Whether the glyphs are colour glyphs, with colours in their texels.
    pub is_color: bool,
    /// Whether the quads carry their own colours instead of taking the style's.
    pub has_colors: bool,
}

/// What quads depend on, apart from their layout and their size.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct QuadsKey {
    /// The outline width, the blur, and how far the text's widest effect spreads.
    pub effect: [f32; 3],
    /// How many pages the atlas has evicted.
    pub evictions: u32,
    pub edges: Edges,
    /// The tone of the effect's colour, or else of the style's.
    pub tone: Tone,
    pub is_effect: bool,
    pub wants_field: bool,
    pub is_msdf: bool,
    /// Whether the transform is no more than a zoom, and (next field) whether that is the display's scale.
    pub is_upright: bool,
    pub is_unzoomed: bool,
}

#[derive(Default)]
pub(crate) struct Quads {
    pub key: Option<QuadsKey>,
    /// The transform's scale that the quads were made for.
    pub zoom: f32,
    /// Set if the quads are valid for every zoom that leads to this sizing.
    pub sizing: Option<Sizing>,
    /// The subpixel phase at which the text begins, if the quads depend on it.
    pub phase: Option<u8>,
    /// The style's colour, if it is baked into the texels of some glyph.
    pub color: Option<[u8; 4]>,
    /// The area of the layout within which no glyph was culled.
    pub window: Vec4,
    pub strips: SmallVec<[Strip; 1]>,
    /// The quads of all strips. Entries past the last strip's end are unused.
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

/// The cached quads of one layout: a set for each way that it was recently drawn.
pub(crate) type KeptQuads = SmallVec<[Quads; 1]>;

/// Rounds `size` up to a fixed series of sizes, with eight steps to each doubling.
#[inline]
pub(crate) fn rung(size: f32) -> f32 {
    const FINER: u32 = (1 << 20) - 1;
    f32::from_bits((size.to_bits() + FINER) & !FINER)
}
