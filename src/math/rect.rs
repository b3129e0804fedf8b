use glam::{Vec2, Vec4, vec2};

/// An axis-aligned rectangle: its top left corner and its size.
///
/// It holds its top and left edges but not its bottom and right ones, so rectangles that abut
/// share no point.
///
/// ```
/// # use quadrille::prelude::*;
/// let button = Rect::new(10.0, 10.0, 80.0, 20.0);
/// assert!(button.contains(button.center()));
/// assert!(!button.contains(vec2(90.0, 15.0)));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct Rect {
    /// The left edge.
    pub x: f32,
    /// The top edge.
    pub y: f32,
    /// The width.
    pub w: f32,
    /// The height.
    pub h: f32,
}

impl Rect {
    /// A rectangle from its top left corner and its size.
    #[inline]
    pub const fn new(x: f32, y: f32, w: f32, h: f32) -> Self {
        Self { x, y, w, h }
    }

    /// A rectangle of `size` whose top left corner is `top_left`.
    #[inline]
    pub const fn from_top_left(top_left: Vec2, size: Vec2) -> Self {
        Self::new(top_left.x, top_left.y, size.x, size.y)
    }

    /// A rectangle of `size` around `center`.
    #[inline]
    pub fn from_center(center: Vec2, size: Vec2) -> Self {
        Self::from_top_left(center - size * 0.5, size)
    }

    /// The rectangle between two opposite corners, given in any order.
    #[inline]
    pub fn from_corners(a: Vec2, b: Vec2) -> Self {
        Self::from_top_left(a.min(b), (b - a).abs())
    }

    /// The corner at `x`, `y`.
    #[inline]
    pub const fn top_left(self) -> Vec2 {
        vec2(self.x, self.y)
    }

    /// The corner at `x + w`, `y + h`.
    #[inline]
    pub const fn bottom_right(self) -> Vec2 {
        vec2(self.right(), self.bottom())
    }

    /// The right edge.
    #[inline]
    pub const fn right(self) -> f32 {
        self.x + self.w
    }

    /// The bottom edge.
    #[inline]
    pub const fn bottom(self) -> f32 {
        self.y + self.h
    }

    /// The middle.
    #[inline]
    pub const fn center(self) -> Vec2 {
        vec2(self.x + self.w * 0.5, self.y + self.h * 0.5)
    }

    /// The width and height.
    #[inline]
    pub const fn size(self) -> Vec2 {
        vec2(self.w, self.h)
    }

    /// Whether `point` is inside.
    #[inline]
    pub fn contains(self, point: Vec2) -> bool {
        point.cmpge(self.top_left()).all() && point.cmplt(self.bottom_right()).all()
    }

    /// Whether the two rectangles share any area. Rectangles that only touch do not.
    #[inline]
    pub fn overlaps(self, other: Self) -> bool {
        self.intersection(other).is_some()
    }

    /// The area that the two rectangles share, if any.
    #[inline]
    pub fn intersection(self, other: Self) -> Option<Self> {
        let (a, b) = (self.bottom_right(), other.bottom_right());
        let (min, max) = (self.top_left().max(other.top_left()), a.min(b));
        (min.cmplt(a) & min.cmplt(b)).all().then(|| Self::from_top_left(min, max - min))
    }

    /// The smallest rectangle that holds both rectangles.
    #[inline]
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        let min = self.top_left().min(other.top_left());
        Self::from_corners(min, self.bottom_right().max(other.bottom_right()))
    }

    /// The rectangle moved by `offset`.
    #[inline]
    #[must_use]
    pub fn translate(self, offset: Vec2) -> Self {
        Self::from_top_left(self.top_left() + offset, self.size())
    }

    /// The rectangle with each edge moved outwards by `margin`, or inwards if that is negative.
    /// It shrinks no further than to its centre.
    #[inline]
    #[must_use]
    pub fn grow(self, margin: f32) -> Self {
        Self::from_center(self.center(), (self.size() + 2.0 * margin).max(Vec2::ZERO))
    }

    /// Left, top, right, bottom.
    #[inline]
    pub(crate) const fn edges(self) -> Vec4 {
        Vec4::new(self.x, self.y, self.right(), self.bottom())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn touching_and_empty_rectangles_do_not_overlap() {
        let a = Rect::new(0.0, 0.0, 10.0, 10.0);
        assert!(!a.overlaps(Rect::new(10.0, 0.0, 5.0, 5.0)));
        assert!(!a.overlaps(Rect::new(5.0, 5.0, 0.0, 0.0)));
        assert!(!a.overlaps(Rect::new(f32::NAN, 0.0, 5.0, 5.0)));
        let shared = a.intersection(Rect::new(8.0, -2.0, 5.0, 5.0));
        assert_eq!(shared, Some(Rect::new(8.0, 0.0, 2.0, 3.0)));
    }

    #[test]
    fn shrinking_stops_at_the_centre() {
        assert_eq!(Rect::new(0.0, 0.0, 10.0, 4.0).grow(-3.0), Rect::new(3.0, 2.0, 4.0, 0.0));
    }
}
