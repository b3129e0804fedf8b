use glam::Vec4;

use super::Rect;

/// Whole device pixels or texels, from `x0`, `y0` up to but not including `x1`, `y1`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct PixelRect {
    pub x0: i32,
    pub y0: i32,
    pub x1: i32,
    pub y1: i32,
}

impl PixelRect {
    /// A rectangle that extends as far as an `f32` can hold whole pixels.
    pub const UNBOUNDED: Self = Self { x0: -(1 << 24), y0: -(1 << 24), x1: 1 << 24, y1: 1 << 24 };

    pub const fn new(x: u32, y: u32, width: u32, height: u32) -> Self {
        Self { x0: x as i32, y0: y as i32, x1: (x + width) as i32, y1: (y + height) as i32 }
    }

    pub const fn of_size([width, height]: [u32; 2]) -> Self {
        Self::new(0, 0, width, height)
    }

    /// The pixels whose centres lie within `edges` (left, top, right, bottom).
    #[inline]
    pub fn snap(edges: Vec4) -> Self {
        let [x0, y0, x1, y1] = (edges - 0.5).ceil().to_array().map(|edge| edge as i32);
        Self { x0, y0, x1, y1 }
    }

    /// Every pixel that `edges` touches.
    #[inline]
    pub fn around(edges: Vec4) -> Self {
        let (low, high) = (edges.floor(), edges.ceil());
        Self { x0: low.x as i32, y0: low.y as i32, x1: high.z as i32, y1: high.w as i32 }
    }

    /// Rounds `edges`, which lie within 2^22 of zero, to whole pixels. Far quicker than `snap` or `around`.
    #[inline(always)]
    pub fn nearest(edges: Vec4) -> Self {
        let [x0, y0, x1, y1] = super::integers(edges).to_array();
        Self { x0, y0, x1, y1 }
    }

    #[inline]
    pub const fn width(self) -> u32 {
        self.x1.abs_diff(self.x0)
    }

    #[inline]
    pub const fn height(self) -> u32 {
        self.y1.abs_diff(self.y0)
    }

    pub const fn area(self) -> usize {
        // On the web, the area of an unbounded rectangle overflows a `usize`.
        (self.width() as usize).saturating_mul(self.height() as usize)
    }

    pub const fn is_empty(self) -> bool {
        self.x0 >= self.x1 || self.y0 >= self.y1
    }

    /// The pixels in both; the default rectangle if there are none.
    pub fn intersect(self, other: Self) -> Self {
        let shared = Self {
            x0: self.x0.max(other.x0),
            y0: self.y0.max(other.y0),
            x1: self.x1.min(other.x1),
            y1: self.y1.min(other.y1),
        };
        if shared.is_empty() { Self::default() } else { shared }
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            x0: self.x0.min(other.x0),
            y0: self.y0.min(other.y0),
            x1: self.x1.max(other.x1),
            y1: self.y1.max(other.y1),
        }
    }

    /// Left, top, right, bottom.
    pub fn edges(self) -> Vec4 {
        Vec4::new(self.x0 as f32, self.y0 as f32, self.x1 as f32, self.y1 as f32)
    }

    pub fn to_rect(self) -> Rect {
        Rect::new(self.x0 as f32, self.y0 as f32, self.width() as f32, self.height() as f32)
    }
}
