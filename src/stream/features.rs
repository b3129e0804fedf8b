//! What a shader must be able to do to draw some records.

use std::fmt;
use std::ops::{BitOr, BitOrAssign};

/// A set of things that a shader can do. Each has a macro in the shaders, `HAS_` and its name.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Features(u32);

macro_rules! features {
    ($($(#[$doc:meta])* $name:ident = $bit:literal,)*) => {
        impl Features {
            $($(#[$doc])* pub const $name: Self = Self(1 << $bit);)*

            pub const NAMES: &[(&str, Self)] = &[$((stringify!($name), Self::$name)),*];
        }
    };
}

features! {
    /// Reads a texel: the nearest one, unless it can `FILTER`. Alone, each texel lies on one pixel.
    TEXTURE = 0,
    FILTER = 1,
    /// Some record wants the nearest texel, though it does not lie texel on pixel.
    SNAP = 2,
    /// Some record shows no texture, and may be no narrow box.
    SOLID = 3,
    /// Narrow rectangles and lines.
    BOX = 4,
    /// A second edge inside a narrow box: a stroke or a border.
    RING = 5,
    /// Narrow ellipses.
    OVAL = 6,
    /// The segments of polylines.
    SEGMENT = 7,
    /// Records with four free corners.
    WIDE = 8,
    /// Wide boxes, with any radii and paint.
    FIGURE = 9,
    /// Wide ellipses and arcs.
    CURVE = 10,
    SHADOW = 11,
    GRADIENT = 12,
    /// Gradients of more than two stops.
    TABLE = 13,
    /// Nine-patches, and frames that the shader unpacks.
    NINE_PATCH = 14,
    /// Cells of an area whose points are in their record.
    AREA = 15,
    /// Cells of an area whose points are on a page.
    PAGED_AREA = 16,
    /// Cells of a stroke.
    STROKE = 17,
    TWO_SLOTS = 18,
    ALL_SLOTS = 19,
    /// A clip for each instance.
    CLIPS = 20,
    /// What a uniform turns on: mipmaps, rotated clips, hard edges, distance fields, LCD blending
    /// and the debugger's tint.
    OPTIONS = 21,
    /// A picture's records, which the shader places.
    REPLAY = 22,
    /// Some record shows only part of its texture, and must not sample what lies beside that.
    PART = 23,
    /// Narrow boxes with round corners, up to a circle.
    ROUND = 24,
    BULK = 25,
    MESH = 26,
    LIT = 27,
    MATERIAL = 28,
    /// With `LIT`, leaves out normal maps, and the cones, textures, stretching and shadows of lights.
    PLAIN_LIGHTS = 29,
/// An upright clip with round corners. A program with `OPTIONS` can draw that too.
    CORNERS = 30,
    /// With `BULK`, the records are particles.
    PARTICLES = 31,
}

impl Features {
    pub const NONE: Self = Self(0);
    /// How many of the low bits a record can need. The others come from its state.
    pub const BITS: u32 = Self::LIT.0.ilog2();

    /// Those of a sprite that shows all of its texture, and of any sprite.
    pub const WHOLE_SPRITE: Self = Self::TEXTURE.and(Self::FILTER);
    pub const SPRITE: Self = Self::WHOLE_SPRITE.and(Self::PART);

    #[inline]
    pub const fn bits(self) -> u32 {
        self.0
    }

    #[inline]
    pub const fn from_bits(bits: u32) -> Self {
        Self(bits & ((1 << Self::BITS) - 1))
    }

    #[inline]
    pub const fn and(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    #[inline]
    pub const fn and_if(self, other: Self, condition: bool) -> Self {
        Self(self.0 | (other.0 * condition as u32))
    }

    #[inline]
    pub const fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// Those that are in `other` too.
    #[inline]
    pub const fn among(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    /// Whether it holds all of `other`.
    #[inline]
    pub const fn has(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    #[inline]
    pub const fn has_any(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    /// Those for drawing from `count` textures.
    #[inline]
    pub const fn of_slots(count: usize) -> Self {
        Self::NONE.and_if(Self::TWO_SLOTS, count > 1).and_if(Self::ALL_SLOTS, count > 2)
    }

    /// The same for a texture with these [`Sampler::bits`](crate::assets::Sampler::bits).
    #[inline]
    pub const fn sampled(self, sampler: u8) -> Self {
        let [is_nearest, mipmaps, repeats] = [sampler & 1 != 0, sampler & 2 != 0, sampler & 4 != 0];
        if sampler & 0b10_0111 == 0 {
            self
        } else if sampler & 0b10_0000 != 0 {
            self.and(Self::PART).and(Self::OPTIONS)
        } else if mipmaps || repeats {
            self.and(Self::PART).and_if(Self::SNAP, is_nearest).and_if(Self::OPTIONS, mipmaps)
        } else {
            self.without(Self::FILTER).and(Self::SNAP)
        }
    }
}

impl BitOr for Features {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        self.and(other)
    }
}

impl BitOrAssign for Features {
    #[inline]
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl fmt::Debug for Features {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let held = Self::NAMES.iter().filter(|(_, feature)| self.has(*feature));
        f.debug_set().entries(held.map(|(name, _)| name)).finish()
    }
}
