//! The instance records. `shaders/place_record.glsl` reads them; every length is in device pixels.
//!
//! Each kind of record is a struct of its own. The arenas hold them in slots of two sizes, [`Narrow`]
//! and [`Wide`], whose [`Meta`] says which struct is in the slot.

mod meta;
mod narrow;
mod quad;
mod wide;

use glam::{Vec2, Vec4};

pub(crate) use meta::{Angle, Kind, Meta};
pub(crate) use narrow::*;
pub(crate) use quad::Quad;
pub(crate) use wide::*;

/// How many textures one batch can sample.
pub(crate) const SLOTS: usize = 8;
/// How many textures a batch with a material can sample. The material's own need texture units too.
pub(crate) const MATERIAL_SLOTS: usize = 4;

/// A colour with straight alpha.
type Rgba = [u8; 4];

fn multiply(color: &mut Rgba, tint: Vec4) {
    *color =
        (Vec4::from(color.map(f32::from)) * tint + 0.5).to_array().map(|channel| channel as u8);
}

/// Lets each `$record` be stored in a `$slot`. The casts compile only if their sizes are equal.
macro_rules! stored_in {
    ($slot:ty: $($record:ty),*) => {$(
        impl From<$record> for $slot {
            #[inline(always)]
            fn from(record: $record) -> Self {
                const { assert!(size_of::<$record>() == size_of::<$slot>()) };
                bytemuck::cast(record)
            }
        }
    )*};
}
use stored_in;

/// Translates two points by `shift`. If the shader snaps them to a `grid` (in steps per pixel), they
/// are snapped first, so that the sum is exact.
#[inline]
fn moved(points: Vec4, shift: Vec2, grid: Option<f32>) -> Vec4 {
    let points = grid.map_or(points, |steps| (points * steps + 0.5).floor() / steps);
    points + crate::math::edges::between(shift, shift)
}
