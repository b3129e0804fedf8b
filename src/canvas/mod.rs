//! The `draw_*` calls and the scopes.

mod arc;
mod bulk;
mod camera;
mod clip;
mod effects;
mod figure;
mod flash;
mod fork;
mod frame;
mod gradient;
mod grid;
mod layers;
mod lights;
mod material;
mod mesh;
mod nine_patch;
mod paint;
#[cfg(feature = "paths")]
mod path;
mod picture;
mod primitive;
mod rim;
mod scope;
mod setting;
mod shadow;
mod shapes;
mod sprite;
mod surfaces;
mod text;
mod tile_map;
mod virtual_screen;

use std::any::Any;
use std::fmt;
use std::panic::Location;

use glam::Vec2;
use smallvec::SmallVec;

pub use effects::{Blur, Glow};
pub use gradient::{ColorStop, Gradient};
pub use mesh::{MeshInstance, Ribbon, RibbonPoint};
pub use nine_patch::NinePatch;
pub use paint::Paint;
#[cfg(feature = "paths")]
pub use path::StrokePaint;
pub use picture::Picture;
use picture::Recorder;
use scope::Scope;
pub use shadow::BoxShadow;
pub use sprite::Sprite;
#[cfg(feature = "levels")]
pub(crate) use tile_map::{REGION_SIDE, RegionPictures};
pub use tile_map::{Tile, TileMap};
pub use virtual_screen::VirtualScreen;

use crate::assets::Texture;
use crate::math::{Blend, Color};
use crate::report::{CallSite, ProblemKind};
use crate::stream::{
    Arenas, Attachment, Clip, Command, Kind, Meta, Narrow, PassId, Quad, RecordFeatures, RunKey,
    Slab, State, Stream, Wide,
};
use crate::text::{Caches, SharedAtlas};

/// What a frame is drawn on.
///
/// The origin is the top left corner, y points down, lengths are logical pixels and angles are
/// radians, clockwise. Later draws cover earlier ones.
///
/// Drawing only records: nothing reaches the GPU until the frame ends. It never panics. A call
/// that cannot be drawn is skipped, and [`Stats::problems`](crate::Stats::problems) says why.
///
/// ```
/// # use quadrille::prelude::*;
/// let image = Headless::new(Config::new().size(64, 64))?.render(|canvas| {
///     canvas.clear(Color::BLUE);
///     let left = canvas.clip(Rect::new(0.0, 0.0, 32.0, 64.0));
///     left.draw_circle(vec2(32.0, 32.0), 20.0, Color::RED);
/// })?;
/// assert_eq!(image.pixel(24, 32), [255, 0, 0, 255]);
/// assert_eq!(image.pixel(40, 32), [0, 0, 255, 255]);
/// # Ok::<(), quadrille::Error>(())
/// ```
pub struct Canvas {
    /// The frame's stream; none while it is lent to a scope.
    stream: Option<Box<Stream>>,
    scope: Scope,
    /// The canvas that this one's scopes return.
    child: Option<Box<Canvas>>,
    atlas: SharedAtlas,
    /// Set while the canvas records a picture.
    recorder: Option<Recorder>,
}

/// What a canvas or a fork keeps from frame to frame. It goes with the stream from scope to scope, and so
/// needs no lock.
struct Memory {
    text: Caches,
    /// A fork's pooled child canvas, kept here while the fork is not in use.
    child: Option<Box<Canvas>>,
}

impl Memory {
    #[inline]
    fn of<'a>(attachment: &'a mut Attachment, atlas: &SharedAtlas) -> &'a mut Self {
        #[cold]
        fn new(atlas: &SharedAtlas) -> Box<dyn Any + Send + Sync> {
            Box::new(Memory { text: Caches::on(atlas), child: None })
        }
        attachment
            .get_or_insert_with(|| new(atlas))
            .downcast_mut()
            .expect("a stream has no other attachment")
    }
}

impl Canvas {
    pub(crate) fn new() -> Self {
        Self::on(Stream::new([0; 2]), SharedAtlas::default(), 1.0)
    }

