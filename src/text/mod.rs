//! Fonts, layout and the glyph cache.

mod atlas;
mod cache;
mod font;
mod layout;
mod look;
mod msdf;
mod raster;
mod span;
mod style;

pub(crate) use cache::{GlyphCache, TextCache};
pub(crate) use font::Face;
pub use font::Font;
#[cfg(feature = "system-fonts")]
pub use font::SystemFont;
pub use layout::{Caret, LineMetrics, Motion, TextLayout};
pub(crate) use layout::{Layout, Typesetter};
pub use span::Span;
pub use style::{Align, TextDirection, TextStyle};
