//! How a run's texels become colour.

/// What the texels of a run hold.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Ink {
    /// Coverage or colour, like any other texture.
    #[default]
    Plain,
    /// A coverage for each of red, green and blue. Under a blend mode that treats the channels
    /// apart, that is all. The normal one has a single alpha, so it gives way to LCD blending, and
    /// `blended` is the colour of the text.
    Lcd { blended: Option<[u8; 4]> },
    /// Distances to the outline.
    Field(Field),
    /// How much of the destination to keep, in their alpha.
    Mask,
}

/// How a multi-channel signed distance field is read. Lengths are texels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Field {
    /// The distance from a texel value of 0 to one of 1.
    pub range: f32,
    /// How far the edge is moved outwards.
    pub outline: f32,
    /// The width over which the edge fades.
    pub blur: f32,
}

impl Ink {
    #[inline]
    pub fn lcd_color(self) -> Option<[u8; 4]> {
        if let Self::Lcd { blended } = self { blended } else { None }
    }

    #[inline]
    pub fn is_lcd_blended(self) -> bool {
        self.lcd_color().is_some()
    }

    #[inline]
    pub fn is_lcd_sampled(self) -> bool {
        matches!(self, Self::Lcd { .. })
    }

    #[inline]
    pub fn field(self) -> Option<Field> {
        if let Self::Field(field) = self { Some(field) } else { None }
    }
}