    /// A canvas that draws to the view of `stream`, with `scale` device pixels to a logical one.
    fn on(stream: Box<Stream>, atlas: SharedAtlas, scale: f32) -> Self {
        let scope = Scope::root(&stream, PassId::VIEW, scale);
        Self { stream: Some(stream), scope, child: None, atlas, recorder: None }
    }

    pub(crate) fn with_glyph_budget(self, bytes: usize) -> Self {
        self.atlas.lock().budget = bytes;
        self
    }

    /// Starts a frame of `pixels` device pixels, `scale` of them to a logical one. With
    /// `split_calls`, no two calls share a run.
    pub(crate) fn begin(&mut self, pixels: [u32; 2], scale: f32, split_calls: bool) {
        let stream = self.stream();
        stream.reset(pixels, split_calls);
        self.scope = Scope::root(stream, PassId::VIEW, scale);
        self.atlas.begin_frame();
        self.memory().text.glyphs.catch_up();
    }

    /// Ends the frame.
    pub(crate) fn finish(&mut self) -> &mut Stream {
        let glyph_atlas = self.atlas.lock().atlas.usage();
        self.count_caches();
        let stream = self.stream();
        let [layouts, fonts] = crate::text::end_frame();
        stream.tally.cache_bytes += layouts;
        stream.tally.font_bytes = fonts;
        stream.tally.glyph_atlas = glyph_atlas;
        stream.seal();
        stream
    }

    fn memory(&mut self) -> &mut Memory {
        let stream = self.stream.get_or_insert_with(|| reclaim(&mut self.child, &self.scope));
        Memory::of(&mut stream.attachment, &self.atlas)
    }

    fn count_caches(&mut self) {
        let text = self.memory().text.end_frame();
        let stream = self.stream();
        stream.tally.cache_bytes += text + stream.kept_bytes();
    }

    /// The pages of the glyph atlas.
    pub(crate) fn glyph_pages(&self) -> Vec<Texture> {
        self.atlas.lock().atlas.textures().cloned().collect()
    }

    /// The size of the window in logical pixels, or of the target in texels.
    pub fn size(&self) -> Vec2 {
        self.scope.size
    }

    /// How many device pixels make one logical pixel; 1 in a target.
    pub fn scale(&self) -> f32 {
        self.scope.scale
    }

    /// Discards everything drawn so far to this window, target or group, and starts again from
    /// `color`, which lies below every layer. A window starts each frame black.
    ///
    /// Under a clip, it does so for that area alone.
    #[track_caller]
    pub fn clear(&mut self, color: Color) {
        self.clear_from(color, Location::caller());
    }

    fn clear_from(&mut self, color: Color, site: CallSite) {
        let State { clip, pass, .. } = self.scope.state;
        if color.is_nan() {
            self.skip(ProblemKind::NotFinite, site);
        } else if clip.rect.is_empty() {
            self.cull();
        } else if self.defers_clear(color, site) {
        } else if clip.slabs.count == 0 && clip.rect == self.stream().passes[pass].area {
            self.stream().clear(pass, color);
        } else {
            let stream = self.stream();
            if color.a < 1.0 {
                stream.passes.mark_translucent(pass);
            }
            let slabs = stream.states.slabs(clip.slabs).iter().map(|slab| slab.hardened());
            let slabs = stream.intern_slabs(&slabs.collect::<SmallVec<[_; Slab::MAX_NESTED]>>());
            let clip = Clip { slabs, ..clip };
            let state =
                State { pass, clip, blend: Blend::Replace, clears: true, ..State::default() };
            let area = self.enter_state(self.scope, state, site);
            let (rect, color) = (clip.rect.edges(), color.to_rgba8());
            let meta = Meta::new(Kind::Solid);
            if area.scope.sees(rect) {
                area.push(RecordFeatures::SOLID, None, Quad::solid(rect, color, meta), site);
            }
        }
    }

    /// The stream, taken back from whichever scope had it last.
    #[inline]
    pub(crate) fn stream(&mut self) -> &mut Stream {
        self.stream.get_or_insert_with(|| reclaim(&mut self.child, &self.scope))
    }

