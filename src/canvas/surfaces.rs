//! The scopes that draw somewhere else: into a target, or into a group.

use std::panic::Location;

use glam::Vec4;

use super::{Canvas, Scope};
use crate::assets::{Readback, RenderTarget};
use crate::error::{Error, ErrorKind};
use crate::math::{Color, PixelRect, edges};
use crate::report::limits::UNCUT_MARGIN;
use crate::report::{CallSite, ProblemKind};
use crate::stream::{Clip, Destination, Ink, Kind, Meta, Options, PassId, Quad, State, Stream};

/// # Targets, groups and masks
impl Canvas {
    /// Draws into `target`, on top of what it holds, with one unit to a texel and free of every
    /// enclosing scope.
    ///
    /// This can come anywhere in a frame: each draw of the target's texture shows what had been
    /// drawn into it by then. Inside the scope, that texture cannot be drawn.
    #[must_use = "a scope only affects draws on the canvas that it returns"]
    #[track_caller]
    pub fn target(&mut self, target: &RenderTarget) -> &mut Canvas {
        let (within, site) = (self.scope.state.pass, Location::caller());
        if let Some(problem) = self.target_problem() {
            return self.enter_refused(problem, site);
        }
        let stream = self.stream();
        let Some((pass, previous)) = stream.passes.version_to_draw(target.texture(), within, site)
        else {
            return self.enter_refused(ProblemKind::TargetInUse, site);
        };
        // The last run may show the version before.
        stream.end_run();
        if let Some(previous) = previous {
            stream.copy_pass(previous, pass, site);
        }
        let scope = Scope::root(stream, pass, 1.0);
        let options = self.scope.state.options.inherited();
        self.enter_state(scope, State { options, ..scope.state }, site)
    }

    /// Requests a readback of the pixels that `target` holds at this point of the frame. They are ready
    /// when the frame has ended, which then waits for the GPU. A float target's are clamped to 8 bits.
    ///
    /// ```
    /// # use quadrille::prelude::*;
    /// let (target, mut readback) = (RenderTarget::new(8, 8)?, None);
    /// Headless::new(Config::new())?.render(|canvas| {
    ///     canvas.target(&target).clear(Color::BLUE);
    ///     readback = Some(canvas.read_back(&target));
    /// })?;
    /// let image = readback.and_then(|readback| readback.take()).expect("the frame has ended")?;
    /// assert_eq!(image.pixel(0, 0), [0, 0, 255, 255]);
    /// # Ok::<(), quadrille::Error>(())
    /// ```
    #[track_caller]
    pub fn read_back(&mut self, target: &RenderTarget) -> Readback {
        let (within, site, readback) = (self.scope.state.pass, Location::caller(), Readback::new());
        let (problem, stream) = (self.target_problem(), self.stream());
        let refuse = |kind, cause: &str| readback.fill(Err(Error::new(kind, cause)));
        if let Some(problem) = problem {
            let is_full = problem == ProblemKind::FrameFull;
            refuse(
                if is_full { ErrorKind::TooLarge } else { ErrorKind::InvalidInput },
                &problem.to_string(),
            );
        } else if let Some(version) = stream.passes.version_to_read(target.texture(), within, site)
        {
            let pixels = stream.passes[version].pixels;
            let pass = stream.passes.add_readback(readback.clone(), pixels, site);
            stream.copy_pass(version, pass, site);
        } else {
            refuse(ErrorKind::InvalidInput, "a target cannot be read back inside its own scope");
        }
        readback
    }

    /// Why no render target can be drawn into or read back here.
    fn target_problem(&mut self) -> Option<ProblemKind> {
        let full = self.stream().is_full().then_some(ProblemKind::FrameFull);
        self.is_recording().then_some(ProblemKind::TargetInPicture).or(full)
    }

    /// Draws into a temporary surface, which is then drawn here as one sprite with `opacity`. So
    /// parts that overlap do not show through each other.
    ///
    /// The transform and the clip carry on inside. The layer, blend mode, material and lighting
    /// apply to the group as a whole, and start afresh inside it.
    ///
    /// ```
    /// # use quadrille::prelude::*;
    /// # fn frame(canvas: &mut Canvas) {
    /// let ghost = canvas.group(0.5);
    /// ghost.draw_circle(vec2(40.0, 30.0), 20.0, Color::WHITE);
    /// ghost.draw_rect(Rect::new(20.0, 30.0, 40.0, 30.0), Color::WHITE);
    /// # }
    /// ```
    #[must_use = "a scope only affects draws on the canvas that it returns"]
    #[track_caller]
    pub fn group(&mut self, opacity: f32) -> &mut Canvas {
        self.group_from(opacity, Location::caller())
    }

    pub(super) fn group_from(&mut self, opacity: f32, site: CallSite) -> &mut Canvas {
        if opacity.is_nan() {
            return self.enter_refused(ProblemKind::NotFinite, site);
        }
        let group = self.add_group(site);
        self.composite(group, opacity, site);
        self.enter_group(group, site)
    }

