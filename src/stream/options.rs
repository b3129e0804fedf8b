//! Switches in the shader that hold for a whole batch.

use std::ops::BitOr;

/// A set of shader options. A shader asks for one with `USES(OPTION_` and its name. Unlike
/// [`Features`](super::Features) they are a uniform, and need no separate program.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Options(u8);

macro_rules! options {
    ($($(#[$doc:meta])* $name:ident = $bit:literal,)*) => {
        impl Options {
            $($(#[$doc])* pub const $name: Self = Self(1 << $bit);)*

            pub const DEFINITIONS: &[(&str, u32)] =
                &[$((concat!("OPTION_", stringify!($name)), 1 << $bit)),*];
        }
    };
}

options! {
    /// A pixel is covered wholly or not at all.
    HARD = 0,
    /// A texel stands for an opacity: its red over its alpha.
    RED_IS_OPACITY = 1,
    /// The frame debugger colours the batch.
    TINTED = 2,
    /// The first of the two draws of LCD text.
    DARKENS = 3,
    /// The records hold clips.
    CLIPS = 4,
    /// Wholly transparent texels cover nothing.
    SPARSE = 5,
    /// The round corners of the clip are those of each record's own rectangle.
    ROUND_CLIPS = 6,
    /// Sprites take the nearest texel, and shapes have hard edges.
    PIXEL_ART = 7,
}

impl Options {
    pub const NONE: Self = Self(0);
    /// The options that do not need a program with [`Features::OPTIONS`](super::Features::OPTIONS).
    pub const LEAN: Self = Self(Self::ROUND_CLIPS.0 | Self::PIXEL_ART.0);

    /// This set with `options` turned on or off.
    pub fn set(self, options: Self, is_on: bool) -> Self {
        Self(self.0 & !options.0).union_if(options, is_on)
    }

    /// The options that carry over into a group, a target or the overlay.
    pub fn inherited(self) -> Self {
        Self(self.0 & Self::PIXEL_ART.0)
    }

    #[inline]
    pub fn union_if(self, more: Self, condition: bool) -> Self {
        Self(self.0 | (more.0 * u8::from(condition)))
    }

    pub fn has(self, options: Self) -> bool {
        self.0 & options.0 == options.0
    }

    pub fn bits(self) -> u32 {
        self.0.into()
    }
}

impl BitOr for Options {
    type Output = Self;

    fn bitor(self, more: Self) -> Self {
        self.union_if(more, true)
    }
}
