use crate::math::Color;

/// How the frame debugger wants a plan drawn. The default draws it normally.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Inspection {
    /// Tints each batch with its [`Inspection::color_of`].
    pub tinted: bool,
    /// Leaves out the batches after this one.
    pub last_batch: Option<usize>,
}

impl Inspection {
    /// A colour for the batch with this index, far from those of its neighbours.
    pub fn color_of(batch: usize) -> Color {
        const GOLDEN_ANGLE: f64 = 137.507_764;
        Color::hsv((200.0 + batch as f64 * GOLDEN_ANGLE % 360.0) as f32, 0.7, 1.0)
    }

    pub fn shows(self, batch: usize) -> bool {
        self.last_batch.is_none_or(|last| batch <= last)
    }

    pub fn tint(self, batch: usize) -> Option<Color> {
        self.tinted.then(|| Self::color_of(batch))
    }
}
