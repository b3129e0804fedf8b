//! The occlusion mask: the pixels that opaque draws have covered, and the blocks that are fully covered.

use smallvec::SmallVec;

use crate::math::{Bitmap, PixelRect};

/// The pixels of a block, 8 by 8, are the bits of one word.
const SIDE: i32 = 8;

#[derive(Default)]
pub(super) struct Mask {
    area: PixelRect,
    /// One word for each block. Empty until something is covered.
    pixels: Vec<u64>,
    columns: usize,
    full: Bitmap,
}

impl Mask {
    pub fn reset(&mut self, area: PixelRect) {
        self.area = area;
        self.pixels.clear();
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.pixels.is_empty()
    }

    /// The blocks that `rect` touches. It must lie in the area.
    #[inline]
    fn blocks(&self, rect: PixelRect) -> PixelRect {
        let PixelRect { x0, y0, .. } = self.area;
        let (x1, y1) = ((rect.x1 - x0 + SIDE - 1) >> 3, (rect.y1 - y0 + SIDE - 1) >> 3);
        PixelRect { x0: (rect.x0 - x0) >> 3, y0: (rect.y0 - y0) >> 3, x1, y1 }
    }

    /// The part of `rect` that lies in `blocks`.
    #[inline]
    fn part(&self, rect: PixelRect, blocks: PixelRect) -> PixelRect {
        let (x, y) = (|it| self.area.x0 + SIDE * it, |it| self.area.y0 + SIDE * it);
        let PixelRect { x0, y0, x1, y1 } = blocks;
        rect.intersect(PixelRect { x0: x(x0), y0: y(y0), x1: x(x1), y1: y(y1) })
    }

    /// Covers `rect`, which lies in the area and is not empty. Gives the number of blocks on its rim.
    #[inline]
    pub fn cover(&mut self, rect: PixelRect) -> usize {
        if self.is_empty() {
            let all = self.blocks(self.area);
            self.columns = all.width() as usize;
            self.pixels.resize(all.area(), 0);
            self.full.reset([all.width(), all.height()]);
        }
        // What lies beyond the area counts as covered.
        let (area, blocks) = (self.area, self.blocks(rect));
        let left_out =
            |edge: i32, start: i32, end: i32| if edge == end { 0 } else { (start - edge) & 7 };
        let every_row = |bits: u8| u64::from(bits) * 0x0101_0101_0101_0101;
        let left = every_row(!0 << ((rect.x0 - area.x0) & 7));
        let right = every_row(!0 >> left_out(rect.x1, area.x0, area.x1));
        let top = !0_u64 << (8 * ((rect.y0 - area.y0) & 7));
        let bottom = !0_u64 >> (8 * left_out(rect.y1, area.y0, area.y1));

        let is_part = |bits: u64| i32::from(bits != !0);
        let (x0, y0) = (blocks.x0 + is_part(left), blocks.y0 + is_part(top));
        let inner =
            PixelRect { x0, y0, x1: blocks.x1 - is_part(right), y1: blocks.y1 - is_part(bottom) };
        if !inner.is_empty() {
            self.full.set(inner);
        }
        for y in blocks.y0..blocks.y1 {
            let rows = (if y == blocks.y0 { top } else { !0 })
                & if y + 1 == blocks.y1 { bottom } else { !0 };
            let pixels = &mut self.pixels[y as usize * self.columns..];
            let mut add = |x: i32| {
                let columns = (if x == blocks.x0 { left } else { !0 })
                    & if x + 1 == blocks.x1 { right } else { !0 };
                pixels[x as usize] |= rows & columns;
                *self.full.word_mut(x as usize / 64, y as usize) |=
                    u64::from(pixels[x as usize] == !0) << (x & 63);
            };
            match rows == !0 {
                true => [blocks.x0, blocks.x1 - 1].into_iter().for_each(&mut add),
                false => (blocks.x0..blocks.x1).for_each(&mut add),
            }
        }
        2 * (blocks.width() + blocks.height()) as usize
    }

    /// Whether any block of `rect` is hidden, and whether all are.
    #[inline]
    pub fn hides(&self, rect: PixelRect) -> [bool; 2] {
        if rect.is_empty() { [true; 2] } else { self.full.any_and_all(self.blocks(rect)) }
    }

    /// The bounding box of the part of `rect` that is not hidden.
    #[inline]
    pub fn shown(&self, rect: PixelRect) -> Option<PixelRect> {
        let blocks = (!rect.is_empty()).then(|| self.blocks(rect))?;
        Some(self.part(rect, self.full.around_unset(blocks)?))
    }

    /// Adds to `pieces` disjoint boxes that cover the visible part of `rect`. Each extra box must leave
    /// out about `costs` hidden pixels to be worth making.
    pub fn split(&self, rect: PixelRect, costs: usize, pieces: &mut SmallVec<[PixelRect; 16]>) {
        let Some(rect) = self.shown(rect) else { return };
        let blocks = self.blocks(rect);
        if self.full.count(blocks) * (SIDE * SIDE) as usize >= costs && pieces.len() < 12 {
            let hole = self.part(rect, self.full.largest_box(blocks));
            let beside = PixelRect { y0: hole.y0, y1: hole.y1, ..rect };
            let around = [
                PixelRect { y1: hole.y0, ..rect },
                PixelRect { x1: hole.x0, ..beside },
                PixelRect { x0: hole.x1, ..beside },
                PixelRect { y0: hole.y1, ..rect },
            ];
            let around = around.into_iter().filter(|it| !it.is_empty());
            if !hole.is_empty() && hole.area() >= costs * (around.clone().count() - 1) {
                return around.for_each(|it| self.split(it, costs, pieces));
            }
        }
        pieces.push(rect);
    }
}
