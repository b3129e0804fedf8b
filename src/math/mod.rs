//! Colours and rectangles.

mod color;
mod rect;

pub use color::Color;
pub use rect::Rect;
