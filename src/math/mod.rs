//! Colours, rectangles, transforms and cameras.

mod bitmap;
mod blend;
mod camera;
mod color;
pub(crate) mod edges;
mod pixel_rect;
mod rect;
mod rotation;
mod shelves;
mod sort;
mod transform;

use glam::{IVec4, Vec4};

pub(crate) use bitmap::Bitmap;
pub use blend::Blend;
pub use camera::Camera;
pub(crate) use camera::View;
pub use color::Color;
pub(crate) use pixel_rect::PixelRect;
pub use rect::Rect;
pub(crate) use rotation::{direction, rotated};
pub(crate) use shelves::Shelves;
pub(crate) use sort::compact_sort;
pub(crate) use transform::{Alignment, Transform};

/// Rounds to the nearest integer, and wraps round. An infinity or a NaN that came from an `f32`
/// has zeros in its low 29 bits.
#[inline(always)]
pub(crate) const fn nearest(value: f64) -> i32 {
    // Adding 1.5 × 2^52 leaves the rounded integer in the low bits.
    (value + 6_755_399_441_055_744.0).to_bits() as i32
}

/// `value.min(most)` in one instruction. A NaN gives `most`.
#[inline(always)]
pub(crate) fn at_most(value: f32, most: f32) -> f32 {
    if value < most { value } else { most }
}

/// `value.max(least)` in one instruction. A NaN gives `least`.
#[cfg(feature = "paths")]
#[inline(always)]
pub(crate) fn at_least(value: f32, least: f32) -> f32 {
    if value > least { value } else { least }
}

/// Adding this to a number within 2^22 of zero rounds it, and leaves the integer in the low bits.
const ROUNDER: f32 = 12_582_912.0;

/// The nearest whole numbers, for `values` within 2^22 of zero. SSE2 has no instruction for that.
#[cfg(feature = "paths")]
#[inline(always)]
pub(crate) fn rounded(values: Vec4) -> Vec4 {
    values + ROUNDER - ROUNDER
}

/// Rounds `values`, which lie within 2^22 of zero, to the nearest integers.
#[inline(always)]
pub(crate) fn integers(values: Vec4) -> IVec4 {
    bytemuck::cast::<_, IVec4>(values + ROUNDER) - ROUNDER.to_bits() as i32
}
