//! Scopes: each lends the stream to a pooled child canvas with a changed state.

use std::panic::Location;

use glam::{Affine2, Vec2, Vec4, Vec4Swizzles};

use super::Canvas;
use crate::math::{Blend, PixelRect, Transform, edges};
use crate::report::limits::{MAX_SCOPE_DEPTH, UNCUT_MARGIN};
use crate::report::{CallSite, ProblemKind};
use crate::stream::{Clip, Kind, Meta, Options, Order, PassId, State, StateId, Stream};

/// Everything that the enclosing scopes say about a draw.
#[derive(Clone, Copy, Debug)]
pub(super) struct Scope {
    pub transform: Transform,
    /// The clip's right, bottom, -left and -top, so that culling is one comparison.
    pub limits: Vec4,
    pub state: State,
    pub state_id: StateId,
    /// Flags for every record. They follow from the state.
    pub flags: u32,
    /// The records will be made translucent afterwards, by a picture's tint.
    pub is_faded: bool,
    /// The size of the view, in the units of a draw outside all scopes.
    pub size: Vec2,
    /// Device pixels to one such unit.
    pub scale: f32,
    /// The scale is fractional, so boxes are [fitted](super::grid) to the device's pixels.
    pub fits_boxes: bool,
    pub depth: u32,
    /// The [`Stream::id`] of the stream that the scope's ids belong to.
    pub stream: u64,
}

impl Scope {
    /// The root scope of `pass`. Its `state_id` is valid only for the view.
    pub fn root(stream: &Stream, pass: PassId, scale: f32) -> Self {
        let state = State::root(pass, stream.passes[pass].area);
        Self {
            transform: Transform::scaling(scale),
            limits: limits(&state),
            state,
            state_id: StateId::default(),
            flags: 0,
            is_faded: false,
            size: edges::size(state.clip.rect.edges()) / scale,
            scale,
            fits_boxes: scale > 1.0 && scale.fract() != 0.0,
            depth: 0,
            stream: stream.id(),
        }
    }

    /// The kind of a record, with the flags of this scope.
    #[inline(always)]
    pub fn meta(&self, kind: Kind) -> Meta {
        Meta::new(kind).with(self.flags)
    }

    /// Whether the box `bounds` reaches into the clip. False if it holds a NaN.
    #[inline(always)]
    pub fn sees(&self, bounds: Vec4) -> bool {
        (bounds * Vec4::new(1.0, 1.0, -1.0, -1.0)).cmplt(self.limits).all()
    }

    /// Whether a box of `size` centred on `twice_middle / 2` reaches into the clip. Both are (x, y, x, y).
    #[inline(always)]
    pub fn sees_around(&self, twice_middle: Vec4, size: Vec4) -> bool {
        (twice_middle * Vec4::new(0.5, 0.5, -0.5, -0.5) - size * 0.5).cmplt(self.limits).all()
    }

    /// The box in which a draw can matter: the clip, unless a vertex function may move it there.
    #[inline]
    pub fn reach(&self) -> Vec4 {
        self.limits.zwxy() * Vec4::new(-1.0, -1.0, 1.0, 1.0)
    }

    /// Whether the part of a draw outside the clip can be moved into it, or can decide the draw's order.
    #[inline]
    pub fn depends_on_ink_out_of_view(&self) -> bool {
        self.state.order == Order::LowestPoint || self.state.is_displaced()
    }

    /// This scope, for a draw that is cut down to its [`reach`](Self::reach), but must keep what lies
    /// within [`UNCUT_MARGIN`] of the clip.
    #[cold]
    pub fn uncut(&self) -> Self {
        let kept = edges::grow(self.state.clip.rect.edges(), UNCUT_MARGIN);
        Self { limits: limits_of(kept, &self.state), ..*self }
    }

    /// The box, in the coordinates of `transform`, that holds all of the clip and `margin` device
    /// pixels around it. Not finite under a singular transform.
    pub fn visible_under(&self, transform: &Transform, margin: f32) -> Vec4 {
        let inverse = transform.affine.inverse();
        // Cutting a shape down to the view would change the `uv` that a material sees.
        let spare = if self.state.material.is_some() { 32_768.0 } else { 0.0 };
        let view = edges::grow(self.reach(), margin + spare);
        edges::around(edges::corners(view).map(|corner| inverse.transform_point2(corner)))
    }
}

fn limits(state: &State) -> Vec4 {
    /// How far a vertex function can fetch a draw from, in device pixels. Floats are too coarse
    /// to place one that is farther away.
    const FARTHEST: f32 = (1 << 22) as f32;
    let margin = if state.is_displaced() { FARTHEST } else { 0.0 };
    limits_of(edges::grow(state.clip.rect.edges(), margin), state)
}

fn limits_of(reach: Vec4, state: &State) -> Vec4 {
    match state.clip.rect.is_empty() {
        true => Vec4::NEG_INFINITY,
        false => reach.zwxy() * Vec4::new(1.0, 1.0, -1.0, -1.0),
    }
}

