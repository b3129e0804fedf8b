//! The edges from which the GPU finds the coverage of a frame's paths, before it draws anything else.
//!
//! There are two pages, with the same cells on each. On one, the edges of areas add up their signed
//! areas, in half floats. On the other, those of strokes and borders keep their greatest coverage. A
//! texel holds four pixels, one below the other. `shaders/page` draws both.

use bytemuck::{Pod, Zeroable};
use glam::{UVec2, Vec2};

use super::{Arenas, Command, Cover, GradientCover, Run, Stream};

/// How many rows of pixels a texel holds.
pub(crate) const PAGE_ROWS: u32 = 4;

/// Up to four sides in a row, and the texels that they are shaded in.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Edges {
    pub points: [Vec2; 5],
    /// The device pixel at the top left of the texels.
    pub origin: Vec2,
    /// Left, top, right and bottom.
    pub texels: [u16; 4],
    /// Of the sides.
    pub count: u16,
    /// In a stroke, two bits for the [`Joint`] at each point.
    pub joints: u16,
}

/// What a stroke has at one of its points. `shaders/page/stroke.glsl` has the same numbers.
#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "paths"), expect(dead_code))]
pub(crate) enum Joint {
    /// A miter, or where that would be too long, a bevel.
    Miter,
    Round,
    ButtCap,
    RoundCap,
}

/// The same of a stroke, or of a border: the band below the edge of an area.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct StrokeEdges {
    /// The point that follows their last side is in there too, if there is room.
    pub edges: Edges,
    /// The point before the first, and the one after the fifth.
    pub neighbors: [Vec2; 2],
    /// The symmetric matrix to the pen's own space: xx, xy and yy.
    pub stretch: [f32; 3],
    /// Half the width, in that space.
    pub radius: f32,
    /// The least cosine of a turn that gets a miter.
    pub sharpest_miter: f32,
    /// This and the next are of a border's area, at the top of the cell.
    pub winding: f32,
    pub is_even_odd: u16,
    /// A stroke with a border has three planes side by side. This is how far right of its cell its own is.
    pub plane: u16,
}

const _: () = assert!(size_of::<Edges>() == 60 && size_of::<StrokeEdges>() == 104);

/// A row of cells of about one height.
#[derive(Clone, Copy, Default)]
struct Shelf {
    /// The corner of the next cell.
    next: UVec2,
    right: u32,
}

#[derive(Default)]
pub(crate) struct Coverage {
    pub areas: Vec<Edges>,
    pub strokes: Vec<StrokeEdges>,
    pub borders: Vec<StrokeEdges>,
    /// Of the part of the pages that is in use.
    pub size: UVec2,
    /// The one that is being filled, for each class of heights.
    shelves: Vec<Shelf>,
    /// Shelves are stacked in columns. This is the corner of the next, and the right of its column.
    column: Shelf,
}

impl Coverage {
    /// Of a column, in texels. A narrower one wastes less of a shelf that is not filled.
    const COLUMN: UVec2 = UVec2::new(512, 4096);
    /// Of a page, in texels. A GPU may allow less.
    const MAX_WIDTH: u32 = 16_384;
    /// On both pages together.
    const TEXEL_BYTES: usize = 12;

    pub fn clear(&mut self) {
        self.areas.clear();
        self.strokes.clear();
        self.borders.clear();
        self.shelves.clear();
        (self.size, self.column) = Default::default();
    }

    pub fn is_empty(&self) -> bool {
        self.size == UVec2::ZERO
    }

    /// The bytes of its edges, and those of its pages on the GPU.
    pub fn bytes(&self) -> [usize; 2] {
        let texels = self.size.x as usize * self.size.y as usize;
        let edges = size_of_val(&self.areas[..])
            + size_of_val(&self.strokes[..])
            + size_of_val(&self.borders[..]);
        [edges, texels.saturating_mul(Self::TEXEL_BYTES)]
    }

    pub fn capacity_bytes(&self) -> usize {
        self.areas.capacity() * size_of::<Edges>()
            + (self.strokes.capacity() + self.borders.capacity()) * size_of::<StrokeEdges>()
    }

