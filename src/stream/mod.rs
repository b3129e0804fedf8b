//! The arena that a frame's draws are recorded into: instance records, and runs of equal state.

mod append;
mod arenas;
mod bounds;
mod budget;
mod bulk;
mod coverage;
mod external;
mod features;
mod fork;
mod ids;
mod ink;
mod lights;
mod material;
mod mesh;
mod options;
mod order;
mod particles;
mod passes;
#[cfg(feature = "paths")]
mod path_memory;
mod record;
mod recording;
mod repeat;
mod retained;
mod run;
mod state;
mod states;
mod textures;

pub(crate) use arenas::Arenas;
pub(crate) use bounds::total_pixels;
use budget::Budget;
pub use bulk::BulkSprite;
pub(crate) use bulk::{Block, Blocks};
pub(crate) use coverage::*;
use external::Externals;
pub(crate) use external::{External, Geometry, Placement};
pub(crate) use features::{Features, RecordFeatures};
use fork::Forks;
pub(crate) use ids::{MaterialId, PassId, SegmentId, StateId, TextureId};
pub(crate) use ink::{Field, Ink};
pub(crate) use lights::{FrameLights, RootLights};
pub(crate) use material::FrameMaterials;
pub(crate) use mesh::{MeshCopy, MeshDraw, MeshMemory, PlacedVertex};
pub(crate) use options::Options;
pub(crate) use order::Sorter;
pub(crate) use particles::{Aging, Particle, ParticleDraw};
pub(crate) use passes::{Composite, Destination, Pass, Passes};
#[cfg(feature = "paths")]
pub(crate) use path_memory::{Corner, PathMemory};
pub(crate) use record::*;
use recording::OpenRun;
pub(crate) use recording::RunKey;
pub(crate) use repeat::Mark;
pub(crate) use retained::RetainedRecords;
pub(crate) use run::{Command, Run};
pub(crate) use state::{Clip, Layer, Order, Shading, Slab, Slabs, State, Tail, Viewport};
use states::States;
pub(crate) use textures::{FrameTexture, FrameTextures, Pixels};

use crate::assets::{Sampler, Texture, unique_id};
use crate::math::{Blend, Color, PixelRect};
use crate::report::{CallSite, ProblemKind, Tally};

/// The data that a stream's canvas keeps between frames. Type-erased, as this module cannot name it.
pub(crate) type Attachment = Option<Box<dyn std::any::Any + Send + Sync>>;

/// One frame's draws. Its memory is kept from frame to frame.
#[derive(Default)]
pub(crate) struct Stream {
    /// A unique id, renewed in each frame.
    id: u64,

    // The draws, in order.
    /// The last run's record count is only right once the stream is sealed.
    pub runs: Vec<Run>,
    open: OpenRun,
    pub arenas: Arenas,
    pub externals: Externals,
    pub coverage: Coverage,

    // The tables that runs refer to.
    pub states: States,
    pub textures: FrameTextures,
    pub materials: FrameMaterials,
    pub lights: FrameLights,
    pub passes: Passes,

    // Bookkeeping.
    pub tally: Tally,
    /// The last box that was fitted to device pixels, as it was given and as it was drawn.
    pub last_box: [glam::Vec4; 2],
    budget: Budget,
    pub forks: Forks,
    pub attachment: Attachment,
    #[cfg(feature = "paths")]
    pub paths: Option<Box<PathMemory>>,
}

impl Stream {
    /// An empty stream for a view of this size in device pixels.
    pub fn new(pixels: [u32; 2]) -> Box<Self> {
        let mut stream = Box::<Self>::default();
        stream.reset(pixels, false);
        stream
    }

    /// An empty stream whose view is transparent and covers `area`. It cannot be drawn, only planned.
    pub fn over(area: PixelRect) -> Box<Self> {
        let mut stream = Self::new([0; 2]);
        stream.passes[PassId::VIEW].area = area;
        stream.states.reset(State::root(PassId::VIEW, area));
        stream.clear(PassId::VIEW, Color::TRANSPARENT);
        stream
    }

    /// An empty, transparent stream with no bounds, so that nothing is culled. It can only be planned.
    pub fn unbounded() -> Box<Self> {
        Self::over(PixelRect::UNBOUNDED)
    }

    /// Tells this frame's stream from every other, and from itself in other frames.
    #[inline]
    pub fn id(&self) -> u64 {
        self.id
    }

    /// Empties the stream for a frame of this size. With `split_calls`, no two calls share a run.
    pub fn reset(&mut self, pixels: [u32; 2], split_calls: bool) {
        if self.budget.reset() {
            *self = Self { attachment: self.attachment.take(), ..Self::default() };
        }
        (self.id, self.open) = (unique_id(), OpenRun::new(split_calls));
        self.forks.reset(&mut self.arenas.segments);
        self.release();
        self.discard_runs();
        self.externals.reset();
        self.coverage.clear();
        self.states.reset(State::root(PassId::VIEW, PixelRect::of_size(pixels)));
        self.lights.reset();
        self.passes.reset(pixels);
        self.tally.reset();
        self.last_box = Default::default();
    }

    fn discard_runs(&mut self) {
        self.arenas.narrows.clear();
        self.arenas.wides.clear();
        self.runs.clear();
        self.tally.commands = 0;
    }

    #[inline]
    pub fn state(&self, id: StateId) -> &State {
        &self.states[id]
    }

    /// An id for `state`; none if the frame is full. A scope opened anew for each draw of a loop
    /// gets the same id each time, so those draws stay one run.
    pub fn intern(&mut self, state: State) -> Option<StateId> {
        self.states.find(&state).or_else(|| (!self.is_full()).then(|| self.states.add(state)))
    }

