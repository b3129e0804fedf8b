use glam::Vec4;

/// An sRGB colour with straight (not premultiplied) alpha. Each channel runs from 0 to 1.
///
/// ```
/// # use quadrille::prelude::*;
/// let amber = Color::hex(0xffbf00);
/// assert_eq!(amber.with_alpha(0.5).to_rgba8(), [255, 191, 0, 128]);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct Color {
    /// Red.
    pub r: f32,
    /// Green.
    pub g: f32,
    /// Blue.
    pub b: f32,
    /// Opacity: 0 is invisible, 1 is solid.
    pub a: f32,
}

macro_rules! named_colors {
    ($($name:ident = $hex:literal,)*) => {$(
        #[doc = concat!("`Color::hex(", stringify!($hex), ")`.")]
        pub const $name: Self = Self::hex($hex);
    )*};
}

impl Color {
    /// No colour at all.
    pub const TRANSPARENT: Self = Self::rgba(0.0, 0.0, 0.0, 0.0);

    named_colors! {
        WHITE = 0xffffff,
        LIGHT_GRAY = 0xc0c0c0,
        GRAY = 0x808080,
        DARK_GRAY = 0x404040,
        BLACK = 0x000000,
        RED = 0xff0000,
        GREEN = 0x00ff00,
        BLUE = 0x0000ff,
        YELLOW = 0xffff00,
        CYAN = 0x00ffff,
        MAGENTA = 0xff00ff,
        ORANGE = 0xffa500,
        GOLD = 0xffd700,
        PINK = 0xffc0cb,
        PURPLE = 0x800080,
        BROWN = 0x8b4513,
        SKY_BLUE = 0x87ceeb,
    }

    /// A solid colour.
    #[inline]
    pub const fn rgb(r: f32, g: f32, b: f32) -> Self {
        Self::rgba(r, g, b, 1.0)
    }

    /// A colour with an opacity.
    #[inline]
    pub const fn rgba(r: f32, g: f32, b: f32, a: f32) -> Self {
        Self { r, g, b, a }
    }

    /// A colour from channels that run from 0 to 255.
    #[inline]
    pub const fn rgba8(r: u8, g: u8, b: u8, a: u8) -> Self {
        Self::rgba(r as f32 / 255.0, g as f32 / 255.0, b as f32 / 255.0, a as f32 / 255.0)
    }

    /// A solid colour written as `0xRRGGBB`.
    #[inline]
    pub const fn hex(rgb: u32) -> Self {
        let [_, r, g, b] = rgb.to_be_bytes();
        Self::rgba8(r, g, b, 255)
    }

    /// A solid colour from a hue in degrees (0 is red, 120 green, 240 blue; it wraps round), and a
    /// saturation and a value from 0 to 1.
    pub fn hsv(hue: f32, saturation: f32, value: f32) -> Self {
        let channel = |offset: f32| {
            let sector = (offset + hue / 60.0).rem_euclid(6.0);
            value * (1.0 - saturation * sector.min(4.0 - sector).clamp(0.0, 1.0))
        };
        Self::rgb(channel(5.0), channel(3.0), channel(1.0))
    }

    /// The same colour with another opacity.
    #[inline]
    #[must_use]
    pub const fn with_alpha(self, a: f32) -> Self {
        Self { a, ..self }
    }

    /// The colour a fraction `t` of the way to `other`, channel by channel.
    #[inline]
    #[must_use]
    pub fn lerp(self, other: Self, t: f32) -> Self {
        let [r, g, b, a] = self.to_vec4().lerp(other.to_vec4(), t).to_array();
        Self { r, g, b, a }
    }

    /// One of a terminal's 256 colours: 16 named ones, a cube of 6 levels a side, and 24 greys.
    pub fn ansi(index: u8) -> Self {
        const NAMED: [u32; 16] = [
            0x1c1f26, 0xe05561, 0x8cc265, 0xd9a85b, 0x4a8fe0, 0xc162de, 0x42b3c2, 0xd0d4dc,
            0x666e7c, 0xff6e7a, 0xa5e075, 0xf5cf7a, 0x6cb2ff, 0xde85ff, 0x62d9e8, 0xffffff,
        ];
        let level = |step: u8| if step == 0 { 0 } else { 55 + 40 * step };
        let [r, g, b] = match index {
            ..16 => return Self::hex(NAMED[usize::from(index)]),
            16..232 => [36, 6, 1].map(|place| level((index - 16) / place % 6)),
            _ => [8 + 10 * (index - 232); 3],
        };
        Self::rgba8(r, g, b, 255)
    }

    /// The channels from 0 to 255, clamped and rounded.
    #[inline]
    pub fn to_rgba8(self) -> [u8; 4] {
        to_bytes(self.to_vec4().clamp(Vec4::ZERO, Vec4::ONE) * 255.0)
    }

    /// Each channel multiplied by the same channel of `tint`.
    pub(crate) fn times(self, tint: Self) -> Self {
        Self::rgba(self.r * tint.r, self.g * tint.g, self.b * tint.b, self.a * tint.a)
    }

    #[inline]
    pub(crate) fn to_vec4(self) -> Vec4 {
        Vec4::new(self.r, self.g, self.b, self.a)
    }

    #[inline]
    pub(crate) fn is_nan(self) -> bool {
        self.to_vec4().is_nan()
    }
}

/// Rounds numbers from 0 to 255 to bytes. Every draw does this, and portable code takes 16 instructions.
#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
#[allow(unsafe_code)]
#[inline(always)]
fn to_bytes(channels: Vec4) -> [u8; 4] {
    use std::arch::x86_64::{
        _mm_cvtps_epi32, _mm_cvtsi128_si32, _mm_packs_epi32, _mm_packus_epi16,
    };
    // SAFETY: these touch no memory, and need only SSE2.
    unsafe {
        let words = _mm_cvtps_epi32(bytemuck::cast(channels));
        let halves = _mm_packs_epi32(words, words);
        _mm_cvtsi128_si32(_mm_packus_epi16(halves, halves)).to_le_bytes()
    }
}

#[cfg(not(all(target_arch = "x86_64", target_feature = "sse2")))]
#[inline(always)]
fn to_bytes(channels: Vec4) -> [u8; 4] {
    // Adding 2^23 rounds, and leaves the integer in the low bits.
    (channels + 8_388_608.0).to_array().map(|channel| channel.to_bits() as u8)
}

impl From<[u8; 4]> for Color {
    #[inline]
    fn from(channels: [u8; 4]) -> Self {
        Self::from((Vec4::from(channels.map(f32::from)) / 255.0).to_array())
    }
}

impl From<[f32; 4]> for Color {
    #[inline]
    fn from([r, g, b, a]: [f32; 4]) -> Self {
        Self { r, g, b, a }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_byte_survives_the_round_trip() {
        for v in 0..=255 {
            assert_eq!(Color::rgba8(v, 255 - v, v, v).to_rgba8(), [v, 255 - v, v, v]);
        }
    }

    #[test]
    fn channels_out_of_range_are_clamped() {
        assert_eq!(Color::rgba(-1.0, 2.0, f32::INFINITY, 0.5).to_rgba8(), [0, 255, 255, 128]);
    }

    #[test]
    fn hues_go_round_the_primaries() {
        assert_eq!(Color::hsv(0.0, 1.0, 1.0), Color::RED);
        assert_eq!(Color::hsv(60.0, 1.0, 1.0), Color::YELLOW);
        assert_eq!(Color::hsv(480.0, 1.0, 1.0), Color::GREEN);
        assert_eq!(Color::hsv(-120.0, 1.0, 1.0), Color::BLUE);
    }
}
