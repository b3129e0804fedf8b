//! Aseprite's slices: named boxes in a sprite, which may move from frame to frame.
#![cfg_attr(not(feature = "sheets"), allow(dead_code))]

use glam::Vec2;

use crate::math::Rect;

/// A named part of a frame, such as a hit box or a button, in texels of its untrimmed picture.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Slice {
    /// The slice's rectangle. It has no size in a frame from which the slice was removed.
    pub bounds: Rect,
    /// The borders of a nine-slice, as [`NinePatch::new`](crate::NinePatch::new) takes them.
    pub borders: Option<[f32; 4]>,
    /// The slice's pivot, measured like `bounds` from the picture's corner.
    pub pivot: Option<Vec2>,
}

impl Slice {
    /// `center` and `pivot` count from the corner of `bounds`.
    pub(super) fn new(bounds: Rect, center: Option<Rect>, pivot: Option<Vec2>) -> Self {
        // A file has zeros for the frames in which a slice is hidden, or has no centre.
        let center = center.filter(|center| center.size() != Vec2::ZERO);
        let pivot = pivot.filter(|_| bounds.size() != Vec2::ZERO);
        let borders = center.map(|it| [it.x, it.y, bounds.w - it.x - it.w, bounds.h - it.y - it.h]);
        Self { bounds, borders, pivot: pivot.map(|pivot| bounds.top_left() + pivot) }
    }
}

pub(super) struct SliceKeys {
    pub name: String,
    /// Keyframes, sorted by frame. Each applies from its frame until the next key.
    keys: Vec<(usize, Slice)>,
}

impl SliceKeys {
    pub fn new(name: &str, mut keys: Vec<(usize, Slice)>) -> Self {
        keys.sort_by_key(|(frame, _)| *frame);
        Self { name: name.into(), keys }
    }

    /// The slice in `frame`, which counts the sprite's frames. These may be more than the sheet's.
    pub fn in_frame(&self, frame: usize) -> Option<Slice> {
        Some(self.keys[..self.keys.partition_point(|key| key.0 <= frame)].last()?.1)
    }

    /// The first slice that has a pivot in any frame.
    pub fn with_pivot(slices: &[Self]) -> Option<&Self> {
        slices.iter().find(|it| it.keys.iter().any(|key| key.1.pivot.is_some()))
    }
}
