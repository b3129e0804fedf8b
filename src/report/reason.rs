use std::fmt;

/// Why a batch could not go on, so that a new one began.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Reason {
    /// The clip differs.
    Clip,
    /// The material, the value of one of its uniforms, the blend mode or `pixel_art` differs.
    Material,
    /// One draw is lit and the other is not.
    Lighting,
    /// The type of command differs: a rectangle, a nine-patch, or a primitive with a certain
    /// number of points.
    CommandType,
    /// LCD blending began or ended, or the colour of LCD text changed.
    LcdBlend,
    /// MSDF text began or ended, or its pixel range or outline changed. This ends no batch in `Merged` mode.
    Msdf,
    /// Glyphs with a coverage for each colour channel began or ended.
    LcdSampling,
    /// The texture, its filter, its wrap or the normal map differs.
    Texture,
    /// The draw needs another texture, and the batch's slots are taken: eight, or four under a
    /// material.
    SlotsFull,
    /// Sharing the batch would cost more than a draw call: it would put a large area under a more expensive
    /// shader, or many instances in wider records.
    Cost,
    /// An earlier batch would have taken the draw, but something drawn since may overlap it. This comes with
    /// the reasons why the last batch would not take it. Alone, it means that LCD text overlaps other LCD
    /// text in the batch, or that `Multiply` draws overlap on a transparent surface.
    Overlap,
    /// The batch is the first on another surface: a target, a group or the view.
    Surface,
    /// The chunk of instances is full.
    ChunkFull,
    /// Batching is off, and this is the next call.
    BatchingOff,
}

impl Reason {
    const ALL: [Self; 14] = [
        Self::Clip,
        Self::Material,
        Self::Lighting,
        Self::CommandType,
        Self::LcdBlend,
        Self::Msdf,
        Self::LcdSampling,
        Self::Texture,
        Self::SlotsFull,
        Self::Cost,
        Self::Overlap,
        Self::Surface,
        Self::ChunkFull,
        Self::BatchingOff,
    ];
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Clip => "clip",
            Self::Material => "material or blend",
            Self::Lighting => "lighting",
            Self::CommandType => "command type",
            Self::LcdBlend => "LCD blending",
            Self::Msdf => "MSDF",
            Self::LcdSampling => "LCD sampling",
            Self::Texture => "texture",
            Self::SlotsFull => "texture slots full",
            Self::Cost => "cheaper apart",
            Self::Overlap => "overlap",
            Self::Surface => "surface",
            Self::ChunkFull => "chunk full",
            Self::BatchingOff => "batching off",
        })
    }
}

/// The reasons for one break. Several checks can fail at once.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Reasons(u16);

impl Reasons {
    /// Whether `reason` is among the reasons.
    pub fn contains(self, reason: Reason) -> bool {
        self.0 & Self::from(reason).0 != 0
    }

    /// Whether there are no reasons, as for the first batch of a frame.
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Iterates over the reasons.
    pub fn iter(self) -> impl Iterator<Item = Reason> {
        Reason::ALL.into_iter().filter(move |reason| self.contains(*reason))
    }

    #[inline]
    pub(crate) fn union_if(self, reason: Reason, holds: bool) -> Self {
        Self(self.0 | u16::from(holds) << reason as u16)
    }
}

impl From<Reason> for Reasons {
    fn from(reason: Reason) -> Self {
        Self::default().union_if(reason, true)
    }
}

impl fmt::Debug for Reasons {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}

impl fmt::Display for Reasons {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, reason) in self.iter().enumerate() {
            write!(f, "{}{reason}", if index == 0 { "" } else { ", " })?;
        }
        Ok(())
    }
}

/// How many of a frame's breaks each [`Reason`] had a part in.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Breaks([usize; Reason::ALL.len()]);

impl Breaks {
    /// How many batch breaks had `reason` among their reasons.
    pub fn count(&self, reason: Reason) -> usize {
        self.0[reason as usize]
    }

    /// Each reason that occurred, with its count.
    pub fn iter(&self) -> impl Iterator<Item = (Reason, usize)> {
        Reason::ALL.into_iter().zip(self.0).filter(|(_, count)| *count > 0)
    }

    pub(crate) fn add(&mut self, reasons: Reasons) {
        for reason in reasons.iter() {
            self.0[reason as usize] += 1;
        }
    }
}

impl fmt::Debug for Breaks {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.iter()).finish()
    }
}