    /// An id for the state `outer` with `rect` as its clip rectangle; none if the frame is full.
    #[inline]
    pub fn intern_clipped(&mut self, outer: StateId, rect: PixelRect) -> Option<StateId> {
        (self.states.has_room() || !self.is_full()).then(|| self.states.clipped(outer, rect))
    }

    /// A handle for `slabs`, or an empty handle if the frame is full.
    pub fn intern_slabs(&mut self, slabs: &[Slab]) -> Slabs {
        if self.is_full() { Slabs::default() } else { self.states.add_slabs(slabs) }
    }

    /// Whether draws in `state` multiply a surface that may be transparent. There they must show
    /// their own colour, which takes a second draw call.
    #[inline]
    pub fn fills_behind(&self, state: &State) -> bool {
        state.blend == Blend::Multiply && !self.passes.is_opaque(state.pass)
    }

    /// Discards every draw so far to `pass`.
    pub fn clear(&mut self, pass: PassId, background: Color) {
        if self.passes.len() == 1 {
            self.note_needs();
            self.discard_runs();
        }
        self.end_run();
        self.open.held_place = None;
        self.passes.clear(pass, background, self.runs.len());
    }

    /// The size of the view in device pixels.
    pub fn pixels(&self) -> [u32; 2] {
        self.passes[PassId::VIEW].pixels
    }

    /// The id of `texture` as it is now, for a draw to the pass `within`.
    #[inline]
    pub fn texture_id(
        &mut self,
        texture: &Texture,
        within: PassId,
        site: CallSite,
    ) -> Result<TextureId, ProblemKind> {
        match texture.texels().target_format() {
            _ if self.is_full() => Err(ProblemKind::FrameFull),
            None => Ok(self.textures.id(texture, texture.key())),
            Some(_) => self.target_id(texture, within, site).ok_or(ProblemKind::TargetInUse),
        }
    }

    #[inline(never)]
    fn target_id(&mut self, target: &Texture, within: PassId, site: CallSite) -> Option<TextureId> {
        let version = self.passes.version_to_read(target, within, site)?;
        self.passes.note_read(within, version, target.sampler());
        Some(self.textures.drawn(version, Some(target)))
    }

    /// Adds a group to the pass `within`. None, with the problem reported, if the frame is full.
    pub fn add_group(
        &mut self,
        within: PassId,
        area: PixelRect,
        margin: f32,
        site: CallSite,
    ) -> Option<PassId> {
        self.charge(0, site).then(|| self.passes.add_group(within, area, margin, site))
    }

    /// Records a call that draws `quad` with the pixels of `pass`, and gives the index of its run.
    pub fn draw_pass(
        &mut self,
        state: State,
        pass: PassId,
        quad: Quad,
        site: CallSite,
    ) -> Option<usize> {
        let state = self.intern(state)?;
        self.push_pass(state, pass, quad, site).inspect(|_| self.end_call())
    }

    /// Draws `quad` with the pixels of `pass`, as part of a larger call. Returns the index of its run.
    pub fn push_pass(
        &mut self,
        state: StateId,
        pass: PassId,
        quad: Quad,
        site: CallSite,
    ) -> Option<usize> {
        self.push_zoomed_pass(state, (pass, 1.0), quad, site)
    }

    /// Like `push_pass`, for a group that is scaled by `zoom` about the origin.
    pub fn push_zoomed_pass(
        &mut self,
        state: StateId,
        (pass, zoom): (PassId, f32),
        quad: Quad,
        site: CallSite,
    ) -> Option<usize> {
        self.end_run();
        let features = RecordFeatures::TEXTURE.union_if(RecordFeatures::SPRITE, zoom != 1.0);
        let key = RunKey::new(state, Command::Rect, features, None);
        self.make_room(key, None, 1, site).then(|| {
            let (run, sampler) = (self.runs.len() - 1, Sampler::default());
            self.passes.note_read(self.states[state].pass, pass, sampler);
            self.runs[run].texture = Some(self.textures.drawn(pass, None));
            if let Destination::Group(group) = &mut self.passes[pass].destination {
                group.composites.push(Composite { run, zoom });
            }
            self.arenas.narrows.push(quad.into());
            self.end_run();
            run
        })
    }

    /// Begins the transparent pass `to` with all of `from`, below every layer.
    pub fn copy_pass(&mut self, from: PassId, to: PassId, site: CallSite) {
        let (area, meta) = (self.passes[from].area, Meta::new(Kind::Sprite));
        let quad =
            Quad { rect: [0.0; 4], source: [0; 4], color: [255; 4], meta }.showing(area, area);
        self.draw_pass(State { clears: true, ..State::root(to, area) }, from, quad, site);
    }

    /// The bytes that the stream keeps allocated from frame to frame.
    pub fn kept_bytes(&self) -> usize {
        let Arenas { narrows, wides, .. } = &self.arenas;
        let records =
            narrows.capacity() * size_of::<Narrow>() + wides.capacity() * size_of::<Wide>();
        #[cfg(feature = "paths")]
        let records = records + self.paths.as_ref().map_or(0, |paths| paths.capacity_bytes());
        records + self.coverage.capacity_bytes() + self.runs.capacity() * size_of::<Run>()
    }

    /// Ends the frame.
    pub fn seal(&mut self) {
        self.close_run();
        self.end_run();
        let lit =
            self.runs.iter().map(|run| &self.states[run.state]).filter(|it| it.shading.is_lit);
        self.lights.seal(&self.passes, lit, &mut self.textures, &mut self.tally);
        self.textures.seal();
        self.tally.stop_clock();
        self.note_needs();
    }

    /// Lets go of the textures, once the frame has been drawn for the last time.
    pub fn release(&mut self) {
        self.externals.release();
        self.textures.clear();
        self.materials.clear();
    }
}
