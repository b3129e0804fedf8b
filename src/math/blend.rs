//! Blend modes.

/// How a draw's colour combines with what is already there.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Blend {
    /// Covers it, as far as the draw is opaque.
    #[default]
    Normal,
    /// Brightens it by the colour: fire and glows. Leaves its alpha alone, and shares a batch
    /// with `Normal`.
    Add,
    /// Darkens it, as a tinted glass would: shadows. Where nothing is there, it shows its own colour.
    Multiply,
    /// Brightens it, the less the brighter it is already.
    Screen,
    /// Darkens it by the colour. Leaves its alpha alone.
    Subtract,
    /// Overwrites it, alpha included. Edges are hard.
    Replace,
}

impl Blend {
    /// The mode that the GPU is set to: adding is the normal blend with an alpha of zero.
    pub(crate) fn on_gpu(self) -> Self {
        if self == Self::Add { Self::Normal } else { self }
    }
}
