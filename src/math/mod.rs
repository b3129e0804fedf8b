//! Colours, rectangles, transforms and cameras.

mod blend;
mod camera;
mod color;
pub(crate) mod edges;
mod pixel_rect;
mod rect;
mod sort;
mod transform;

pub use blend::Blend;
pub use camera::Camera;
pub(crate) use camera::View;
pub use color::Color;
pub(crate) use pixel_rect::PixelRect;
pub use rect::Rect;
pub(crate) use sort::compact_sort;
pub(crate) use transform::{Alignment, Transform};

/// Rounds to the nearest integer, and wraps round. An infinity or a NaN that came from an `f32`
/// has zeros in its low 29 bits.
#[inline(always)]
pub(crate) const fn nearest(value: f64) -> i32 {
    // Adding 1.5 × 2^52 leaves the rounded integer in the low bits.
    (value + 6_755_399_441_055_744.0).to_bits() as i32
}
