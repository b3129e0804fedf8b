//! What a canvas keeps while it records a picture, besides records: scopes and deferred calls.

use std::any::Any;
use std::sync::{Arc, Mutex, MutexGuard};

use glam::{Affine2, Vec4};

use super::Picture;
use crate::canvas::setting::{Apply, Setting};
use crate::canvas::{Canvas, Scope};
use crate::math::{Color, Transform};
use crate::platform::sync;
use crate::report::limits::MAX_SCOPE_DEPTH;
use crate::report::{CallSite, ProblemKind};
use crate::stream::{Command, RecordFeatures, State, Viewport};

/// A scope opened again within this many others is the same one, so its draws share a batch.
const LOOK_BACK: usize = 8;
/// A text or a path makes about one record for so many bytes that it holds.
const BYTES_FOR_A_RECORD: usize = 128;

pub(super) type DeferredDraw = Box<dyn Fn(&mut Canvas) + Send + Sync>;
pub(super) type TintedDraw = Box<dyn Fn(&mut Canvas, Color) + Send + Sync>;

/// A call that a picture keeps, to make it when it is replayed.
pub(in crate::canvas) struct Deferred {
    pub(super) call: Call,
    /// What it holds on the heap.
    pub(super) bytes: usize,
}

/// A call that makes only records, so that a bake can stand for it.
pub(super) struct FittedCall {
    /// Its records stay within this box of its own coordinates, give or take a few pixels.
    pub bounds: Vec4,
    /// About how many records it makes.
    pub records: usize,
    /// It draws a box, which a fractional scale fits to the device's pixels.
    pub is_box: bool,
    pub draw: DeferredDraw,
}

pub(super) enum Call {
    Fitted(FittedCall),
    /// It is made at every replay, with the tint.
    Live(TintedDraw),
    /// The same for one that draws nothing, and so has no place in the order.
    Light(DeferredDraw),
    /// With the viewport in the picture's coordinates.
    Ambient(Viewport, Color),
    /// A `clear` outside all clips.
    Background(Color),
    Picture(Picture),
}

impl Deferred {
    /// A draw that records nothing but records, which depend on where the device's pixels lie.
    /// They stay within `bounds`, in the current coordinates. `draw` holds `bytes` on the heap.
    pub fn fitted(
        bounds: Vec4,
        bytes: usize,
        draw: impl Fn(&mut Canvas) + Send + Sync + 'static,
    ) -> Self {
        let (records, bytes) = (1 + bytes / BYTES_FOR_A_RECORD, bytes + size_of_val(&draw));
        Self {
            bytes,
            call: Call::Fitted(FittedCall { bounds, records, is_box: false, draw: Box::new(draw) }),
        }
    }

    /// Says whether such a draw is of a box.
    pub fn of_box(mut self, is_so: bool) -> Self {
        if let Call::Fitted(call) = &mut self.call {
            call.is_box = is_so;
        }
        self
    }

    /// Any other draw. It is given the picture's tint.
    pub fn live(bytes: usize, draw: impl Fn(&mut Canvas, Color) + Send + Sync + 'static) -> Self {
        Self { bytes: bytes + size_of_val(&draw), call: Call::Live(Box::new(draw)) }
    }

    pub fn ambient(viewport: Viewport, color: Color) -> Self {
        Self { bytes: 0, call: Call::Ambient(viewport, color) }
    }

    /// A light or an occluder.
    pub fn light(bytes: usize, add: impl Fn(&mut Canvas) + Send + Sync + 'static) -> Self {
        Self { bytes: bytes + size_of_val(&add), call: Call::Light(Box::new(add)) }
    }
}

/// A [`Setting`] of any type, with the function that applies it.
pub(super) trait AnySetting: Any + Send + Sync {
    fn apply(&self, canvas: &mut Canvas) -> Result<State, ProblemKind>;
}

impl<T: Setting, F: Apply<T>> AnySetting for (T, F) {
    fn apply(&self, canvas: &mut Canvas) -> Result<State, ProblemKind> {
        self.1(canvas, &self.0)
    }
}

/// One scope of a picture. [`State::recorded_scope`] is one more than its index.
pub(super) struct RecordedScope {
    /// The scope around it; 0 for none.
    pub outer: u32,
    /// From its coordinates to the picture's.
    pub transform: Affine2,
    pub setting: Box<dyn AnySetting>,
    /// It or one around it is a clip.
    is_clipped: bool,
}

#[derive(Default)]
pub(super) struct Notes {
    pub scopes: Vec<RecordedScope>,
    /// Each with the transform from its coordinates to the picture's. A [`Command::Deferred`] run
    /// holds its index.
    pub calls: Vec<Option<(Affine2, Deferred)>>,
    /// How deep the pictures that it draws are nested, with the scopes around them.
    pub depth: u32,
}

