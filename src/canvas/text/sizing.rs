//! Chooses the size of the texels that glyphs are drawn from.

use glam::Vec4;

use crate::math::{edges, nearest};
use crate::text::{Edges, GlyphRun, Layout, Quads, QuadsKey, Sizing, rung};

/// Larger glyphs come from a distance field; colour and pixel ones are stretched.
const LARGEST_RASTER: f32 = 512.0;
/// Larger glyphs start on whole pixels, and are scaled from one texel to a pixel: the error is too small
/// to see, and the atlas is spared.
pub(super) const LARGEST_FINE: f32 = 64.0;
/// Texels to the em of a distance field, and of one for text that is too large to rasterise.
const FIELD_SIZES: [f32; 2] = [48.0, 192.0];

/// The parameters that a layout's glyph quads are made for.
#[derive(Clone, Copy)]
pub(super) struct Request {
    pub key: QuadsKey,
    pub zoom: f32,
    pub phase: u8,
    /// The style's colour.
    pub color: [u8; 4],
    /// The part of the layout from which glyphs may be seen.
    pub visible: Vec4,
}

impl Request {
    #[inline(always)]
    pub fn is_served_by(&self, quads: &Quads, layout: &Layout) -> bool {
        self.is_alike(quads, layout) && edges::holds(quads.window, self.visible)
    }

    /// Whether `quads` match the request, ignoring the window that they cover.
    #[inline(always)]
    pub fn is_alike(&self, quads: &Quads, layout: &Layout) -> bool {
        quads.key == Some(self.key)
            && quads.phase.is_none_or(|phase| phase == self.phase)
            && quads.color.is_none_or(|color| color[..3] == self.color[..3])
            && (quads.zoom == self.zoom || quads.sizing == Some(self.sizing(layout.largest_size)))
    }

    /// The sizing of ordinary glyphs of `size`. Only sizes typical of static text are rasterised
    /// exactly. All others share a ladder of sizes, so a zoom rasterises few.
    #[inline]
    pub fn sizing(&self, size: f32) -> Sizing {
        let (key, on_screen) = (&self.key, size * self.zoom);
        let is_round = |size: f32| (in_quarters(size) - size).abs() < 1e-4;
        if key.edges != Edges::Hard && (key.wants_field || on_screen > LARGEST_RASTER) {
            Sizing::Field(FIELD_SIZES[usize::from(!key.is_msdf && on_screen > LARGEST_RASTER)])
        } else if key.is_upright && (is_round(on_screen) || key.is_unzoomed && is_round(size)) {
            Sizing::Exact(on_screen)
        } else if on_screen <= LARGEST_FINE {
            Sizing::Halved(rung(2.125 * on_screen))
        } else {
            Sizing::Stretched(rung(1.375 * on_screen).min(LARGEST_RASTER))
        }
    }

    /// The sizing for the face of `run`, and the kind of edges that its glyphs get.
    #[inline]
    pub fn sizing_of(&self, run: &GlyphRun) -> (Sizing, Edges) {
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
            Sizing::Field(mut size) => {
                // An effect that is too wide for the greatest range takes a coarser field.
                let spread = if self.key.is_effect { self.key.effect[2] / run.size } else { 0.0 };
                while 2.0 * (spread * size + 1.0) > greatest_range(size) && size > 1.0 / 64.0 {
                    size *= 0.5;
                }
                (Sizing::Field(size), Edges::Grey)
            }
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
}

/// The least range of a field with `size` texels to the em that reaches `spread` texels from an edge, or else its
/// greatest. A texel on each side is kept for anti-aliasing.
#[inline]
pub(super) fn field_range(size: f32, spread: f32) -> f32 {
    let ranges = [0.25, 0.5].map(|share| share * greatest_range(size));
    ranges.into_iter().find(|range| *range >= 2.0 * (spread + 1.0)).unwrap_or(greatest_range(size))
}

#[inline]
fn greatest_range(size: f32) -> f32 {
    size.max(FIELD_SIZES[0])
}

#[inline]
fn in_quarters(size: f32) -> f32 {
    nearest(f64::from(size) * 4.0) as f32 / 4.0
}
