//! Fonts, layout and the glyph cache.

mod atlas;
mod cache;
mod font;
mod glyphs;
mod grid;
mod layout;
mod layouts;
mod look;
mod msdf;
mod params;
mod quads;
mod raster;
mod span;
mod style;

pub(crate) use cache::Caches;
pub(crate) use font::Face;
pub use font::Font;
#[cfg(feature = "system-fonts")]
pub use font::SystemFont;
#[cfg(feature = "_fuzz")]
pub(crate) use font::synthetic;
pub(crate) use glyphs::{
    DEFAULT_BUDGET, GlyphCache, GlyphVariant, PHASES, Scaling, SharedAtlas, Strike, TexelKind,
};
pub use grid::Cell;
pub(crate) use grid::Grid;
pub(crate) use layout::{Band, BandKind, Glyph, GlyphRun, Layout, Line, Typesetter};
pub use layout::{Caret, LayoutGlyph, LineMetrics, Motion, TextLayout};
pub(crate) use layouts::{LayoutCache, TextInput};
pub(crate) use look::Look;
pub use look::TextRendering;
pub use params::{Align, Ellipsis, TextDirection, Underline};
pub(crate) use quads::{KeptQuads, Quads, QuadsKey, Sampling, Sizing, Strip, rung};
pub(crate) use raster::{Edges, Spread, Symbol, Tone};
pub use span::Span;
pub use style::TextStyle;
#[cfg(feature = "svg")]
pub(crate) use {font::outline::Outline, raster::Coverage};

/// Ends a frame for this thread's layouts and the process's fonts, and returns the bytes that each uses.
pub(crate) fn end_frame() -> [usize; 2] {
    #[cfg(feature = "system-fonts")]
    let fonts = font::on_demand::end_frame();
    #[cfg(not(feature = "system-fonts"))]
    let fonts = 0;
    [layout::end_frame(), fonts]
}
