//! How a run's texels become colour.

use bytemuck::cast;

/// What the texels of a run hold.
#[derive(Clone, Copy, Debug, Default, PartialEq, Hash)]
pub(crate) enum Ink {
    /// Coverage or colour, like any other texture.
    #[default]
    Plain,
    /// Subpixel coverage for each of red, green and blue. A per-channel blend mode needs nothing more.
    /// Normal blending has a single alpha, so LCD blending replaces it, and `blended` is then the
    /// colour of the text.
    Lcd { blended: Option<[u8; 4]> },
    /// The texels' alpha is how much of the destination to keep.
    Mask,
    /// The texels remove from the destination what their blend mode would, and add no colour.
    Erases,
}

/// The parameters for sampling a multi-channel signed distance field. A glyph's record packs them into
/// the top four bits of each source edge, which no glyph page is large enough to need.
/// `shaders/place_record.glsl` reads them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Field(u64);

impl Field {
    pub const NONE: Self = Self(0);
    pub const LEAST_BIT: u16 = 1 << 12;
    const BITS: u64 = 0xf000_f000_f000_f000;

    /// Lengths are texels. The `range`, from a texel value of 0 to one of 1, is 6 times a power of two.
    /// The edge is moved outwards by `outline`, and fades over `blur`.
    pub fn new(range: f32, outline: f32, blur: f32) -> Self {
        let outline = (outline / range * 510.0 + 0.5) as u8;
        let blur = ((blur / range).sqrt() * 31.0 + 0.5).min(31.0) as u8;
        let rest = blur << 3 | (range as u32 / 6).ilog2() as u8;
        let nibbles = [outline & 15, outline >> 4, rest & 15, rest >> 4];
        Self(cast(nibbles.map(|nibble| u16::from(nibble) * Self::LEAST_BIT)))
    }

    pub fn of(source: [u16; 4]) -> Self {
        Self(cast::<_, u64>(source) & Self::BITS)
    }

    #[inline(always)]
    pub fn beside(self, source: [u16; 4]) -> [u16; 4] {
        cast(cast::<_, u64>(source) | self.0)
    }
}

impl Ink {
    #[inline]
    pub fn lcd_color(self) -> Option<[u8; 4]> {
        if let Self::Lcd { blended } = self { blended } else { None }
    }

    /// This ink, with `Lcd` replaced by `Plain`.
    #[inline]
    pub fn without_lcd(self) -> Self {
        if let Self::Lcd { .. } = self { Self::Plain } else { self }
    }

    #[inline]
    pub fn is_lcd_blended(self) -> bool {
        self.lcd_color().is_some()
    }

    #[inline]
    pub fn is_lcd_sampled(self) -> bool {
        matches!(self, Self::Lcd { .. })
    }
}
