//! The groups of one blur or glow.

use glam::{UVec2, Vec2, Vec4, Vec4Swizzles};

use crate::assets::{Material, TargetFormat};
use crate::canvas::Canvas;
use crate::canvas::surfaces::whole;
use crate::math::{Blend, PixelRect, edges};
use crate::report::CallSite;
use crate::stream::{Clip, Ink, Mark, Meta, Pass, PassId, State};

/// What lies farther outside the view than this, in logical and in device pixels, is not recorded.
const FARTHEST: [f32; 2] = [256.0, 768.0];

/// A recorded scene, and the groups that are set aside to filter it.
pub(super) struct Chain<'a> {
    /// The canvas that the effect is drawn on.
    pub canvas: &'a mut Canvas,
    pub scene: PassId,
    /// Where the scene's runs begin.
    pub mark: Mark,
    /// The last group that was taken. A group is drawn after those with a higher id, so these were
    /// made before the scene and are taken downwards.
    last: PassId,
    pub site: CallSite,
}

impl<'a> Chain<'a> {
    /// Records `scene` as far as `reach` device pixels beyond the clip, rounded out to a multiple of
    /// `grid`, with `steps` groups to spare. With `is_in_place` the caller will repeat it on the
    /// canvas. None if nothing can be drawn.
    pub fn record(
        canvas: &'a mut Canvas,
        (reach, grid): (f32, f32),
        steps: usize,
        is_in_place: bool,
        scene: impl FnOnce(&mut Canvas),
        site: CallSite,
    ) -> Option<Self> {
        let (outer, stream) = (canvas.scope, canvas.stream());
        let State { pass, clip, .. } = outer.state;
        if clip.rect.is_empty() || stream.is_full() {
            scene(canvas);
            return None;
        }
        let view = stream.passes[stream.passes[pass].root].area.edges();
        let most = edges::grow(view, (FARTHEST[0] * outer.scale).min(FARTHEST[1]));
        let area = edges::intersection(edges::grow(clip.rect.edges(), reach), most);
        let area = PixelRect::around(PixelRect::around(area / grid).edges() * grid);
        let area = area.union(clip.rect);

        let mut group = pass;
        for _ in 0..=steps {
            group = stream.passes.add_group(pass, PixelRect::default(), 0.0, site);
        }
        stream.passes[group].set_apart(area);
        let filled = if clip.slabs.count == 0 { clip.rect } else { PixelRect::default() };
        stream.passes[group].in_place = is_in_place.then_some(filled);
        let mark = stream.mark();
        let state =
            State { pass: group, clip: Clip { rect: area, ..Clip::default() }, ..outer.state };
        scene(canvas.enter_state(outer, state, site));
        // `scene` may have swapped its canvas for another, and the stream with it.
        let stream = Some(canvas.stream()).filter(|it| it.id() == outer.stream)?;
        stream.passes.finish_group(group);
        stream.passes[group].in_place = None;
        stream.close_run();
        Some(Self { canvas, scene: group, mark, last: group, site })
    }

    pub fn pass(&mut self, id: PassId) -> &mut Pass {
        &mut self.canvas.stream().passes[id]
    }

    /// An empty group that can cover `area`.
    pub fn take(&mut self, area: PixelRect, format: TargetFormat) -> PassId {
        self.last.0 -= 1;
        let pass = self.pass(self.last);
        pass.set_apart(area);
        pass.format = format;
        self.last
    }

    /// A new group that shows `from`, enlarged by `zoom`, through `filter`. The filter reads up to
    /// `margin` texels around each pixel.
    pub fn step(
        &mut self,
        from: PassId,
        zoom: f32,
        filter: Option<&Material>,
        margin: f32,
    ) -> PassId {
        let Pass { area, format, .. } = *self.pass(from);
        let area = PixelRect::around(area.edges() * zoom);
        let to = self.take(area, format);
        self.add(from, zoom, filter, margin, State::root(to, area));
        to
    }

