//! A shelf packer: packs boxes for one frame, in rows of about equal height.

use glam::UVec2;

#[derive(Clone, Copy, Default)]
struct Shelf {
    /// The corner of the next box.
    next: UVec2,
    right: u32,
}

#[derive(Default)]
pub(crate) struct Shelves {
    /// The size of the area that is in use.
    pub size: UVec2,
    /// The shelf that is being filled, for each class of heights.
    open: Vec<Shelf>,
    /// Shelves are stacked in columns. This holds the next shelf's corner, and the right edge of its column.
    column: Shelf,
}

impl Shelves {
    /// A narrower column wastes less of a shelf that is not filled.
    const COLUMN_WIDTH: u32 = 512;

    pub fn clear(&mut self) {
        self.open.clear();
        (self.size, self.column) = Default::default();
    }

    /// The corner of a new box of `size`, which is not empty. None if the `room` is full. A box that is
    /// taller than `room` gets a column of its own.
    #[inline]
    pub fn allocate(&mut self, size: UVec2, room: UVec2) -> Option<[u16; 2]> {
        // With four height classes to each doubling, at most a fifth of a shelf's height is wasted.
        let shift = ((size.y - 1) | 4).ilog2() - 2;
        let steps = ((size.y - 1) >> shift) + 1;
        let class = (4 * shift + steps - 1) as usize;
        if self.open.get(class).is_none_or(|shelf| shelf.next.x + size.x > shelf.right) {
            self.add_shelf(class, UVec2::new(size.x, steps << shift), room)?;
        }
        let next = &mut self.open[class].next;
        let corner = *next;
        next.x += size.x;
        self.size = self.size.max(corner + size);
        Some([corner.x as u16, corner.y as u16])
    }

    #[cold]
    fn add_shelf(&mut self, class: usize, size: UVec2, room: UVec2) -> Option<()> {
        let mut column = self.column;
        if column.next.y + size.y > room.y {
            column.next = UVec2::new(column.right, 0);
        }
        let right = column.next.x + size.x.max(Self::COLUMN_WIDTH);
        if right > room.x || size.y > u16::MAX.into() {
            return None;
        }
        self.open.resize(self.open.len().max(class + 1), Shelf::default());
        self.open[class] = Shelf { right, ..column };
        self.column =
            Shelf { next: column.next + UVec2::Y * size.y, right: column.right.max(right) };
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::PixelRect;

    #[test]
    fn boxes_never_overlap_and_fill_most_of_the_room() {
        let (mut shelves, mut boxes) = (Shelves::default(), Vec::<PixelRect>::new());
        for index in 0..3000_u32 {
            let size = match index % 500 {
                499 => UVec2::new(700, 90),
                _ => UVec2::new(1 + index * 7 % 48, 1 + index * index % 131),
            };
            let [x, y] = shelves.allocate(size, UVec2::splat(4096)).unwrap().map(u32::from);
            let new = PixelRect::new(x, y, size.x, size.y);
            assert!(boxes.iter().all(|it| it.intersect(new).is_empty()), "{new:?}");
            assert!((UVec2::new(x, y) + size).cmple(shelves.size).all());
            boxes.push(new);
        }
        let used: usize = boxes.iter().map(|it| it.area()).sum();
        assert!(shelves.size.x > 1024 && used * 5 > shelves.size.element_product() as usize * 2);
    }
}
