//! Blend modes.

/// How a draw's colour combines with what is already there.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Blend {
    /// Covers the background, as far as the draw is opaque.
    #[default]
    Normal,
    /// Adds the colour to the background: fire and glows. Leaves the background's alpha alone, and shares a
    /// batch with `Normal`.
    Add,
    /// Darkens the background, as tinted glass would: shadows. Over transparency the draw keeps its colour.
    Multiply,
    /// Brightens the background, by less where it is already bright.
    Screen,
    /// Subtracts the colour from the background. Leaves the background's alpha alone.
    Subtract,
    /// Overwrites the background, alpha included. Edges are hard.
    Replace,
}

impl Blend {
    /// The mode that the GPU is set to: adding is the normal blend with an alpha of zero.
    pub(crate) fn on_gpu(self) -> Self {
        if self == Self::Add { Self::Normal } else { self }
    }
}
