//! Text whose outline or shadow would show through it, or through itself. Its parts are drawn opaque
//! into groups, which then fade as a whole.

use smallvec::SmallVec;

use super::effects::{self, Part, TextEffect};
use crate::canvas::Canvas;
use crate::math::Color;
use crate::report::CallSite;
use crate::stream::{Order, Shading, State};
use crate::text::Look;

/// The different alphas of a text's glyphs.
pub(super) type Alphas = SmallVec<[u8; 8]>;

/// None if the text can be drawn straight onto the canvas. `colors` gives those of its glyphs.
#[inline]
pub(super) fn alphas(look: &Look, colors: impl FnOnce() -> Colors) -> Option<Alphas> {
    (look.outline.is_some() || look.shadow.is_some()).then_some(())?;
    let Colors(is_used) = colors();
    let alphas: Alphas = (0..=255).filter(|alpha| is_used[usize::from(*alpha)]).collect();
    let overlaps_itself = |effect: TextEffect| effect.outline > 0.0 && effect.alpha() < 1.0;
    (alphas.iter().any(|alpha| *alpha < 255) || effects::below(look).any(overlaps_itself))
        .then_some(alphas)
}

/// Which alphas are in use.
pub(super) struct Colors([bool; 256]);

impl Colors {
    /// None stands for the colour of `look`.
    pub fn of(look: &Look, colors: impl IntoIterator<Item = Option<Color>>) -> Self {
        let mut is_used = [false; 256];
        for color in colors {
            is_used[usize::from(color.unwrap_or(look.color).to_rgba8()[3])] = true;
        }
        Self(is_used)
    }
}

impl Canvas {
    /// Lets `draw` draw each part of a text on the canvas that it belongs on.
    #[inline(never)]
    pub(super) fn draw_faded_text(
        &mut self,
        look: &Look,
        alphas: &[u8],
        site: CallSite,
        draw: &mut dyn FnMut(&mut Canvas, Part),
    ) {
        let order = Some(self.scope.state.order).filter(|it| *it != Order::Any).unwrap_or_default();
        let canvas = self.enter_state(self.scope, State { order, ..self.scope.state }, site);
        canvas.stream().end_run();
        let first = canvas.stream().runs.len();

        draw(canvas, Part::Backgrounds);
        for &alpha in alphas.iter().filter(|alpha| **alpha > 0) {
            let opacity = f32::from(alpha) / 255.0;
            // Effects that are more opaque than the text fade with it.
            let most = effects::below(look).map(|effect| effect.alpha()).fold(opacity, f32::max);
            let text = canvas.text_group(opacity, site);
            for effect in effects::below(look) {
                let own = effect.alpha() / most;
                let (outer, inner) = if effect.outline > 0.0 { (own, 1.0) } else { (1.0, own) };
                let effect =
                    TextEffect { color: effect.color.map(|it| it.with_alpha(inner)), ..effect };
                draw(text.text_group(outer, site), Part::Glyphs(alpha, effect));
            }
            draw(text, Part::Glyphs(alpha, TextEffect::default()));
        }
        draw(canvas, Part::Strokes);

        // As one call, the parts are sorted together.
        let (pass, stream) = (canvas.scope.state.pass, canvas.stream());
        stream.end_run();
        let own =
            stream.runs[first..].iter_mut().filter(|run| stream.states[run.state].pass == pass);
        own.skip(1).for_each(|run| run.continues_call = true);
    }

    /// A group, unless it is opaque. The material and the lights still go to each glyph in it.
    fn text_group(&mut self, opacity: f32, site: CallSite) -> &mut Canvas {
        if opacity >= 1.0 {
            return self;
        }
        let outer @ State { material, custom, parameters, light_mask, shading, .. } =
            self.scope.state;
        let plain = State { material: None, shading: Shading::default(), ..outer };
        let group = self.enter_state(self.scope, plain, site).group_from(opacity, site);
        let shading = Shading { normal_map: None, ..shading };
        let state =
            State { material, custom, parameters, light_mask, shading, ..group.scope.state };
        group.enter_state(group.scope, state, site)
    }
}
