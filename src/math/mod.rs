//! Colours, rectangles, transforms and cameras.

mod camera;
mod color;
pub(crate) mod edges;
mod pixel_rect;
mod rect;
mod transform;

pub use camera::Camera;
pub(crate) use camera::View;
pub use color::Color;
pub(crate) use pixel_rect::PixelRect;
pub use rect::Rect;
pub(crate) use transform::{Alignment, Transform};