    /// Like `step`, but draws into the existing group that `state` names.
    pub fn add(
        &mut self,
        from: PassId,
        zoom: f32,
        filter: Option<&Material>,
        margin: f32,
        mut state: State,
    ) {
        if let Some(filter) = filter {
            let size = UVec2::from(self.pass(from).pixels).as_vec2();
            match self.canvas.stream().intern_material(filter, state.pass, (size, 1.0), self.site) {
                Ok(id) => (state.material, state.parameters) = (Some(id), filter.parameters),
                Err(problem) => return self.canvas.skip(problem, self.site),
            }
        }
        self.pass(from).keep_margin(margin);
        self.show(from, zoom, 1.0, state);
        self.canvas.stream().end_call();
    }

    /// Draws `from` with `opacity`, as a part of a call.
    pub fn show(&mut self, from: PassId, zoom: f32, opacity: f32, state: State) {
        let keeps_alpha =
            matches!(state.blend, Blend::Add | Blend::Subtract) || state.ink == Ink::Erases;
        let quad = whole(Meta::NO_ALPHA * u32::from(keeps_alpha), opacity);
        let stream = self.canvas.stream();
        if let Some(state) = stream.intern(state) {
            stream.push_zoomed_pass(state, (from, zoom), quad, self.site);
        }
    }

    /// The state in which the result is drawn, with no material or lights of the scope.
    pub fn result_state(&self, blend: Blend) -> State {
        let State { pass, clip, layer, order, .. } = self.canvas.scope.state;
        State { pass, clip, blend, layer, order, ..State::default() }
    }

    /// The bounding box of the scene's draws.
    pub fn ink(&mut self) -> Vec4 {
        let (root, stream) = (self.pass(self.scene).root, &*self.canvas.stream());
        let own = stream.runs[self.mark.runs..].iter().filter(|run| {
            stream.passes[stream.state(run.state).pass].root == root
                && stream.group_shown_by(run).is_none()
        });
        own.filter_map(|run| stream.run_bounds(run)).fold(edges::NONE, edges::union)
    }

    /// Whether `part` of the scene, which lies within `ink`, may have a background that ends with the view.
    pub fn ends_with_view(&mut self, part: PassId, ink: Vec4) -> bool {
        let Pass { pixels, background, .. } = *self.pass(part);
        let inner = edges::grow(PixelRect::of_size(pixels).edges(), -1.0);
        let spans = ink.xy().cmplt(inner.xy()) & ink.zw().cmpgt(inner.zw());
        spans.any() && background.is_none_or(|color| color.a < 1.0)
    }

    /// `from`, whose sides have been halved so many times, with its background continued beyond the
    /// view by `mirror`. A filter has faded the view's outer `rim` texels. Takes one step.
    pub fn extend_edges(
        &mut self,
        from: PassId,
        halvings: usize,
        rim: u32,
        mirror: &Material,
    ) -> PassId {
        let Pass { area, pixels, format, .. } = *self.pass(from);
        let size =
            UVec2::from(pixels.map(|side| (side >> halvings).saturating_sub(2 * rim).max(1)));
        let (corner, size) = (Vec2::splat(rim as f32), size.as_vec2());
        let view = PixelRect::around(edges::between(corner, corner + size));
        let mirror = mirror.uniform("view", edges::between(corner, size));
        let (to, margin) = (self.take(area, format), area.width().max(area.height()) as f32);
        self.add(from, 1.0, None, margin, State::root(to, view.intersect(area)));
        let beside = PixelRect { y0: view.y0, y1: view.y1, ..area };
        let strips = [
            PixelRect { y1: view.y0, ..area },
            PixelRect { y0: view.y1, ..area },
            PixelRect { x1: view.x0, ..beside },
            PixelRect { x0: view.x1, ..beside },
        ];
        for strip in strips.map(|it| it.intersect(area)).into_iter().filter(|it| !it.is_empty()) {
            // The material's program can only be clipped by the scissor.
            self.add(
                from,
                1.0,
                Some(&mirror),
                0.0,
                State { needs_own_scissor: true, ..State::root(to, strip) },
            );
        }
        to
    }
}