/// # Scopes
///
/// A scope returns a canvas that draws with one thing changed, and leaves this one as it was.
/// Using this one again ends the scope.
///
/// ```
/// # use quadrille::prelude::*;
/// # fn frame(canvas: &mut Canvas) {
/// let panel = canvas.transform(Affine2::from_angle(0.1)).clip(Rect::new(20.0, 0.0, 90.0, 50.0));
/// panel.draw_circle(vec2(30.0, 30.0), 40.0, Color::RED); // turned and clipped
/// canvas.draw_circle(vec2(30.0, 30.0), 5.0, Color::WHITE); // neither
/// # }
/// ```
impl Canvas {
    /// Draws through `transform`, which applies before those of the enclosing scopes.
    #[must_use = "a scope only affects draws on the canvas that it returns"]
    #[track_caller]
    pub fn transform(&mut self, transform: Affine2) -> &mut Canvas {
        let transform = Transform::new(self.scope.transform.affine * transform);
        self.enter(Scope { transform, ..self.scope }, Location::caller())
    }

    /// Draws with another blend mode.
    #[must_use = "a scope only affects draws on the canvas that it returns"]
    #[track_caller]
    pub fn blend(&mut self, blend: Blend) -> &mut Canvas {
        self.set(&blend, Location::caller(), |canvas: &mut Canvas, &blend: &_| {
            Ok(State { blend, ..canvas.scope.state })
        })
    }

    /// Turns pixel-art drawing on or off. When on, every texture shows its nearest texel, unless its
    /// filter is [sharp](crate::Filter::Sharp), and shapes and lines have hard edges. Text and shadows
    /// stay as they are. [`Config::pixel_art`](crate::Config::pixel_art) turns it on for all frames.
    #[must_use = "a scope only affects draws on the canvas that it returns"]
    #[track_caller]
    pub fn pixel_art(&mut self, is_on: bool) -> &mut Canvas {
        self.set(&is_on, Location::caller(), |canvas: &mut Canvas, &is_on: &_| {
            let state = canvas.scope.state;
            Ok(State { options: state.options.set(Options::PIXEL_ART, is_on), ..state })
        })
    }

    /// Opens a scope that only changes the `size` that the canvas reports.
    #[cfg(feature = "egui")]
    #[track_caller]
    pub(crate) fn sized(&mut self, size: Vec2) -> &mut Canvas {
        self.enter(Scope { size, ..self.scope }, Location::caller())
    }

    /// Opens `scope` with its state replaced.
    pub(super) fn enter_state(
        &mut self,
        scope: Scope,
        state: State,
        site: CallSite,
    ) -> &mut Canvas {
        let known = (state == self.scope.state).then_some(self.scope.state_id);
        let flags =
            if matches!(state.blend, Blend::Add | Blend::Subtract) { Meta::NO_ALPHA } else { 0 };
        let scope = match known.or_else(|| self.stream().intern(state)) {
            Some(state_id) => Scope { state, state_id, flags, limits: limits(&state), ..scope },
            None => self.refuse(ProblemKind::FrameFull, site),
        };
        self.enter(scope, site)
    }

    /// Opens a scope that differs from this one only in the rectangle of its clip.
    #[inline]
    pub(super) fn enter_clip(&mut self, rect: PixelRect, site: CallSite) -> &mut Canvas {
        let (outer, is_same) = (self.scope.state_id, rect == self.scope.state.clip.rect);
        // Nothing is recorded under an empty clip, so it needs no id.
        let id = if is_same || rect.is_empty() {
            Some(outer)
        } else {
            self.stream().intern_clipped(outer, rect)
        };
        let Some(id) = id else { return self.enter_refused(ProblemKind::FrameFull, site) };
        let child = self.enter(self.scope, site);
        let scope = &mut child.scope;
        if scope.depth <= MAX_SCOPE_DEPTH {
            (scope.state.clip.rect, scope.state_id) = (rect, id);
            scope.limits = limits(&scope.state);
        }
        child
    }

    #[inline]
    pub(super) fn enter(&mut self, mut scope: Scope, site: CallSite) -> &mut Canvas {
        // One canvas past the limit draws nothing, so it can stand for all deeper ones.
        let depth = self.scope.depth + 1;
        if depth > MAX_SCOPE_DEPTH + 1 {
            return self;
        } else if depth > MAX_SCOPE_DEPTH {
            scope = self.refuse(ProblemKind::TooDeep, site);
        }
        scope.depth = depth;

        self.stream();
        let (atlas, recorder) = (&self.atlas, &self.recorder);
        let child = self.child.get_or_insert_with(|| {
            Box::new(Canvas {
                stream: None,
                scope,
                child: None,
                atlas: atlas.clone(),
                recorder: recorder.clone(),
            })
        });
        child.scope = scope;
        child.stream = self.stream.take();
        child
    }

    /// Reports `problem`, and opens a scope in which nothing is drawn.
    pub(super) fn enter_refused(&mut self, problem: ProblemKind, site: CallSite) -> &mut Canvas {
        let nowhere = self.refuse(problem, site);
        self.enter(nowhere, site)
    }

    /// Reports `problem`, and gives a scope in which nothing is drawn.
    fn refuse(&mut self, problem: ProblemKind, site: CallSite) -> Scope {
        self.stream().tally.skip(problem, site);
        let state = State { clip: Clip::default(), ..self.scope.state };
        Scope { state, limits: limits(&state), ..self.scope }
    }
}
