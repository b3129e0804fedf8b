//! Bloom. The scene is drawn as it would be without it, and once more in floats for the halo.

use std::panic::Location;

use smallvec::SmallVec;

use super::Filters;
use super::chain::Chain;
use crate::assets::{Material, TargetFormat};
use crate::canvas::Canvas;
use crate::canvas::picture::Scene;
use crate::error::Result;
use crate::math::{Blend, PixelRect, edges};
use crate::report::{CallSite, ProblemKind};
use crate::stream::{Layer, Order, PassId, Slab, State};

/// The halo is the sum of this many copies. A texel of the first is 2 logical pixels wide, and that of
/// each next one twice as wide.
const LEVELS: usize = 5;
/// Farther from its source than this many logical pixels, a halo is too faint to show.
const REACH: f32 = 128.0;
/// The radius, in texels, that any filter here reads.
const MARGIN: f32 = 3.0;

/// Bloom: a wide halo around all that is bright.
///
/// The halo comes from a copy of the scene in floats, so what is added up to more than white glows more.
#[derive(Clone, Debug)]
pub struct Glow {
    filters: Filters,
    bright: Material,
}

impl Glow {
    /// Creates a glow. It holds the materials of its filters, so make it once and reuse it.
    pub fn new() -> Result<Self> {
        let bright = Material::effect(include_str!("../../../shaders/effects/bright.glsl"))?;
        Ok(Self { filters: Filters::new()?, bright })
    }

    /// Draws what `scene` would draw on `canvas`, and adds a glow of `strength`, from 0 to 1, around
    /// whatever has a channel above `threshold`.
    #[track_caller]
    pub fn draw(
        &self,
        canvas: &mut Canvas,
        threshold: f32,
        strength: f32,
        scene: impl FnOnce(&mut Canvas),
    ) -> Result<()> {
        let (amounts, site) = ([threshold, strength], Location::caller());
        if threshold.is_nan() || strength.is_nan() {
            canvas.skip(ProblemKind::NotFinite, site);
            scene(canvas);
        } else if strength <= 0.0 {
            scene(canvas);
        } else {
            canvas.filtered(self, scene, move |glow, canvas, scene| {
                glow.apply(canvas, amounts, scene, site)
            });
        }
        Ok(())
    }

    fn apply(
        &self,
        canvas: &mut Canvas,
        [threshold, strength]: [f32; 2],
        scene: Scene,
        site: CallSite,
    ) {
        let (outer, scale) = (canvas.scope.state, canvas.scale());
        // The resizing steps that take the first copy's texels from 2 device pixels to 2 logical ones.
        let resizes = scale.log2().abs().ceil() as usize;
        let (room, steps) = ((REACH * scale, 2.0), resizes + 2 * LEVELS);
        let Some(mut chain) = Chain::record(canvas, room, steps, true, scene, site) else {
            return;
        };
        let (scene, ink) = (chain.scene, chain.ink());
        let layer = draw_in_place(&mut chain);
        let own = chain.pass(scene);
        // `Multiply` draws have no colour of their own to glow with.
        (own.format, own.is_opaque) = (TargetFormat::Rgba16Float, true);
        if own.background.is_some_and(|it| it.r.max(it.g).max(it.b) <= threshold) {
            own.shrink_despite_background();
        }

        let bright = self.bright.uniform("threshold", threshold.max(0.0));
        let mut first = chain.step(scene, 0.5, Some(&bright), MARGIN);
        if chain.ends_with_view(scene, ink) {
            first = chain.extend_edges(first, 1, 1, &self.filters.mirror);
        }
        for _ in 0..resizes {
            let zoom = scale.powf(-1.0 / resizes as f32);
            first = chain.step(first, zoom, Some(&self.filters.tent(0.375 / zoom)), MARGIN);
        }
        let halo = self.spread(&mut chain, first);

        let order = if let Order::Y(_) = outer.order { outer.order } else { Order::Drawn };
        chain.show(
            halo,
            2.0 * scale,
            strength,
            State { layer, order, ..chain.result_state(Blend::Add) },
        );
        chain.canvas.stream().end_call();
    }

    /// The sum of `first` and its ever smaller copies, at the size of `first`.
    fn spread(&self, chain: &mut Chain, first: PassId) -> PassId {
        let (down, up) = (self.filters.halving(), self.filters.tent(1.0));
        let (mut levels, mut sum) = (SmallVec::<[PassId; LEVELS]>::new(), first);
        for _ in 1..LEVELS {
            levels.push(sum);
            sum = chain.step(sum, 0.5, Some(&down), MARGIN);
        }
        let shown = chain.canvas.scope.state.clip.rect.edges() / (2.0 * chain.canvas.scale());
        for (index, level) in levels.into_iter().enumerate().rev() {
            let area = PixelRect::around(edges::grow(shown / (1 << index) as f32, 2.0 * MARGIN));
            let next = chain.take(area, TargetFormat::Rgba16Float);
            chain.add(level, 1.0, None, MARGIN, State::root(next, area));
            chain.add(sum, 2.0, Some(&up), MARGIN, State::root(next, area));
            sum = next;
        }
        sum
    }
}

/// Draws the scene on the canvas, as its calls would have. Gives the highest of its layers.
fn draw_in_place(chain: &mut Chain) -> Layer {
    let (scene, site) = (chain.scene, chain.site);
    let State { pass, clip: outer, mut layer, .. } = chain.canvas.scope.state;
    // An overlay may have cleared the canvas.
    let mut mark = chain.mark;
    mark.runs = mark.runs.max(chain.pass(pass).first_run);
    let own = chain.pass(scene);
    if let Some(color) = own.cleared_to().filter(|_| own.first_run >= mark.runs) {
        chain.canvas.clear_from(color, site);
    }
    if chain.pass(scene).has_translucent_part() {
        chain.canvas.stream().passes.mark_translucent(pass);
    }
    chain.canvas.stream().repeat((scene, mark), pass, |stream, state| {
        layer = std::cmp::max_by_key(layer, state.layer, |it| it.height());
        let clip = stream.clip_to_both(state.clip, outer, state.clears);
        if clip.slabs.count as usize > Slab::MAX_NESTED {
            stream.tally.skip(ProblemKind::TooDeep, site);
            return None;
        }
        // A sorted draw holds the place of the others, even if it cannot be seen.
        (!clip.rect.is_empty() || state.order != Order::Drawn).then_some(State { clip, ..state })
    });
    layer
}
