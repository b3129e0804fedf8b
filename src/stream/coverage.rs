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

/// Up to four consecutive sides of a path, and the page texels that they are shaded in.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Edges {
    pub points: [Vec2; 5],
    /// The device pixel at the top left of the texels.
    pub origin: Vec2,
    /// The left, top, right and bottom of the texels on the page.
    pub texels: [u16; 4],
    /// The number of sides.
    pub count: u16,
    /// In a stroke, two bits for the [`Joint`] at each point.
    pub joints: u16,
}

/// The join or cap at a point of a stroke. `shaders/page/stroke.glsl` has the same numbers.
#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "paths"), expect(dead_code))]
pub(crate) enum Joint {
    /// A miter, or where that would be too long, a bevel.
    Miter,
    Round,
    ButtCap,
    RoundCap,
}

/// Up to four consecutive sides of a stroke, or of a border: the band inside the edge of an area.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct StrokeEdges {
    /// The sides. Their `points` also hold the point after the last side, if there is room.
    pub edges: Edges,
    /// The point before the first, and the one after the fifth.
    pub neighbors: [Vec2; 2],
    /// The symmetric matrix to the pen's own space: xx, xy and yy.
    pub stretch: [f32; 3],
    /// Half the stroke width, in pen space.
    pub radius: f32,
    /// The miter limit, as the smallest cosine of a turn that gets a miter.
    pub sharpest_miter: f32,
    /// For a border, the area's winding number at the top of the cell. `is_even_odd` is its fill rule.
    pub winding: f32,
    pub is_even_odd: u16,
    /// The x offset from the cell to these edges' plane. A bordered stroke has three planes side by side.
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
    /// The maximum size of a page, in texels. A GPU may allow less.
    const ROOM: UVec2 = UVec2::new(16_384, 4096);
    /// The bytes per texel, summed over both pages.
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

    /// The bytes of the edges, and the bytes of the pages on the GPU.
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

    /// Allocates a non-empty cell of `size` texels and returns its corner. None if the pages are full.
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
    /// The stream's own coverage, and the coverage of each picture that it draws.
    pub fn coverages(&self) -> impl Iterator<Item = &Coverage> {
        let kept = (0..self.externals.len()).filter_map(|index| self.externals[index].coverage());
        kept.map(|it| &**it).chain([&self.coverage]).filter(|_| cfg!(feature = "paths"))
    }

    /// The coverage that `run` reads, if any.
    pub fn coverage_of(&self, run: &Run) -> Option<&Coverage> {
        match run.command {
            Command::External => self.externals[run.first as usize].coverage().map(|it| &**it),
            _ => run.features.reads_coverage().then_some(&self.coverage),
        }
    }
}