impl Notes {
    fn is_clipped(&self, scope: u32) -> bool {
        scope.checked_sub(1).is_some_and(|index| self.scopes[index as usize].is_clipped)
    }
}

/// A handle that a recording canvas shares with its scopes and forks.
#[derive(Clone, Default)]
pub(in crate::canvas) struct Recorder(Arc<Mutex<Notes>>);

impl Recorder {
    pub(super) fn lock(&self) -> MutexGuard<'_, Notes> {
        sync::lock(&self.0)
    }
}

impl Canvas {
    /// Whether this records a picture, so that the size and place of a device pixel are unknown.
    #[inline]
    pub(in crate::canvas) fn is_recording(&self) -> bool {
        self.recorder.is_some()
    }

    /// In a picture, keeps the call that `keep` makes and says so: the caller then draws nothing.
    #[inline(always)]
    pub(in crate::canvas) fn defers(
        &mut self,
        site: CallSite,
        keep: impl FnOnce() -> Deferred,
    ) -> bool {
        self.is_recording() && {
            self.defer(keep(), site);
            true
        }
    }

    /// As [`Self::defers`], for a call that is under `transform` in place of the scope's.
    #[inline(always)]
    pub(in crate::canvas) fn defers_under(
        &mut self,
        transform: &Transform,
        site: CallSite,
        keep: impl FnOnce() -> Deferred,
    ) -> bool {
        self.is_recording()
            && self.enter(Scope { transform: *transform, ..self.scope }, site).defers(site, keep)
    }

    #[cold]
    fn defer(&mut self, deferred: Deferred, site: CallSite) {
        let (recorder, scope) = (self.recorder.clone().unwrap_or_default(), self.scope);
        let (calls, stream) = (&mut recorder.lock().calls, self.stream());
        if !scope.state.clip.rect.is_empty()
            && stream.charge(deferred.bytes, site)
            && stream.push_alone(
                scope.state_id,
                (Command::Deferred, RecordFeatures::NONE),
                calls.len(),
                site,
            )
        {
            calls.push(Some((scope.transform.affine, deferred)));
        }
    }

    pub(super) fn defer_picture(&mut self, picture: &Picture, site: CallSite) {
        // A deeper one could be neither replayed nor dropped without overflowing the stack.
        let depth = self.scope.depth + picture.contents.depth;
        if depth > MAX_SCOPE_DEPTH {
            return self.skip(ProblemKind::TooDeep, site);
        }
        if let Some(mut notes) = self.recorder.as_ref().map(Recorder::lock) {
            notes.depth = notes.depth.max(depth);
        }
        self.defer(Deferred { call: Call::Picture(picture.clone()), bytes: 0 }, site);
    }

    /// As [`Self::defers`], for a `clear`.
    pub(in crate::canvas) fn defers_clear(&mut self, color: Color, site: CallSite) -> bool {
        let scope = self.scope.state.recorded_scope;
        let is_clipped = self.recorder.as_ref().is_some_and(|it| it.lock().is_clipped(scope));
        self.defers(site, || match is_clipped {
            true => {
                Deferred::live(0, move |canvas, tint| canvas.clear_from(color.times(tint), site))
            }
            false => Deferred { call: Call::Background(color), bytes: 0 },
        })
    }

    /// Keeps a scope for the replay, and gives the state of the draws in it.
    #[cold]
    pub(in crate::canvas) fn record_setting<T: Setting, F: Apply<T>>(
        &mut self,
        value: &T,
        apply: F,
    ) -> Result<State, ProblemKind> {
        if self.stream().is_full() {
            return Err(ProblemKind::FrameFull);
        }
        let (outer, recorder) =
            (self.scope.state.recorded_scope, self.recorder.clone().unwrap_or_default());
        let mut notes = recorder.lock();
        let is_same = |known: &RecordedScope| {
            let setting = (&*known.setting as &dyn Any).downcast_ref::<(T, F)>();
            known.outer == outer && setting.is_some_and(|(known, _)| known.is_same(value))
        };
        let count = notes.scopes.len();
        let index =
            (count.saturating_sub(LOOK_BACK)..count).find(|index| is_same(&notes.scopes[*index]));
        let index = index.unwrap_or_else(|| {
            let (transform, is_clipped) =
                (self.scope.transform.affine, T::IS_CLIP || notes.is_clipped(outer));
            notes.scopes.push(RecordedScope {
                outer,
                transform,
                setting: Box::new((value.clone(), apply)),
                is_clipped,
            });
            count
        });
        Ok(State { recorded_scope: index as u32 + 1, ..self.scope.state })
    }
}