    /// Draws into a [`group`](Self::group) that is masked by the alpha of what `mask` draws. The mask
    /// itself is not seen.
    ///
    /// ```
    /// # use quadrille::prelude::*;
    /// # fn frame(canvas: &mut Canvas, photo: &Texture) {
    /// let avatar = canvas.mask(|mask| mask.draw_circle(vec2(32.0, 32.0), 30.0, Color::WHITE));
    /// avatar.draw_sprite(photo, Sprite::in_rect(Rect::new(0.0, 0.0, 64.0, 64.0)));
    /// # }
    /// ```
    #[must_use = "a scope only affects draws on the canvas that it returns"]
    #[track_caller]
    pub fn mask(&mut self, mask: impl FnOnce(&mut Canvas)) -> &mut Canvas {
        self.masked(mask, false, Location::caller())
    }

    /// Draws `mask`, and then masks later draws by it as [`mask`](Self::mask) does.
    #[must_use = "a scope only affects draws on the canvas that it returns"]
    #[track_caller]
    pub fn draw_and_mask(&mut self, mask: impl FnOnce(&mut Canvas)) -> &mut Canvas {
        self.masked(mask, true, Location::caller())
    }

    pub(super) fn masked(
        &mut self,
        draw: impl FnOnce(&mut Canvas),
        is_seen: bool,
        site: CallSite,
    ) -> &mut Canvas {
        // Groups are drawn from the last to the first, and the mask is needed first.
        let (group, mask) = (self.add_group(site), self.add_group(site));
        self.composite_masked(group, mask, is_seen, site);
        draw(self.enter_group(mask, site));
        // `draw` may have swapped its canvas for another, and the group's stream with it.
        let group = group.filter(|id| id.index() < self.stream().passes.len());
        self.enter_group(group, site)
    }

    fn composite_masked(
        &mut self,
        group: Option<PassId>,
        mask: Option<PassId>,
        is_seen: bool,
        site: CallSite,
    ) {
        let first = self.stream().runs.len();
        if is_seen {
            self.composite(mask, 1.0, site);
        }
        self.composite(group, 1.0, site);
        // As one call, the two are sorted together, so the mask stays below what it masks.
        if let Some(second) = self.stream().runs.get_mut(first + 1) {
            second.continues_call = true;
        }
        if let Some((group, mask)) = group.zip(mask) {
            self::mask(self.stream(), group, mask, Options::NONE, site);
            self.stream().end_call();
        }
    }

    /// Adds a group for the current scope. None where nothing can be drawn.
    fn add_group(&mut self, site: CallSite) -> Option<PassId> {
        let (scope, margin) = (self.scope, self.group_margin());
        let (stream, State { pass, clip, .. }) = (self.stream(), scope.state);
        let area = scope.group_area(stream);
        (!clip.rect.is_empty()).then(|| stream.add_group(pass, area, margin, site))?
    }

    /// The device pixels that the material paints beyond a drawing.
    fn group_margin(&mut self) -> f32 {
        let (material, scale) = (self.scope.state.material, self.scope.scale);
        // If a group is moved by part of a pixel, its edge must fade into a transparent texel.
        let least = f32::from(self.scope.state.is_displaced());
        material.map_or(0.0, |id| self.stream().materials.margin(id) * scale).max(least)
    }

    fn composite(&mut self, group: Option<PassId>, opacity: f32, site: CallSite) {
        let (state, quad) = (self.scope.state.showing_group(), whole(self.scope.flags, opacity));
        match group {
            Some(group) => drop(self.stream().draw_pass(state, group, quad, site)),
            None => self.cull(),
        }
    }

    fn enter_group(&mut self, group: Option<PassId>, site: CallSite) -> &mut Canvas {
        let outer = self.scope.state;
        let state = match group {
            Some(group) => outer.within(group, self.stream().passes[group].area),
            None => State { clip: Clip::default(), ..outer },
        };
        self.enter_state(self.scope, state, site)
    }
}

impl Scope {
    /// The pixels that a group here may come to hold.
    #[inline]
    pub(super) fn group_area(&self, stream: &Stream) -> PixelRect {
        if !self.depends_on_ink_out_of_view() {
            return self.state.clip.rect;
        }
        let root = &stream.passes[stream.passes[self.state.pass].root];
        let most = PixelRect::around(edges::grow(root.area.edges(), UNCUT_MARGIN));
        PixelRect::around(self.uncut().reach()).intersect(most)
    }
}

/// Lets `group` show only as far as `mask` says, as a part of a call.
pub(super) fn mask(
    stream: &mut Stream,
    group: PassId,
    mask: PassId,
    options: Options,
    site: CallSite,
) {
    let state = State { ink: Ink::Mask, options, ..State::root(group, stream.passes[group].area) };
    let run =
        stream.intern(state).and_then(|state| stream.push_pass(state, mask, whole(0, 1.0), site));
    if let Destination::Group(group) = &mut stream.passes[group].destination {
        group.mask = run;
    }
}

/// A sprite of a whole pass, which is yet to be placed.
pub(super) fn whole(flags: u32, opacity: f32) -> Quad {
    let (color, meta) = (Color::WHITE.with_alpha(opacity).to_rgba8(), Meta::new(Kind::Sprite));
    Quad::solid(Vec4::ZERO, color, meta.with(flags))
}
