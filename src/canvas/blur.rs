//! Blur and glow. Both draw a scene into a target, and work on ever smaller copies of that.

use std::panic::Location;

use glam::{UVec2, Vec2};

use super::{Canvas, Scope, Sprite};
use crate::assets::{Material, RenderTarget, TargetFormat};
use crate::math::{Blend, Color, Rect, Transform};
use crate::{Error, ErrorKind, Result};

/// Targets for the view and for each half of it, made when first needed.
#[derive(Clone, Debug)]
struct Halves {
    targets: Vec<RenderTarget>,
    format: TargetFormat,
}

impl Halves {
    /// Draws `scene` into the first as it would be drawn on `canvas`, and gives `count` in all.
    #[track_caller]
    fn begin(
        &mut self,
        canvas: &mut Canvas,
        count: usize,
        scene: impl FnOnce(&mut Canvas),
    ) -> Result<&[RenderTarget]> {
        let pixels = (canvas.size() * canvas.scale()).round().max(Vec2::ONE);
        if self.targets.first().is_some_and(|first| first.size() != pixels) {
            self.targets.clear();
        }
        for level in self.targets.len()..count {
            let UVec2 { x, y } = (pixels / (1 << level) as f32).ceil().as_uvec2();
            self.targets.push(RenderTarget::with_format(x, y, self.format)?);
        }
        let Scope { transform, size, scale, .. } = canvas.scope;
        let inside = canvas.target(&self.targets[0]);
        inside.clear(Color::TRANSPARENT);
        scene(inside.enter(Scope { transform, size, scale, ..inside.scope }, Location::caller()));
        Ok(&self.targets[..count])
    }
}

/// Draws `from` with each texel `zoom` device pixels wide, whatever the transform.
#[track_caller]
fn copy(canvas: &mut Canvas, from: &RenderTarget, zoom: f32, opacity: f32) {
    // Halving an odd side leaves half a pixel, for which the last texel is repeated.
    let source = Rect::from_top_left(Vec2::ZERO, (from.size() * zoom).ceil() / zoom);
    let sprite = Sprite::top_left(Vec2::ZERO).source(source).scale(zoom);
    let scope = Scope { transform: Transform::scaling(1.0), ..canvas.scope };
    let plain = canvas.enter(scope, Location::caller()).pixel_art(false);
    plain.draw_sprite(from.texture(), sprite.tint(Color::WHITE.with_alpha(opacity)));
}

#[track_caller]
fn cleared<'a>(canvas: &'a mut Canvas, target: &RenderTarget) -> &'a mut Canvas {
    let inside = canvas.target(target);
    inside.clear(Color::TRANSPARENT);
    inside
}

/// A Gaussian blur. A wide one is the cheapest, as it works on a shrunken copy. It keeps targets of
/// the view's size, so make it once.
///
/// ```
/// # use quadrille::prelude::*;
/// # let mut screen = Headless::new(Config::new().size(64, 64))?;
/// let mut blur = Blur::new()?;
/// screen.render(|canvas| {
///     blur.draw(canvas, 6.0, |behind| behind.draw_circle(vec2(32.0, 32.0), 20.0, Color::RED))
/// })?;
/// # Ok::<(), quadrille::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Blur {
    halves: Halves,
    between: Option<RenderTarget>,
    pass: Material,
}

impl Blur {
    /// It takes no memory until it is drawn.
    pub fn new() -> Result<Self> {
        let halves = Halves { targets: Vec::new(), format: TargetFormat::Rgba8 };
        let pass = Material::effect(include_str!("../../shaders/blur.glsl"))?;
        Ok(Self { halves, between: None, pass })
    }

    /// Draws what `scene` does, blurred by the standard deviation `radius` in logical pixels, as
    /// by `blur()` in CSS. Fails if that is not from 0 to 1,000.
    #[track_caller]
    pub fn draw(
        &mut self,
        canvas: &mut Canvas,
        radius: f32,
        scene: impl FnOnce(&mut Canvas),
    ) -> Result<()> {
        if !(0.0..=1000.0).contains(&radius) {
            let cause = format!("a blur's radius must be from 0 to 1000, not {radius}");
            return Err(Error::new(ErrorKind::InvalidInput, cause));
        }
        let deviation = radius * canvas.scale();
        let level = (deviation / 4.0).log2().ceil().max(0.0) as usize;
        let (targets, zoom) = (self.halves.begin(canvas, level + 1, scene)?, (1 << level) as f32);
        for pair in targets.windows(2) {
            copy(cleared(canvas, &pair[1]), &pair[0], 0.5, 1.0);
        }
        let (last, UVec2 { x, y }) = (&targets[level], targets[level].size().as_uvec2());
        let between = match self.between.take().filter(|it| it.size() == last.size()) {
            Some(kept) => self.between.insert(kept),
            None => self.between.insert(RenderTarget::new(x, y)?),
        };
        // Shrinking and enlarging add a variance of a quarter of a small texel.
        let left = (deviation / zoom).powi(2) - if level > 0 { 0.25 } else { 0.0 };
        let pass = self.pass.uniform("deviation", left.sqrt().max(0.01));
        for (from, to, axis) in [(last, &*between, Vec2::X), (between, last, Vec2::Y)] {
            copy(cleared(canvas, to).material(&pass.uniform("axis", axis)), from, 1.0, 1.0);
        }
        copy(canvas, last, zoom, 1.0);
        Ok(())
    }
}

/// Bloom: a wide halo around all that is bright. It keeps targets of the view's size, so make it once.
///
/// The scene is drawn in floats, so what is added up to more than white glows more.
#[derive(Clone, Debug)]
pub struct Glow {
    halves: Halves,
    tent: Material,
}

impl Glow {
    /// It takes no memory until it is drawn.
    pub fn new() -> Result<Self> {
        let halves = Halves { targets: Vec::new(), format: TargetFormat::Rgba16Float };
        let tent = Material::effect(include_str!("../../shaders/glow.glsl"))?;
        Ok(Self { halves, tent })
    }

    /// Draws what `scene` does, and adds a glow of `strength`, from 0 to 1, around whatever has a
    /// channel above `threshold`.
    #[track_caller]
    pub fn draw(
        &mut self,
        canvas: &mut Canvas,
        threshold: f32,
        strength: f32,
        scene: impl FnOnce(&mut Canvas),
    ) -> Result<()> {
        let targets = self.halves.begin(canvas, 6, scene)?;
        for (level, pair) in targets.windows(2).enumerate() {
            let tent = self.tent.uniform("threshold", if level == 0 { threshold } else { 0.0 });
            copy(cleared(canvas, &pair[1]).material(&tent), &pair[0], 0.5, 1.0);
        }
        for pair in targets[1..].windows(2).rev() {
            copy(
                canvas.target(&pair[0]).blend(Blend::Add).material(&self.tent),
                &pair[1],
                2.0,
                1.0,
            );
        }
        copy(canvas, &targets[0], 1.0, 1.0);
        copy(canvas.blend(Blend::Add), &targets[1], 2.0, strength);
        Ok(())
    }
}
