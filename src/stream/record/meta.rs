//! The 32-bit word of kind, texture slot and flags that every record has.

use std::f64::consts::TAU;

use bytemuck::{Pod, Zeroable};
use glam::Vec4;

use crate::assets::Texture;
use crate::math::{nearest, rotated};

macro_rules! kinds {
    ($($(#[$doc:meta])* $name:ident = $in_shaders:literal,)*) => {
        /// What a record draws. The shaders rely on the order: textured kinds come first and shapes
        /// last, where each oval follows its box.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub(crate) enum Kind {
            $($(#[$doc])* $name,)*
        }

        impl Kind {
            /// Each kind, with its name in the shaders.
            pub const ALL: [(&str, Self); 16] = [$(($in_shaders, Self::$name)),*];
        }
    };
}

kinds! {
    /// Part of a texture, with hard edges.
    Sprite = "KIND_SPRITE",
    /// A sprite whose alpha is coverage.
    Glyph = "KIND_GLYPH",
    /// A sprite of which only the alpha counts. Its shader needs the feature `SOLID`.
    Silhouette = "KIND_SILHOUETTE",
    /// Plain colour with hard edges.
    Solid = "KIND_SOLID",
    /// Part of a path: an upright box of whole pixels whose coverage is on the coverage pages, or a sector.
    Cover = "KIND_COVER",
    /// One straight piece of a polyline, cut to meet its neighbours.
    Segment = "KIND_SEGMENT",
    /// An anti-aliased rectangle given by the ends of its middle line.
    Line = "KIND_LINE",
    /// A blurred box. It is always wide.
    Shadow = "KIND_SHADOW",
    /// An anti-aliased rectangle, perhaps rounded (up to a circle) or hollow.
    Box = "KIND_BOX",
    /// The ellipse that fills a box.
    Oval = "KIND_OVAL",
    BorderedBox = "KIND_BORDERED_BOX",
    BorderedOval = "KIND_BORDERED_OVAL",
    /// One piece of a hollow box.
    BoxRim = "KIND_BOX_RIM",
    OvalRim = "KIND_OVAL_RIM",
    /// Part of a circle or a ring.
    Arc = "KIND_ARC",
    /// Part of a ring, with round ends.
    RoundArc = "KIND_ROUND_ARC",
}

/// A record's [`Kind`], texture slot and flags. In a narrow record the high bits hold a number, which
/// its struct names: most often an [`Angle`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Meta(u32);

macro_rules! flags {
    ($($(#[$doc:meta])* $name:ident = $value:expr,)*) => {
        impl Meta {
            $($(#[$doc])* pub const $name: u32 = $value;)*

            /// Each constant, with its name in the shaders.
            pub const DEFINITIONS: &[(&str, u32)] =
                &[$((concat!("META_", stringify!($name)), Self::$name)),*];
        }
    };
}

flags! {
    KIND_MASK = 0b1111,
    SLOT_SHIFT = 4,
    /// The record is [`Wide`](super::Wide).
    WIDE = 1 << 7,
    NEAREST = 1 << 8,
    MIPMAPS = 1 << 9,
    REPEATS = 1 << 10,
    /// The texture's x runs down the screen and its y across.
    SIDEWAYS = 1 << 11,
    /// The output's alpha is zero, which turns the normal blend into an additive one.
    NO_ALPHA = 1 << 12,
    /// Where the number of a narrow record begins. The flags above are for any record.
    NUMBER_SHIFT = 13,

    /// The vertex stage sets these three for a glyph from a distance field.
    FIELD = 1 << 13,
    /// The field is sampled by its true distance, which rounds corners.
    ROUND_FIELD = 1 << 14,
    BLURRED = 1 << 15,

    /// A cover is of a filled area, and not of a stroke.
    AREA = 1 << 13,
    EVEN_ODD = 1 << 14,
    /// A cover paints only a band: a stroke, or the rim of an area.
    HOLLOW = 1 << 15,
    BORDERED = 1 << 16,
    /// Where the number of a narrow cover begins. The flags below are for wide records.
    WINDING_SHIFT = 17,

    /// A trimmed or rotated sheet frame. Its source replaces the texture's bounds, and its texel
    /// coordinates are unrotated and relative to the source's corner.
    FRAME = 1 << 17,
    TURNED_RIGHT = 1 << 18,
    TURNED_LEFT = 1 << 19,
    /// The texture repeats along x alone.
    STRIP = 1 << 20,
    /// The record shares its corners with other records, and must treat them as those do.
    MESH = 1 << 21,
    /// The record is a primitive, which like a mesh may sample anywhere in its texture.
    SURFACE = 1 << 22,
    NINE_PATCH = 1 << 23,
    TILES_X = 1 << 24,
    TILES_Y = 1 << 25,
    /// The colour comes from a gradient of two stops.
    GRADIENT = 1 << 26,
    /// The gradient's stops are in the texture instead.
    TABLE = 1 << 27,
    RADIAL = 1 << 28,
    /// A cover is a [`Sector`](super::Sector), and needs no page.
    SECTOR = 1 << 29,
    /// The record is dithered. The shaders set this for shadows, corners that differ in colour, and lights.
    RAMP = 1 << 30,
}

impl Meta {
    #[inline]
    pub const fn new(kind: Kind) -> Self {
        Self(kind as u32)
    }

    #[inline]
    pub const fn kind(self) -> Kind {
        Kind::ALL[(self.0 & Self::KIND_MASK) as usize].1
    }

    #[inline]
    pub const fn is(self, kind: Kind) -> bool {
        self.0 & Self::KIND_MASK == kind as u32
    }

    #[inline]
    pub const fn with_kind(self, kind: Kind) -> Self {
        Self(self.0 & !Self::KIND_MASK | kind as u32)
    }

    #[inline]
    pub const fn has(self, flag: u32) -> bool {
        self.0 & flag != 0
    }

    #[inline]
    pub const fn with(self, flags: u32) -> Self {
        Self(self.0 | flags)
    }

    #[inline]
    pub const fn with_if(self, flag: u32, condition: bool) -> Self {
        self.with(flag * condition as u32)
    }

    #[inline]
    pub const fn toggled_if(self, flag: u32, condition: bool) -> Self {
        Self(self.0 ^ (flag * condition as u32))
    }

    /// Without the angle of a narrow record, and without [`Self::SIDEWAYS`].
    #[inline]
    pub const fn upright(self) -> Self {
        Self(self.0 & ((1 << Self::NUMBER_SHIFT) - 1) & !Self::SIDEWAYS)
    }

    #[inline]
    pub fn with_sampler(self, texture: &Texture) -> Self {
        const _: () =
            assert!(Meta::MIPMAPS == Meta::NEAREST << 1 && Meta::REPEATS == Meta::NEAREST << 2);
        self.with(u32::from(texture.sampler_bits() & 0b111) * Self::NEAREST)
    }

    #[inline]
    pub const fn with_angle(self, angle: Angle) -> Self {
        self.with(angle.0)
    }

    /// The rotation of a narrow record that has one.
    #[inline]
    pub fn radians(self) -> f32 {
        (self.0 as i32 >> Self::NUMBER_SHIFT) as f32 * (TAU / Angle::STEPS) as f32
    }

    /// The number in the high bits of a narrow record. Its meaning depends on the kind.
    #[inline]
    pub const fn number(self) -> u32 {
        self.0 >> Self::NUMBER_SHIFT
    }

    /// The number in the high bits, read as an angle.
    #[inline]
    pub const fn angle(self) -> Angle {
        Angle(self.number() << Self::NUMBER_SHIFT)
    }

    #[inline]
    pub const fn slot(self) -> usize {
        (self.0 >> Self::SLOT_SHIFT) as usize % super::SLOTS
    }
}

/// A rotation, in the bits that [`Meta`] keeps it in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Angle(u32);

impl Angle {
    pub const ZERO: Self = Self(0);
    /// The steps in a full turn.
    const STEPS: f64 = (1 << (u32::BITS - Meta::NUMBER_SHIFT)) as f64;
    /// The largest record, in pixels, in which rounding the angle moves no point by over 1/50 of a pixel.
    pub const MAX_EXTENT: f32 = 4096.0;

    #[inline]
    pub fn new(radians: f32) -> Self {
        // Whole turns shift out.
        Self((nearest(f64::from(radians) * (Self::STEPS / TAU)) as u32) << Meta::NUMBER_SHIFT)
    }

    /// Rotates the two vectors in `ways` by this angle.
    #[inline(always)]
    pub fn turn(self, ways: Vec4) -> Vec4 {
        rotated(ways, self.0)
    }

    /// The opposite rotation.
    #[inline]
    pub fn inverse(self) -> Self {
        Self(self.0.wrapping_neg())
    }

    /// The angle as 0 to 3 right angles, if it is an exact multiple.
    #[inline]
    pub fn right_angles(self) -> Option<usize> {
        (self.0 << 2 == 0).then_some((self.0 >> 30) as usize)
    }
}