    /// Records a call of one narrow record.
    #[inline(always)]
    fn push(
        &mut self,
        features: RecordFeatures,
        texture: Option<&Texture>,
        record: impl Into<Narrow>,
        site: CallSite,
    ) {
        let key = RunKey::new(self.scope.state_id, Command::Rect, features, texture);
        let record = record.into();
        if !self.stream.as_mut().is_some_and(|stream| stream.try_extend(key, record))
            && let Some(slot) = self.push_to_new_run(key, texture, site)
        {
            *slot = record;
        }
    }

    /// Starts a run. The caller fills the returned record, which keeps it in registers on the hot path.
    #[inline(never)]
    fn push_to_new_run(
        &mut self,
        key: RunKey,
        texture: Option<&Texture>,
        site: CallSite,
    ) -> Option<&mut Narrow> {
        let has_run = self.stream.as_mut().is_some_and(|stream| stream.try_switch(key, site))
            || self.begin_any_run(key, texture, site);
        let narrows = &mut self.stream.as_mut().filter(|_| has_run)?.arenas.narrows;
        narrows.push(bytemuck::Zeroable::zeroed());
        narrows.last_mut()
    }

    /// Counts a call of one narrow record, which the caller must then push. False if it is skipped.
    #[inline(never)]
    fn begin_any_run(&mut self, key: RunKey, texture: Option<&Texture>, site: CallSite) -> bool {
        let stream = self.stream();
        let has_room = stream.make_room(key, texture, 1, site);
        if has_room {
            stream.end_call();
        }
        has_room
    }

    /// Records a call of one wide record, unless it cannot be seen.
    #[inline]
    fn push_wide(
        &mut self,
        command: Command,
        texture: Option<&Texture>,
        wide: impl Into<Wide>,
        site: CallSite,
    ) {
        let wide = wide.into();
        let is_finite = wide.corners.points().iter().all(|point| point.is_finite());
        if !is_finite || !self.scope.sees(wide.bounds()) {
            return self.reject(is_finite, site);
        }
        self.push_many(command, wide.features(), texture, 1, site, |it| it.wides.push(wide));
    }

    /// Records a call of at most `count` records and at least one, which `push` adds to their arena.
    #[inline]
    fn push_many(
        &mut self,
        command: Command,
        features: RecordFeatures,
        texture: Option<&Texture>,
        count: usize,
        site: CallSite,
        push: impl FnOnce(&mut Arenas),
    ) {
        let key = RunKey::new(self.scope.state_id, command, features, texture);
        let stream = self.stream();
        if stream.make_room(key, texture, count, site) {
            push(&mut stream.arenas);
            stream.end_call();
        }
    }

    /// Counts a call that failed the test for visibility, as a NaN also does.
    #[inline]
    fn reject(&mut self, is_finite: bool, site: CallSite) {
        if is_finite { self.cull() } else { self.skip(ProblemKind::NotFinite, site) }
    }

    #[inline]
    fn cull(&mut self) {
        let state = self.scope.state_id;
        self.stream().cull(state, 1);
    }

    #[cold]
    fn skip(&mut self, problem: ProblemKind, site: CallSite) {
        self.stream().tally.skip(problem, site);
    }
}

#[inline(never)]
fn reclaim(child: &mut Option<Box<Canvas>>, scope: &Scope) -> Box<Stream> {
    let mut next = &mut *child;
    while let Some(canvas) = next.as_mut().filter(|canvas| canvas.scope.stream == scope.stream) {
        if let Some(stream) = canvas.stream.take_if(|stream| stream.id() == scope.stream) {
            return stream;
        }
        next = &mut canvas.child;
    }
    // A scope was swapped for another canvas, whose stream knows nothing of this one's ids.
    *child = None;
    Stream::discarding(scope.state_id, &scope.state)
}

impl fmt::Debug for Canvas {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Canvas")
            .field("size", &self.size())
            .field("scale", &self.scale())
            .finish_non_exhaustive()
    }
}
