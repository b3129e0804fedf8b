//! What the pass hands to the GPU: passes of batches, over chunks of instances.

use std::ops::Range;

use smallvec::SmallVec;

use super::ink_boxes::InkBoxes;
use crate::light::PackedLights;
use crate::math::{Blend, PixelRect};
use crate::report::{CallSite, Reasons};
use crate::stream::{
    BulkSprite, Clipped, Coverage, Features, Ink, MaterialId, Narrow, Options, Particle, PassId,
    Run, SegmentId, Shading, Slabs, State, Stream, Tail, TextureId, Wide,
};
pub(crate) use crate::stream::{MATERIAL_SLOTS, SLOTS};

/// The draws of one frame.
#[derive(Debug, Default)]
pub(crate) struct Plan {
    pub passes: Vec<PlannedPass>,
    /// How many of the view's pixels the plan redraws.
    pub redrawn_pixels: usize,
    /// An estimate of the pixels that occlusion saved. `hidden_records` counts the records that it dropped.
    pub saved_pixels: usize,
    pub hidden_records: usize,
    /// Each pass with the last step that reads its pixels, sorted by that step.
    pub last_reads: Vec<(usize, PassId)>,
    pub batches: Vec<Batch>,
    pub chunks: Vec<Chunk>,
    pub spans: Vec<RecordSpan>,
    pub patches: Vec<Patch>,
    /// For each shader of the frame, the draw calls that combining it with others would have saved.
    pub material_breaks: Vec<u32>,
    /// Working memory of the cutter.
    pub(super) ink_boxes: InkBoxes,
}

impl Plan {
    /// The bytes of each kind of memory needed to build and draw the plan with this `coverage`. The
    /// memory for sorting and merging grows in step with these.
    pub fn needs(&self, coverage: &Coverage) -> [usize; 6] {
        let placed = Features::BULK | Features::MESH;
        let bulk = self.batches.iter().filter(|batch| batch.features.has_any(placed));
        [
            size_of_val(&self.batches[..]),
            size_of_val(&self.spans[..]),
            size_of_val(&self.passes[..]),
            self.chunks.iter().map(|chunk| chunk.bytes).sum(),
            bulk.map(|batch| batch.bytes().len()).sum(),
            coverage.bytes()[0],
        ]
    }

    pub fn clear(&mut self) {
        (self.saved_pixels, self.hidden_records) = (0, 0);
        self.passes.clear();
        self.last_reads.clear();
        self.batches.clear();
        self.chunks.clear();
        self.spans.clear();
        self.patches.clear();
        self.material_breaks.clear();
    }
}

/// The batches that draw to one surface.
#[derive(Debug)]
pub(crate) struct PlannedPass {
    pub pass: PassId,
    pub runs: Range<usize>,
    pub batches: Range<usize>,
    /// The pass need not be drawn: its surface already holds all that is needed of it.
    pub is_idle: bool,
    /// The pass draws over the last frame, instead of clearing to its background.
    pub keeps_pixels: bool,
}

impl PlannedPass {
    pub fn new(pass: PassId, runs: Range<usize>) -> Self {
        Self { pass, runs, batches: 0..0, is_idle: false, keeps_pixels: false }
    }
}

/// Instances that are uploaded together.
#[derive(Debug)]
pub(crate) struct Chunk {
    pub batches: Range<usize>,
    pub bytes: usize,
}

/// One draw call, or two for LCD blending. Never empty.
#[derive(Clone, Debug)]
pub(crate) struct Batch {
    pub blend: Blend,
    pub ink: Ink,
    pub options: Options,
    /// The batch is drawn a second time: see [`Stream::fills_behind`](crate::stream::Stream::fills_behind).
    pub fills_behind: bool,
    pub material: Option<MaterialId>,
    pub shading: Shading,
    pub pass: PassId,
    /// The bounding box of the instances' clips; without [`Features::CLIPS`], it is their one clip.
    pub scissor: PixelRect,
    pub slabs: Slabs,
    pub textures: SmallVec<[Source; SLOTS]>,
    /// Every feature that the batch needs. They select its cheapest record layout and shader.
    pub features: Features,

    /// The index of the batch's external draw, if it is one. Such a batch is not in any chunk.
    pub external: Option<usize>,
    pub spans: Range<usize>,
    pub instances: usize,
    pub triangles: usize,
    /// Estimated pixels shaded, before trimming. If chunks split a batch, the first part holds the total.
    pub pixels: f32,
    pub chunk: usize,
    /// Where the instances begin in the chunk or the external's buffer, in bytes.
    pub offset: usize,

    /// Why the previous batch ended.
    pub reasons: Reasons,
    pub site: CallSite,
}

impl Batch {
    /// An empty batch for `state`.
    #[inline]
    pub fn new(state: &State, site: CallSite) -> Self {
        Self {
            external: None,
            blend: state.blend,
            ink: state.ink,
            options: state.all_options(),
            fills_behind: false,
            material: state.material,
            shading: state.shading.in_effect(),
            pass: state.pass,
            scissor: state.clip.rect,
            slabs: state.clip.slabs,
            textures: SmallVec::new(),
            features: state.features(),
            spans: 0..0,
            instances: 0,
            triangles: 0,
            pixels: 0.0,
            chunk: 0,
            offset: 0,
            reasons: Reasons::default(),
            site,
        }
    }

