//! Fonts, layout and the glyph cache.

mod atlas;
mod cache;
mod font;
mod layout;
mod raster;
mod style;

pub(crate) use cache::{GlyphCache, TextCache};
pub use font::Font;
pub(crate) use layout::Layout;
pub use layout::TextLayout;
pub use style::TextStyle;
