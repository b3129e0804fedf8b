//! A Gaussian blur, which works on a smaller copy of the scene.

use std::panic::Location;

use glam::{Vec2, Vec4};
use smallvec::SmallVec;

use super::Filters;
use super::chain::Chain;
use crate::assets::{Material, TargetFormat};
use crate::canvas::Canvas;
use crate::canvas::picture::Scene;
use crate::canvas::surfaces::whole;
use crate::error::{Error, ErrorKind, Result};
use crate::math::{Blend, Color};
use crate::report::CallSite;
use crate::stream::{Ink, Order, PassId, State};

/// The scene is halved until the standard deviation is at most this many texels. Less takes fewer
/// samples, and shows the texels when the result is enlarged.
const WIDEST: f32 = 2.5;
/// A texel of the smallest copy must fit in the margin around the view.
const MOST_HALVINGS: f32 = 8.0;

/// A Gaussian blur. It costs in proportion to the area that is drawn, and a wide one is the cheapest.
///
/// ```
/// # use quadrille::prelude::*;
/// # let mut screen = Headless::new(Config::new().size(64, 64))?;
/// let blur = Blur::new()?;
/// screen.render(|canvas| {
///     blur.draw(canvas, 6.0, |behind| behind.draw_circle(vec2(32.0, 32.0), 20.0, Color::RED))
/// })?;
/// # Ok::<(), quadrille::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Blur {
    filters: Filters,
}

impl Blur {
    /// Creates a blur. It holds the materials of its filters, so make it once and reuse it.
    pub fn new() -> Result<Self> {
        Ok(Self { filters: Filters::new()? })
    }

    /// Draws what `scene` would draw on `canvas`, blurred by the standard deviation `radius` in
    /// logical pixels, as by `blur()` in CSS. Fails if that is not from 0 to 1,000.
    #[track_caller]
    pub fn draw(
        &self,
        canvas: &mut Canvas,
        radius: f32,
        scene: impl FnOnce(&mut Canvas),
    ) -> Result<()> {
        if !(0.0..=1000.0).contains(&radius) {
            let cause = format!("a blur's radius must be from 0 to 1000, not {radius}");
            return Err(Error::new(ErrorKind::InvalidInput, cause));
        }
        let site = Location::caller();
        canvas.filtered(self, scene, move |blur, canvas, scene| {
            blur.apply(canvas, radius, scene, site)
        });
        Ok(())
    }

    fn apply(&self, canvas: &mut Canvas, radius: f32, scene: Scene, site: CallSite) {
        let (outer, deviation) = (canvas.scope.state, radius * canvas.scale());
        let halvings = (deviation / WIDEST).log2().ceil().clamp(0.0, MOST_HALVINGS) as usize;
        let texel = (1 << halvings) as f32;
        let is_on_opaque = canvas.stream().passes.is_opaque(outer.pass);
        // For each part: two groups to make it, one to continue it, the halvings and two passes.
        let steps = (halvings + 5) * if is_on_opaque { 3 } else { 1 };
        let room = (3.0 * deviation + texel, texel);
        let Some(mut chain) = Chain::record(canvas, room, steps, false, scene, site) else {
            return;
        };

        let ink = chain.ink();
        let order = match outer.order {
            Order::LowestPoint => Order::Y(ink.w),
            Order::Any => Order::Drawn,
            order => order,
        };
        let blurred: SmallVec<[_; 3]> = parts(&mut chain, is_on_opaque)
            .into_iter()
            .map(|(part, blend, kind)| {
                let part = self.filter(&mut chain, part, ink, deviation, halvings);
                (part, State { ink: kind, order, ..chain.result_state(blend) })
            })
            .collect();
        for (part, state) in blurred {
            chain.show(part, texel, 1.0, state);
        }
        chain.canvas.stream().end_call();
    }

    /// The blur of `part`, downsampled by 2 `halvings` times.
    fn filter(
        &self,
        chain: &mut Chain,
        mut part: PassId,
        ink: Vec4,
        deviation: f32,
        halvings: usize,
    ) -> PassId {
        // Halving and enlarging blur too, by this variance in the smallest texels.
        let done = if halvings > 0 { 0.375 } else { 0.0 };
        let deviation = ((deviation / (1 << halvings) as f32).powi(2) - done).sqrt();
        if deviation < 0.1 {
            return part;
        }
        // All halvings but the last are plain averages, which leave the edges of the view sharp
        // enough to mirror, as long as it has some texels.
        let [width, height] = chain.pass(part).pixels;
        let early =
            halvings.saturating_sub(1).min((width.min(height) / 16).max(1).ilog2() as usize);
        let is_continued = chain.ends_with_view(part, ink);
        part = (0..early).fold(part, |part, _| chain.step(part, 0.5, None, 3.0));
        if is_continued {
            part = chain.extend_edges(part, early, 0, &self.filters.mirror);
        }
        for left in (0..halvings - early).rev() {
            part = chain.step(part, 0.5, (left == 0).then(|| self.filters.halving()).as_ref(), 3.0);
        }
        let taps = (1.5 * deviation).ceil().min(Filters::MOST_TAPS as f32);
        for (axis, margin) in [(Vec2::X, 2.0 * taps), (Vec2::Y, 0.0)] {
            part = chain.step(part, 1.0, Some(&self.gaussian(axis, deviation, taps)), margin);
        }
        part
    }

