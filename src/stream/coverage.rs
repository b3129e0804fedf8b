//! The edges from which the GPU finds the coverage of a frame's paths, before it draws anything else.
//!
//! There are two pages, with the same cells on each. On one, the edges of areas add up their signed
//! areas, in half floats. On the other, those of strokes and borders keep their greatest coverage. A
//! texel holds four pixels, one below the other. `shaders/page` draws both.

use bytemuck::{Pod, Zeroable};
use glam::{UVec2, Vec2};

use super::{Arenas, Command, Cover, GradientCover, Run, Stream};
use crate::math::Shelves;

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

#[derive(Default)]
pub(crate) struct Coverage {
    pub areas: Vec<Edges>,
    pub strokes: Vec<StrokeEdges>,
    pub borders: Vec<StrokeEdges>,
    pub cells: Shelves,
    /// Working memory for the runs of a fork that have covers.
    adopted: Vec<Run>,
}

impl Coverage {
    /// Of a page, in texels. A GPU may allow less.
    const ROOM: UVec2 = UVec2::new(16_384, 4096);
    /// On both pages together.
    const TEXEL_BYTES: usize = 12;

    pub fn clear(&mut self) {
        self.areas.clear();
        self.strokes.clear();
        self.borders.clear();
        self.cells.clear();
    }

    pub fn is_empty(&self) -> bool {
        self.cells.size == UVec2::ZERO
    }

    /// The bytes of its edges, and those of its pages on the GPU.
    pub fn bytes(&self) -> [usize; 2] {
        let texels = self.cells.size.x as usize * self.cells.size.y as usize;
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
        self.cells.allocate(size, Self::ROOM)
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
        // A blur or a glow repeats runs, and their records must move only once.
        let place = |run: &Run| (run.segment.0, run.command.is_wide(), run.first, run.count);
        self.adopted.clear();
        self.adopted.extend(runs.iter().filter(|run| run.features.reads_coverage()));
        crate::math::compact_sort(&mut self.adopted, |a, b| place(a).cmp(&place(b)));
        self.adopted.dedup_by_key(|run| place(run));
        for (run, record) in
            self.adopted.iter().flat_map(|run| run.records().map(move |it| (run, it)))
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
