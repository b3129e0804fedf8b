//! Recording on threads.

use std::panic::Location;

use super::{Canvas, Memory, Scope};
use crate::report::limits::MAX_SCOPE_DEPTH;
use crate::report::{CallSite, ProblemKind};
use crate::stream::Stream;

/// # Threads
///
/// ```
/// # use quadrille::prelude::*;
/// # fn frame(canvas: &mut Canvas, spark: &Texture, sparks: &[Vec2]) {
/// std::thread::scope(|threads| {
///     let shares = sparks.chunks(50_000).map(|share| {
///         let mut fork = canvas.blend(Blend::Add).fork();
///         threads.spawn(move || {
///             share.iter().for_each(|&at| fork.draw_sprite(spark, Sprite::at(at)));
///             fork
///         })
///     });
///     for thread in shares.collect::<Vec<_>>() {
///         canvas.append(thread.join().unwrap());
///     }
/// });
/// # }
/// ```
impl Canvas {
    /// Creates a separate canvas for drawing on another thread. It has the current scope: the same transform,
    /// clip, blend mode, layer, order, material and lighting, into the same window, target or group.
    ///
    /// What it draws shows only once it is [appended](Self::append). Its memory is used again in
    /// the next frame, unless it is dropped instead.
    #[must_use = "a fork draws nothing until it is appended"]
    #[track_caller]
    pub fn fork(&mut self) -> Canvas {
        let (outer, site) = (self.scope, Location::caller());
        let stream = self.stream();
        let (mut stream, scope) = if outer.depth >= MAX_SCOPE_DEPTH || stream.is_full() {
            let problem =
                if stream.is_full() { ProblemKind::FrameFull } else { ProblemKind::TooDeep };
            stream.tally.skip(problem, site);
            (Stream::discarding(outer.state_id, &outer.state), outer)
        } else {
            let (mut fork, state) = stream.fork(outer.state);
            let state_id = fork.intern(state).unwrap_or_default();
            let scope =
                Scope { stream: fork.id(), state, state_id, depth: outer.depth + 1, ..outer };
            (fork, scope)
        };
        let (memory, atlas) = (Memory::of(&mut stream.attachment, &self.atlas), self.atlas.clone());
        memory.text.glyphs.catch_up();
        let child = memory.child.take();
        Canvas { stream: Some(stream), scope, child, atlas, recorder: self.recorder.clone() }
    }

    /// Adds the draws of `fork` to this canvas, after those made so far. Its instances are not copied.
    ///
    /// The fork keeps the scope that it was made in, whatever the scope of this canvas is. It must come
    /// from this canvas or one of its scopes, in this frame; any other is skipped, and reported as
    /// [`ProblemKind::StrayFork`]. A frame can hold 65,535 forks.
    #[track_caller]
    pub fn append(&mut self, mut fork: Canvas) {
        let (within, site) = (self.scope.state.pass, Location::caller());
        fork.count_caches();
        let Some(mut drawn) = fork.stream else { return };
        Memory::of(&mut drawn.attachment, &fork.atlas).child = fork.child;
        self.stream().append(drawn, within, site);
    }

    /// Lets the program draw. It may swap this canvas, or a scope, for another one: then the
    /// drawing is lost and reported, and this is an empty canvas like the one that it was.
    pub(crate) fn lend<R>(&mut self, site: CallSite, draw: impl FnOnce(&mut Self) -> R) -> R {
        let (scope, atlas, recorder) = (self.scope, self.atlas.clone(), self.recorder.clone());
        let pixels = self.stream().pixels();
        let outcome = draw(self);
        if self.stream().id() != scope.stream {
            let mut stream = Stream::new(pixels);
            stream.tally.skip(ProblemKind::StrayFork, site);
            *self = Self { recorder, ..Self::on(stream, atlas, scope.scale) };
        }
        outcome
    }
}
