//! A sprite's flash, drawn as the darkened sprite plus an additive silhouette in the flash colour.

use super::picture::Deferred;
use super::{Canvas, Sprite};
use crate::math::{Blend, Color};
use crate::report::{CallSite, ProblemKind};
use crate::stream::{Kind, Meta};

impl Canvas {
    /// Draws a flashing `sprite` of `image` by calling `draw` for each part, with the flash removed.
    #[cold]
    pub(super) fn flash<T: Clone + Send + Sync + 'static>(
        &mut self,
        sprite: Sprite,
        image: &T,
        site: CallSite,
        draw: impl Fn(&mut Self, &T, Sprite) + Copy + Send + Sync + 'static,
    ) {
        let (plain, color) = (sprite.flash(Color::TRANSPARENT), Color::from(sprite.flash));
        let (share, opacity) = (color.a, sprite.tint.a.clamp(0.0, 1.0));
        let silhouette = plain.tint(color.with_alpha(share * opacity));
        if sprite.tint.is_nan() {
            return self.skip(ProblemKind::NotFinite, site);
        } else if share == 1.0 {
            return self.as_silhouette(0, |canvas| draw(canvas, image, silhouette));
        }
        // The parts depend on the blend mode, which a picture does not know yet.
        let keep = || {
            let image = image.clone();
            Deferred::live(0, move |canvas, tint| {
                let flash = color.times(tint.with_alpha(1.0));
                draw(canvas, &image, sprite.tint(sprite.tint.times(tint)).flash(flash));
            })
        };
        if self.defers(site, keep) {
            return;
        }
        let canvas = match self.scope.state.blend {
            // These cannot be drawn as a sum of two parts.
            Blend::Multiply | Blend::Screen => self.group_from(1.0, site),
            _ => self,
        };
        let rest = Color::rgb(1.0 - share, 1.0 - share, 1.0 - share);
        draw(canvas, image, plain.tint(Color::from(sprite.tint.to_rgba8()).times(rest)));
        let replaces = canvas.scope.state.blend == Blend::Replace;
        let canvas = if replaces { canvas.blend(Blend::Add) } else { canvas };
        canvas.as_silhouette(Meta::NO_ALPHA, |canvas| draw(canvas, image, silhouette));
    }

    /// Has `draw` record silhouettes with these `flags`. It must avoid the fast path, whose programs do
    /// not tell the kinds apart.
    pub(super) fn as_silhouette(&mut self, flags: u32, draw: impl FnOnce(&mut Self)) {
        let outer = self.scope.flags;
        // A sprite's kind is 0, so this takes its place.
        self.scope.flags |= Kind::Silhouette as u32 | flags;
        draw(self);
        self.scope.flags = outer;
    }
}