    /// Where the instances begin in their buffer on the GPU. Bulk sprites have one to themselves.
    #[inline]
    pub fn start(&self) -> usize {
        if self.is_bulk() && !self.features.has(Features::PARTICLES) { 0 } else { self.offset }
    }

    /// Whether the batch's records are [`BulkSprite`]s or [`Particle`]s.
    #[inline]
    pub fn is_bulk(&self) -> bool {
        self.features.has(Features::BULK)
    }

    #[inline]
    pub fn layout(&self) -> Layout {
        Layout::of(self.features)
    }

    /// The bytes of a record, without its tail.
    #[inline]
    pub fn record_bytes(&self) -> usize {
        match self.is_bulk() {
            true if self.features.has(Features::PARTICLES) => size_of::<Particle>(),
            true => size_of::<BulkSprite>(),
            false => self.layout().stride(),
        }
    }

    /// The bytes from one instance to the next. An external draw has one [`Tail`] for all.
    #[inline]
    pub fn stride(&self) -> usize {
        self.record_bytes() + if self.external.is_none() { Tail::bytes(self.features) } else { 0 }
    }

    pub fn bytes(&self) -> Range<usize> {
        self.offset..self.offset + self.instances * self.stride()
    }

    /// Visits the textures that the batch samples besides those in its slots, in the order of the
    /// shader's samplers. A texture that was never set is `None`.
    #[inline(always)]
    pub fn for_each_extra(&self, stream: &Stream, mut visit: impl FnMut(Option<TextureId>)) {
        if let Some((page, _)) = self.lights(stream) {
            visit(Some(page));
            visit(self.shading.normal_map);
        }
        if let Some(material) = self.material.map(|id| &stream.materials[id]) {
            let own = &material.textures[..stream.materials.code(material).textures];
            own.iter().copied().for_each(&mut visit);
        }
        if let Some(table) = self.table(stream) {
            visit(Some(table));
        }
    }

    /// The frame table of the sprite sheet, if the batch holds bulk sprites.
    #[inline]
    pub fn table(&self, stream: &Stream) -> Option<TextureId> {
        stream.externals[self.external.filter(|_| self.is_bulk())?].textures.last().copied()
    }

    /// The light page and light uniforms, if the batch is lit.
    #[inline]
    pub fn lights(&self, stream: &Stream) -> Option<(TextureId, PackedLights)> {
        self.shading.is_lit.then(|| stream.lights.packed(stream.passes[self.pass].root))?
    }
}

/// The record type of a batch in its chunk.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Layout {
    Narrow,
    Clipped,
    Wide,
}

impl Layout {
    #[inline]
    pub fn of(features: Features) -> Self {
        match features.has(Features::WIDE) {
            true => Self::Wide,
            false if features.has(Features::CLIPS) => Self::Clipped,
            false => Self::Narrow,
        }
    }
    pub const fn stride(self) -> usize {
        match self {
            Self::Narrow => size_of::<Narrow>(),
            Self::Clipped => size_of::<Clipped>(),
            Self::Wide => size_of::<Wide>(),
        }
    }
}

/// What a texture slot holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Source {
    Texture(TextureId),
    /// A page of the atlas of small textures.
    Page(u32),
}

/// A texture to be copied to its cell in the atlas before anything is drawn.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Patch {
    pub texture: TextureId,
    pub page: usize,
    pub page_size: [u32; 2],
    pub origin: [u16; 2],
    /// The version that the cell holds now, if any.
    pub held: Option<u64>,
}

/// Where a run's texels are found on the GPU.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct TextureLocation {
    pub source: Source,
    /// Where the texture's top left corner lies in the source.
    pub origin: [u16; 2],
}

impl TextureLocation {
    /// The location of a texture that is not in the atlas.
    #[inline]
    pub fn apart(texture: TextureId) -> Self {
        Self { source: Source::Texture(texture), origin: [0; 2] }
    }
}

/// Consecutive records of one run, on their way into one batch.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RecordSpan {
    pub run: u32,
    pub segment: SegmentId,
    pub first: u32,
    pub count: u32,
    /// The texture slot, and the [`TextureLocation::origin`] in it.
    pub slot: u8,
    pub origin: [u16; 2],
}

impl RecordSpan {
    #[inline]
    pub fn new(
        index: usize,
        run: &Run,
        records: Range<usize>,
        (slot, origin): (u8, [u16; 2]),
    ) -> Self {
        let (first, count) = (records.start as u32, records.len() as u32);
        Self { run: index as u32, first, count, segment: run.segment, slot, origin }
    }

    /// Whether the span's records need no change of texture slot or origin.
    #[inline]
    pub fn is_as_recorded(&self) -> bool {
        self.slot == 0 && self.origin == [0; 2]
    }

    pub fn records(&self) -> Range<usize> {
        self.first as usize..(self.first + self.count) as usize
    }
}
