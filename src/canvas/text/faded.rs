//! Text whose outline or shadow would show through it, or through itself. It is drawn opaque into a
//! group, which then fades as a whole.

use glam::Vec4;

use super::effects::{self, Alphas, Fading, TextEffect, alphas};
use super::writer::{Glyphs, Writer};
use crate::canvas::surfaces;
use crate::math::Color;
use crate::stream::{
    Kind, Meta, Options, Order, PassId, Quad, RecordFeatures, Shading, State, StateId,
};

impl Writer<'_> {
    /// Keeps the layers of the call in their order, which `unordered` would sort by their textures.
    pub fn keep_in_order(&mut self) {
        if self.scope.state.order == Order::Any {
            self.enter(State { order: Order::default(), ..self.scope.state });
        }
    }

    #[inline(never)]
    pub fn faded(&mut self, glyphs: &mut Glyphs, Alphas { least, greatest }: Alphas) {
        if greatest == 0 {
            return;
        }
        let (outer, opacity) = ((self.state, self.flags), f32::from(greatest) / 255.0);
        let is_all = alphas(self.look, glyphs.layout).all(|alpha| alpha > 0);
        let margins = if is_all { [0; 2] } else { [least, 255 - greatest] };
        let fading = Fading { is_opaque: true, margins, max_alpha: 0 };
        if least < greatest {
            // Each pixel fades as the glyph on top of it does.
            let Some(group) = self.enter_group(opacity) else { return };
            let (inner, area) = (self.state, self.stream.passes[group].area);
            let Some(mask) = self.stream.add_group(group, area, 0.0, self.site) else { return };
            surfaces::mask(self.stream, group, mask, Options::RED_IS_OPACITY, self.site);
            let shares = Fading { margins: [least, 255 - greatest], max_alpha: greatest, ..fading };
            for effect in effects::below(self.look).chain([TextEffect::default()]) {
                if self.scope.state.material.is_some() {
                    self.shares_in_material(glyphs, effect, shares, (inner, mask));
                } else {
                    self.enter(State::root(mask, area));
                    self.glyphs(glyphs, effect, shares);
                }
            }
            self.state = inner;
        } else if opacity < 1.0 && self.enter_group(opacity).is_none() {
            return;
        }
        // Effects that are more opaque than the text fade with it.
        let most = effects::below(self.look).map(|effect| effect.alpha()).fold(opacity, f32::max);
        for effect in effects::below(self.look) {
            let (text, own) = ((self.state, self.flags), effect.alpha() / most);
            let has_group = effect.outline > 0.0 && own < 1.0;
            if !has_group || self.enter_group(own).is_some() {
                let color =
                    effect.color.map(|it: Color| it.with_alpha(if has_group { 1.0 } else { own }));
                self.glyphs(glyphs, TextEffect { color, ..effect }, fading);
            }
            (self.state, self.flags) = text;
        }
        self.glyphs(glyphs, TextEffect::default(), fading);
        (self.state, self.flags) = outer;
    }

    /// Adds one pass to the `mask` of text that is drawn in the state `inner`. A material may move a glyph or
    /// change its shape, but must not change its share. So the glyphs of each alpha are drawn with it in a
    /// group, whose silhouette gets the share, from the faintest up.
    fn shares_in_material(
        &mut self,
        glyphs: &mut Glyphs,
        effect: TextEffect,
        shares: Fading,
        (inner, mask): (StateId, PassId),
    ) -> Option<()> {
        let (inner, area) = (*self.stream.state(inner), self.stream.passes[mask].area);
        let mut alpha = shares.margins[0];
        loop {
            let mut quad = Quad::solid(Vec4::ZERO, [0; 4], Meta::new(Kind::Silhouette));
            shares.takes(alpha, &mut quad.color);
            let group = self.stream.add_group(mask, area, 0.0, self.site)?;
            self.enter(State::root(mask, area));
            let run = self.stream.push_pass(self.state, group, quad, self.site)?;
            self.stream.runs[run].features |= RecordFeatures::SPRITE | RecordFeatures::SOLID;
            self.enter(State { pass: group, ..inner });
            let own = Fading { margins: [alpha, 255 - alpha], max_alpha: 0, ..shares };
            self.glyphs(glyphs, effect, own);
            alpha = alphas(self.look, glyphs.layout).filter(|it| *it > alpha).min()?;
        }
    }

    /// Continues drawing in a new group. The material and the lights still apply to each glyph in it.
    fn enter_group(&mut self, opacity: f32) -> Option<PassId> {
        let outer = *self.stream.state(self.state);
        // A vertex function moves the glyphs and not the group, which so needs no more than the clip.
        let area = match self.scope.state.is_displaced() {
            true => self.scope.state.clip.rect,
            false => self.scope.group_area(self.stream),
        };
        let group = self.stream.add_group(outer.pass, area, 0.0, self.site)?;
        let plain = State { material: None, shading: Shading::default(), ..outer }.showing_group();
        if outer.is_shaded() || plain.options != outer.options {
            self.enter(plain);
        }
        let quad = surfaces::whole(self.flags, opacity);
        self.stream.push_pass(self.state, group, quad, self.site)?;
        let State { material, custom, parameters, light_mask, .. } = outer;
        let shading = Shading { normal_map: None, ..outer.shading };
        self.enter(State {
            material,
            custom,
            parameters,
            light_mask,
            shading,
            ..outer.within(group, area)
        });
        (self.flags, self.is_open) = (0, true);
        Some(group)
    }

    fn enter(&mut self, state: State) {
        self.state = self.stream.intern(state).unwrap_or(self.state);
    }
}
