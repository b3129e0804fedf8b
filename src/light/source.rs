use glam::Vec2;

use crate::assets::Texture;
use crate::math::Color;

/// Whether occluders block a light, and how.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Shadows {
    /// The light passes through occluders.
    #[default]
    Off,
    /// Shadows with sharp, anti-aliased edges.
    Hard,
    /// The shadows of a lamp of this radius: sharp at the occluder, and wider with distance.
    Soft(f32),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum LightKind {
    Point,
    /// A spot light, with the full angle of its cone in radians.
    Spot(f32),
    Directional,
}

/// A light, for [`Canvas::add_light`](crate::Canvas::add_light). It starts white, with an energy
/// of 1 and no shadows.
///
/// ```
/// # use quadrille::prelude::*;
/// # fn frame(canvas: &mut Canvas) {
/// let torch = Light::point(vec2(200.0, 120.0), 300.0).color(Color::hex(0xffb060));
/// canvas.add_light(&torch.energy(1.5).shadows(Shadows::Soft(6.0)));
/// # }
/// # let mut screen = Headless::new(Config::new().size(256, 256))?;
/// # screen.render(frame)?;
/// # assert!(screen.stats().problems.is_empty());
/// # Ok::<(), quadrille::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Light {
    pub(super) form: LightKind,
    pub(super) position: Vec2,
    pub(super) radius: f32,
    pub(super) rotation: f32,
    pub(super) color: Color,
    pub(super) energy: f32,
    pub(super) falloff: f32,
    pub(super) feather: f32,
    pub(super) height: f32,
    pub(super) mask: u32,
    pub(super) shadows: Shadows,
    pub(super) texture: Option<Texture>,
}

impl Light {
    /// How far away a directional light counts as being.
    const DISTANCE: f32 = 100.0;

    /// A light that shines all around `position`, and fades to nothing at `radius`.
    pub fn point(position: Vec2, radius: f32) -> Self {
        Self {
            form: LightKind::Point,
            position,
            radius,
            rotation: 0.0,
            color: Color::WHITE,
            energy: 1.0,
            falloff: 2.0,
            feather: 0.25,
            height: radius / 4.0,
            mask: 1,
            shadows: Shadows::Off,
            texture: None,
        }
    }

    /// A point light that shines towards `direction`, in a cone `cone` wide from edge to edge.
    /// Both are radians; a direction of 0 is to the right.
    pub fn spot(position: Vec2, radius: f32, direction: f32, cone: f32) -> Self {
        Self { form: LightKind::Spot(cone), rotation: direction, ..Self::point(position, radius) }
    }

    /// A light that is equally bright everywhere, like the sun, and shines towards `direction`,
    /// in radians. For its [`height`](Self::height) and for [`Shadows::Soft`], it counts as being
    /// 100 units away.
    pub fn directional(direction: f32) -> Self {
        let (form, height) = (LightKind::Directional, Self::DISTANCE);
        Self { form, height, rotation: direction, ..Self::point(Vec2::ZERO, Self::DISTANCE) }
    }

    /// Sets the light's colour. Its alpha dims the light.
    #[must_use]
    pub fn color(self, color: Color) -> Self {
        Self { color, ..self }
    }

    /// Sets a factor on the light's brightness. At 1, white light shows a draw in its own colours.
    #[must_use]
    pub fn energy(self, energy: f32) -> Self {
        Self { energy, ..self }
    }

    /// Sets the falloff: the brightness is `(1 - distance / radius)` to this power. 0 is even, 1 is linear,
    /// and the default is 2. A directional light has no falloff.
    #[must_use]
    pub fn falloff(self, power: f32) -> Self {
        Self { falloff: power, ..self }
    }

    /// The share of a spot's cone that fades towards its edges, from 0 to 1. The default is 0.25.
    #[must_use]
    pub fn feather(self, share: f32) -> Self {
        Self { feather: share, ..self }
    }

    /// Shapes and colours a point or spot light with `texture`, in place of the falloff. It is
    /// centred on the light, and its longer side spans twice the radius.
    ///
    /// The texture is always filtered smoothly, and at no more than 512 texels a side. It cannot be the
    /// texture of a render target.
    #[must_use]
    pub fn texture(self, texture: &Texture) -> Self {
        Self { texture: Some(texture.clone()), ..self }
    }

    /// Turns the light clockwise from facing right, with its texture. It replaces the direction.
    #[must_use]
    pub fn rotation(self, radians: f32) -> Self {
        Self { rotation: radians, ..self }
    }

    /// How far above the canvas the light hangs. Only normal maps show it: the lower the light,
    /// the stronger the relief. The default is a quarter of the radius, or 100 for a directional
    /// light, which then falls at 45°.
    #[must_use]
    pub fn height(self, height: f32) -> Self {
        Self { height, ..self }
    }

    /// Limits the light to the draws and occluders whose [`light_mask`](crate::Canvas::light_mask) shares a
    /// bit with `bits`. The default is 1.
    #[must_use]
    pub fn mask(self, bits: u32) -> Self {
        Self { mask: bits, ..self }
    }

    /// Sets whether occluders block the light, and how soft its shadows are.
    #[must_use]
    pub fn shadows(self, shadows: Shadows) -> Self {
        Self { shadows, ..self }
    }

    /// The radius of the lamp, if it casts shadows.
    pub(super) fn lamp_radius(&self) -> Option<f32> {
        match self.shadows {
            Shadows::Off => None,
            Shadows::Hard => Some(0.0),
            Shadows::Soft(radius) => Some(radius),
        }
    }

    /// The values that must not be below zero.
    fn amounts(&self) -> [f32; 11] {
        let cone = if let LightKind::Spot(cone) = self.form { cone } else { 0.0 };
        let Self { radius, energy, falloff, feather, height, color, .. } = *self;
        let (lamp, Color { r, g, b, a }) = (self.lamp_radius().unwrap_or(0.0), color);
        [radius, energy, falloff, feather, height, cone, lamp, r, g, b, a]
    }

    pub(crate) fn is_finite(&self) -> bool {
        let is_placed = self.position.is_finite() && self.rotation.is_finite();
        is_placed && self.amounts().iter().all(|amount| amount.is_finite())
    }

    pub(crate) fn is_negative(&self) -> bool {
        self.amounts().iter().any(|amount| *amount < 0.0)
    }
}