    /// A one-axis Gaussian filter. Each bilinear sample between two texels takes both, by their
    /// weights. The middle texel is sampled on both sides, and so has half of its weight on each.
    fn gaussian(&self, axis: Vec2, deviation: f32, taps: f32) -> Material {
        let weight = |at: f32| (-0.5 * (at / deviation).powi(2)).exp() + f32::MIN_POSITIVE;
        self.filters.of_taps((0..taps as u32).map(|tap| {
            let at = 2.0 * tap as f32;
            let (near, far) = (weight(at) * if tap == 0 { 0.5 } else { 1.0 }, weight(at + 1.0));
            (axis * (at + far / (near + far)), near + far)
        }))
    }
}

/// The images to blur, and how each is then drawn, so that the scene's blend modes act on what lies
/// below the blur. Any mix of modes keeps a share of each channel there, subtracts some, and adds some.
fn parts(chain: &mut Chain, is_on_opaque: bool) -> SmallVec<[(PassId, Blend, Ink); 3]> {
    let (scene, stream) = (chain.scene, &*chain.canvas.stream());
    let (mut first, mut is_mixed, mut subtracts) = (None, false, false);
    for run in stream.runs[chain.mark.runs..].iter().filter(|run| run.count > 0) {
        let State { pass, blend, .. } = *stream.state(run.state);
        if pass == scene {
            let mode = if blend == Blend::Replace { Blend::Normal } else { blend.on_gpu() };
            is_mixed |= *first.get_or_insert(mode) != mode;
            subtracts |= mode == Blend::Subtract;
        }
    }
    let mut parts = SmallVec::new();
    let is_filled = stream.passes[scene].background.is_some_and(|color| color.a > 0.0);
    if is_filled || is_mixed && !is_on_opaque {
        parts.push((scene, Blend::Normal, Ink::Plain));
        return parts;
    }
    if is_mixed {
        parts.push((opacity(chain), Blend::Screen, Ink::Erases));
    }
    if subtracts {
        let subtracted = redrawn(chain, Color::TRANSPARENT, |state| match state.blend {
            Blend::Add => None,
            Blend::Subtract => Some(State { blend: Blend::Add, ..state }),
            _ => Some(State { ink: Ink::Erases, ..state }),
        });
        parts.push((subtracted, Blend::Subtract, Ink::Plain));
    }
    if is_mixed {
        // `Multiply` draws are part of the opacity image, and must not show their own colour.
        chain.pass(scene).is_opaque = true;
        parts.push((scene, Blend::Add, Ink::Plain));
    } else if !subtracts {
        parts.push((scene, first.unwrap_or_default(), Ink::Plain));
    }
    parts
}

/// How much of each channel below it the scene takes away.
fn opacity(chain: &mut Chain) -> PassId {
    let kept = redrawn(chain, Color::WHITE, |state| {
        let takes = !matches!(state.blend, Blend::Add | Blend::Subtract);
        takes.then_some(State { ink: Ink::Erases, ..state })
    });
    let area = chain.pass(kept).area;
    let taken = chain.take(area, TargetFormat::Rgba8);
    chain.pass(taken).background = Some(Color::WHITE);
    // Unlike an ordinary `Subtract` draw, this subtracts its alpha too.
    let state = State { blend: Blend::Subtract, ..State::root(taken, area) };
    chain.canvas.stream().draw_pass(state, kept, whole(0, 1.0), chain.site);
    taken
}

/// The scene on another `background`, with each state changed or left out.
fn redrawn(chain: &mut Chain, background: Color, change: fn(State) -> Option<State>) -> PassId {
    let area = chain.pass(chain.scene).area;
    let group = chain.take(area, TargetFormat::Rgba8);
    let pass = chain.pass(group);
    (pass.background, pass.is_opaque) = (Some(background), true);
    chain.canvas.stream().repeat((chain.scene, chain.mark), group, |_, state| change(state));
    group
}
