//! A light in device pixels, and its record in the page.

use std::f32::consts::{SQRT_2, TAU};
use std::panic::Location;

use glam::{Mat2, Vec2, Vec4, Vec4Swizzles};

use super::source::{Light, LightKind};
use crate::assets::Texture;
use crate::math::{Color, PixelRect, Transform, edges};

pub(crate) struct Placed {
    /// The light's position, or the unit vector along which a directional light shines.
    pub(super) position: Vec2,
    /// The distance beyond which no pixel is lit. Infinite for a directional light.
    pub(super) reach: f32,
    /// From an offset in pixels to the light's own space, where it faces along x with radius 1.
    to_unit: Mat2,
    flags: u32,
    color: [u8; 4],
    energy: f32,
    falloff: f32,
    /// In pixels, or for a directional light per pixel of distance. `lamp_radius` has the same unit.
    height: f32,
    pub(super) lamp_radius: Option<f32>,
    /// Half of the cone, and how much of that fades, in radians.
    cone: [f32; 2],
    pub(super) mask: u32,
    /// The light affects nothing outside this rectangle.
    pub(super) viewport: PixelRect,
    pub(super) texture: Option<Texture>,
    pub(super) site: &'static Location<'static>,
}

impl Placed {
    pub(super) const DIRECTIONAL: u32 = 1;
    /// The light is turned or stretched. Otherwise the shader reads only the first entry of its matrix.
    pub(super) const ORIENTED: u32 = 1 << 1;
    pub(super) const SPOT: u32 = 1 << 2;
    pub(super) const TEXTURED: u32 = 1 << 3;
    pub(super) const SHADOWED: u32 = 1 << 4;
    /// Some lit draw extends outside the light's viewport, so the shader must clip the light.
    pub(super) const CLIPPED: u32 = 1 << 5;
    pub(super) const RECORD_WORDS: usize = 18;

    /// Sets `CLIPPED` if `area`, the bounding box of all lit draws, extends outside the viewport.
    pub(super) fn set_lit_area(&mut self, area: PixelRect) {
        self.flags |=
            Self::CLIPPED * u32::from(self.viewport.intersect(area) != area && !area.is_empty());
    }

    /// Whether the light is a round point light or a directional one, with no texture.
    pub(super) fn is_plain(&self) -> bool {
        self.flags & !Self::DIRECTIONAL == 0
    }

    /// Transforms `light` to device pixels. None if the result is not finite.
    pub fn new(
        light: &Light,
        transform: &Transform,
        viewport: PixelRect,
        site: &'static Location<'static>,
    ) -> Option<Self> {
        let to_pixels = transform.affine.matrix2 * Mat2::from_angle(light.rotation) * light.radius;
        let (scale, Color { r, g, b, a }) = (transform.largest_scale(), light.color);
        // The record holds eight bits a channel, so the brightest one moves into the energy.
        let peak = r.max(g).max(b).max(f32::MIN_POSITIVE);
        let mut placed = Self {
            position: transform.point(light.position),
            reach: light.radius * scale,
            to_unit: Mat2::from_diagonal(Vec2::splat(1.0 / (light.radius * scale))),
            flags: 0,
            color: Color::rgb(r / peak, g / peak, b / peak).to_rgba8(),
            energy: light.energy * a * peak,
            falloff: light.falloff,
            height: light.height * scale,
            lamp_radius: light.lamp_radius().map(|radius| radius * scale),
            cone: [0.0; 2],
            mask: light.mask,
            viewport,
            texture: light.texture.clone().filter(|_| light.form != LightKind::Directional),
            site,
        };
        let lengths = [placed.height, placed.lamp_radius.unwrap_or(0.0), placed.reach];
        let is_finite = lengths.iter().all(|length| length.is_finite());
        if !(is_finite && placed.position.is_finite() && placed.energy.is_finite()) {
            return None;
        }
        if to_pixels.determinant() == 0.0 {
            placed.energy = 0.0;
        } else if light.form == LightKind::Directional {
            placed.position = to_pixels.x_axis.normalize_or(Vec2::X);
            placed.height /= placed.reach;
            placed.lamp_radius = placed.lamp_radius.map(|radius| radius / placed.reach);
            (placed.flags, placed.reach) = (Self::DIRECTIONAL, f32::INFINITY);
        } else {
            placed.shape(light, to_pixels, transform.uniform_scale.is_some());
        }
        Some(placed)
    }

    fn shape(&mut self, light: &Light, to_pixels: Mat2, is_round: bool) {
        match light.form {
            LightKind::Spot(0.0) => self.energy = 0.0,
            LightKind::Spot(cone) if cone < TAU => {
                self.flags |= Self::SPOT;
                self.cone = [cone / 2.0, cone / 2.0 * light.feather.min(1.0)];
            }
            _ => {}
        }
        if !is_round {
            self.reach = to_pixels.x_axis.length().hypot(to_pixels.y_axis.length());
        }
        if self.texture.is_some() {
            self.flags |= Self::TEXTURED;
            self.reach *= SQRT_2;
        }
        if self.flags != 0 || !is_round {
            self.flags |= Self::ORIENTED;
            self.to_unit = to_pixels.inverse();
        }
    }

    pub(super) fn is_directional(&self) -> bool {
        self.flags & Self::DIRECTIONAL != 0
    }

    /// Whether the light may reach a pixel in the box `area`.
    pub fn reaches(&self, area: Vec4) -> bool {
        let nearest = self.position.max(area.xy()).min(area.zw());
        self.energy > 0.0
            && edges::meet(area, self.viewport.edges())
            && nearest.distance(self.position) < self.reach
    }

    /// The words that `light_from` in the shader reads. `stencil` is the corner and the size of
    /// its texture in the page, and `shadows` the address of its shadow table.
    pub(super) fn record(
        &self,
        stencil: [u32; 4],
        shadows: Option<u32>,
    ) -> [u32; Self::RECORD_WORDS] {
        let [top_left, bottom_right] = super::page::corners(self.viewport);
        let flags = self.flags | shadows.map_or(0, |_| Self::SHADOWED);
        let ([r, g, b, _], [x, y, width, height]) = (self.color, stencil);
        let [m0, m1, m2, m3] = self.to_unit.to_cols_array().map(f32::to_bits);
        [
            self.mask,
            u32::from_le_bytes([r, g, b, flags as u8]),
            self.position.x.to_bits(),
            self.position.y.to_bits(),
            m0,
            m1,
            m2,
            m3,
            self.energy.to_bits(),
            self.falloff.to_bits(),
            self.height.to_bits(),
            self.cone[0].to_bits(),
            self.cone[1].to_bits(),
            x | y << 16,
            width | height << 16,
            shadows.unwrap_or(0),
            top_left,
            bottom_right,
        ]
    }
}
