//! Boxes held as left, top, right and bottom in one `Vec4`, the form that the hot path works in.

use glam::{Affine2, IVec4, Vec2, Vec4, Vec4Swizzles};

/// Converts the source rectangle of an instance record to edges.
#[inline(always)]
pub(crate) fn of_texels(source: [u16; 4]) -> Vec4 {
    IVec4::from(source.map(i32::from)).as_vec4()
}

/// Rounds edges to whole texels, as an instance record holds them.
#[inline(always)]
pub(crate) fn texels(edges: Vec4) -> [u16; 4] {
    super::integers(edges).to_array().map(|edge| edge as u16)
}

/// The box from the corner `a` to the corner `b`.
#[inline]
pub(crate) fn between(a: Vec2, b: Vec2) -> Vec4 {
    Vec4::new(a.x, a.y, b.x, b.y)
}

/// The same box with its left before its right and its top before its bottom.
#[inline]
pub(crate) fn ordered(edges: Vec4) -> Vec4 {
    union(edges, edges.zwxy())
}

#[inline]
pub(crate) fn union(a: Vec4, b: Vec4) -> Vec4 {
    between(a.min(b).xy(), a.max(b).zw())
}

#[inline]
pub(crate) fn grow(edges: Vec4, margin: f32) -> Vec4 {
    edges + Vec4::new(-1.0, -1.0, 1.0, 1.0) * margin
}

#[inline]
pub(crate) fn size(edges: Vec4) -> Vec2 {
    edges.zw() - edges.xy()
}

/// Whether two boxes have any area in common.
#[inline]
pub(crate) fn meet(a: Vec4, b: Vec4) -> bool {
    between(a.xy(), b.xy()).cmplt(between(b.zw(), a.zw())).all()
}

/// Whether all of `inner` lies in `outer`. False if either holds a NaN.
#[inline]
pub(crate) fn holds(outer: Vec4, inner: Vec4) -> bool {
    between(outer.xy(), inner.zw()).cmple(between(inner.xy(), outer.zw())).all()
}

/// The corners, clockwise from the top left.
#[inline]
pub(crate) fn corners(edges: Vec4) -> [Vec2; 4] {
    [edges.xy(), edges.zy(), edges.zw(), edges.xw()]
}

/// The smallest box that holds all four points.
#[inline]
pub(crate) fn around([a, b, c, d]: [Vec2; 4]) -> Vec4 {
    let (top, bottom) = (between(a, b), between(c, d));
    let (least, most) = (top.min(bottom), top.max(bottom));
    between(least.min(least.zwzw()).xy(), most.max(most.zwzw()).xy())
}

/// The overlap of two boxes. It is inside out if they do not overlap.
#[inline]
pub(crate) fn intersection(a: Vec4, b: Vec4) -> Vec4 {
    between(a.max(b).xy(), a.min(b).zw())
}

/// The box that adds nothing to a [`union`].
pub(crate) const NONE: Vec4 = Vec4::new(1e9, 1e9, -1e9, -1e9);

/// The bounding box of `bounds` under `transform`. It is finite only if both are.
#[inline]
pub(crate) fn mapped(bounds: Vec4, transform: Affine2) -> Vec4 {
    let middle = transform.transform_point2((bounds.xy() + bounds.zw()) * 0.5);
    let half = transform.matrix2.abs() * size(bounds) * 0.5;
    between(middle - half, middle + half)
}