    /// The corner of a new cell of `size` texels, which is not empty. None if the pages are full.
    #[inline]
    pub fn allocate(&mut self, size: UVec2) -> Option<[u16; 2]> {
        // Four classes to each doubling waste a fifth at most.
        let shift = ((size.y - 1) | 4).ilog2() - 2;
        let steps = ((size.y - 1) >> shift) + 1;
        let class = (4 * shift + steps - 1) as usize;
        if self.shelves.get(class).is_none_or(|shelf| shelf.next.x + size.x > shelf.right) {
            self.add_shelf(class, UVec2::new(size.x, steps << shift))?;
        }
        let next = &mut self.shelves[class].next;
        let corner = *next;
        next.x += size.x;
        self.size = self.size.max(corner + size);
        Some([corner.x as u16, corner.y as u16])
    }

    #[cold]
    fn add_shelf(&mut self, class: usize, size: UVec2) -> Option<()> {
        let mut column = self.column;
        if column.next.y + size.y > Self::COLUMN.y {
            column.next = UVec2::new(column.right, 0);
        }
        let right = column.next.x + size.x.max(Self::COLUMN.x);
        if right > Self::MAX_WIDTH || size.y > u16::MAX.into() {
            return None;
        }
        self.shelves.resize(self.shelves.len().max(class + 1), Shelf::default());
        self.shelves[class] = Shelf { right, ..column };
        self.column =
            Shelf { next: column.next + UVec2::Y * size.y, right: column.right.max(right) };
        Some(())
    }

    /// Takes the edges of a `fork`, whose cells go to `corner`, and points its covers at them.
    pub(super) fn adopt(
        &mut self,
        fork: &Self,
        [x, y]: [u16; 2],
        runs: &[Run],
        arenas: &mut Arenas,
    ) {
        let moved = |edges: Edges| {
            let [left, top, right, bottom] = edges.texels;
            Edges { texels: [left + x, top + y, right + x, bottom + y], ..edges }
        };
        self.areas.extend(fork.areas.iter().copied().map(moved));
        for (own, added) in [(&mut self.strokes, &fork.strokes), (&mut self.borders, &fork.borders)]
        {
            own.extend(added.iter().map(|it| StrokeEdges { edges: moved(it.edges), ..*it }));
        }
        let has_covers = |run: &&Run| run.features.reads_coverage();
        for (run, record) in
            runs.iter().filter(has_covers).flat_map(|run| run.records().map(move |it| (run, it)))
        {
            let (narrows, wides) = arenas.segment_mut(run.segment);
            let texel = match run.command.is_wide() {
                true => &mut wides[record].get_mut::<GradientCover>().texel,
                false => &mut narrows[record].get_mut::<Cover>().texel,
            };
            *texel = [texel[0] + x, texel[1] + y];
        }
    }
}

impl Stream {
    /// Its own, and those of the pictures that it draws.
    pub fn coverages(&self) -> impl Iterator<Item = &Coverage> {
        let kept = (0..self.externals.len()).filter_map(|index| self.externals[index].coverage());
        kept.map(|it| &**it).chain([&self.coverage]).filter(|_| cfg!(feature = "paths"))
    }

    /// The one that `run` reads, if any.
    pub fn coverage_of(&self, run: &Run) -> Option<&Coverage> {
        match run.command {
            Command::External => self.externals[run.first as usize].coverage().map(|it| &**it),
            _ => run.features.reads_coverage().then_some(&self.coverage),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::PixelRect;

    #[test]
    fn cells_never_overlap_and_fill_most_of_the_page() {
        let (mut coverage, mut cells) = (Coverage::default(), Vec::<PixelRect>::new());
        for index in 0..3000_u32 {
            let size = match index % 500 {
                499 => UVec2::new(700, 90),
                _ => UVec2::new(1 + index * 7 % 48, 1 + index * index % 131),
            };
            let [x, y] = coverage.allocate(size).unwrap().map(u32::from);
            let cell = PixelRect::new(x, y, size.x, size.y);
            assert!(cells.iter().all(|it| it.intersect(cell).is_empty()), "{cell:?}");
            assert!((UVec2::new(x, y) + size).cmple(coverage.size).all());
            cells.push(cell);
        }
        let used: usize = cells.iter().map(|cell| cell.area()).sum();
        assert!(coverage.size.x > 1024 && used * 5 > coverage.size.element_product() as usize * 2);
    }
}
