//! What a shader must be able to do to draw some records.

use std::fmt;
use std::ops::{BitOr, BitOrAssign};

use super::Meta;

/// The shader features that some records and their texture need, whatever state they are drawn in.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct RecordFeatures(u32);

/// All the shader features that a batch needs or a program has: the [`RecordFeatures`], and those that
/// follow from the state. Each has a macro in the shaders, `HAS_` and its name.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Features(u64);

/// Gives each of `$name` the next bit from `$first` on.
macro_rules! bits {
    ($type:ident, $first:expr;) => {};
    ($type:ident, $first:expr; $(#[$doc:meta])* $name:ident, $($rest:tt)*) => {
        #[allow(dead_code, reason = "both types have every feature of a record")]
        impl $type {
            $(#[$doc])* pub const $name: Self = Self(1 << $first);
        }
        bits!($type, $first + 1; $($rest)*);
    };
}

macro_rules! features {
    (
        records: $($(#[$record_doc:meta])* $record:ident,)*;
        states: $($(#[$state_doc:meta])* $state:ident,)*
    ) => {
        bits!(RecordFeatures, 0; $($(#[$record_doc])* $record,)*);
        bits!(Features, 0; $($record,)*);
        bits!(Features, u32::BITS; $($(#[$state_doc])* $state,)*);

        impl Features {
            pub const NAMES: &[(&str, Self)] =
                &[$((stringify!($record), Self::$record),)* $((stringify!($state), Self::$state),)*];
        }
    };
}

features! {
    records:
    /// Samples a texture: the nearest texel, unless with `FILTER`. Alone, it maps texels 1:1 to pixels.
    TEXTURE,
    FILTER,
    /// Some record needs nearest filtering, though its texels do not map 1:1 to pixels.
    SNAP,
    /// Some record shows only part of its texture, and must not sample what lies beside that.
    PART,
    /// Some record is untextured, and is not necessarily a narrow box.
    SOLID,
    /// Narrow rectangles and lines.
    BOX,
    /// Narrow boxes with round corners, up to a circle.
    ROUND,
    /// A second edge inside a narrow box: a stroke or a border. In a cover, a stroke with a border.
    RING,
    /// Narrow ellipses.
    OVAL,
    /// Narrow arcs.
    ARC,
    /// The segments of polylines.
    SEGMENT,
    /// Records with four free corners.
    WIDE,
    /// Wide boxes, with any radii and paint.
    FIGURE,
    /// Wide ellipses and arcs.
    CURVE,
    SHADOW,
    GRADIENT,
    /// Gradients of more than two stops.
    TABLE,
    /// Nine-patches, and frames that the shader unpacks.
    NINE_PATCH,
    /// Covers that read the page of areas, and those that read the page of strokes.
    AREA,
    STROKE,
    /// The sectors of convex polygons.
    SECTOR,
    /// Glyphs from distance fields.
    FIELD,
    /// Options set by a uniform: mipmaps, rotated clips, hard edges, LCD blending and the debugger's tint.
    OPTIONS,
    /// A picture's records, which the shader places.
    REPLAY,
    BULK,
    /// With `BULK`, the records are particles.
    PARTICLES,
    MESH,;

    states:
    TWO_SLOTS,
    ALL_SLOTS,
    /// A clip for each instance.
    CLIPS,
    /// An upright clip with round corners. A program with `OPTIONS` can draw that too.
    CORNERS,
    LIT,
    /// With `LIT`, normal maps, and the cones, textures, stretching and shadows of lights.
    FANCY_LIGHTS,
    MATERIAL,
    /// The program draws areas, strokes or borders to a coverage page, and has no other feature.
    AREA_PAGE,
    STROKE_PAGE,
    BORDER_PAGE,
}

macro_rules! set_operations {
    ($($type:ident: $bits:ty),*) => {$(
        impl $type {
            pub const NONE: Self = Self(0);
            /// The features of a sprite that shows its whole texture. `SPRITE` covers any sprite.
            pub const WHOLE_SPRITE: Self = Self::TEXTURE.union(Self::FILTER);
            pub const SPRITE: Self = Self::WHOLE_SPRITE.union(Self::PART);

            #[inline]
            pub const fn union(self, other: Self) -> Self {
                Self(self.0 | other.0)
            }

            #[inline]
            pub const fn union_if(self, other: Self, condition: bool) -> Self {
                Self(self.0 | (other.0 * condition as $bits))
            }

            #[inline]
            pub const fn without(self, other: Self) -> Self {
                Self(self.0 & !other.0)
            }

            /// Whether the set contains all of `other`.
            #[inline]
            pub const fn has(self, other: Self) -> bool {
                self.0 & other.0 == other.0
            }

            /// Whether the set has a feature that reads the coverage pages.
            #[inline]
            pub const fn reads_coverage(self) -> bool {
                cfg!(feature = "paths") && (self.has(Self::AREA) || self.has(Self::STROKE))
            }
        }

        impl<T: Into<Self>> BitOr<T> for $type {
            type Output = Self;

            #[inline]
            fn bitor(self, other: T) -> Self {
                self.union(other.into())
            }
        }

        impl<T: Into<Self>> BitOrAssign<T> for $type {
            #[inline]
            fn bitor_assign(&mut self, other: T) {
                *self = *self | other;
            }
        }

        impl fmt::Debug for $type {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                let held = Features::NAMES.iter().filter(|(_, it)| Features::from(*self).has(*it));
                f.debug_set().entries(held.map(|(name, _)| name)).finish()
            }
        }
    )*};
}

set_operations!(RecordFeatures: u32, Features: u64);

impl RecordFeatures {
    /// How many of the low bits are in use.
    pub const BITS: u32 = Self::MESH.0.ilog2() + 1;

    #[inline]
    pub const fn bits(self) -> u32 {
        self.0
    }

    #[inline]
    pub const fn from_bits(bits: u32) -> Self {
        Self(bits & ((1 << Self::BITS) - 1))
    }

    /// The features of a cover with the flags of `meta`.
    #[inline]
    pub const fn of_cover(meta: Meta) -> Self {
        (Self::SOLID.union_if(Self::AREA, meta.has(Meta::AREA)))
            .union_if(Self::STROKE, meta.has(Meta::HOLLOW | Meta::BORDERED))
            .union_if(Self::RING, meta.has(Meta::HOLLOW) && meta.has(Meta::BORDERED))
    }

    /// These features, adjusted for a texture with these [`Sampler::bits`](crate::assets::Sampler::bits).
    #[inline]
    pub const fn sampled(self, sampler: u8) -> Self {
        let [is_nearest, mipmaps, repeats] = [sampler & 1 != 0, sampler & 2 != 0, sampler & 4 != 0];
        if sampler & 0b10_0111 == 0 {
            self
        } else if sampler & 0b10_0000 != 0 {
            self.union(Self::PART).union(Self::OPTIONS)
        } else if mipmaps || repeats {
            self.union(Self::PART).union_if(Self::SNAP, is_nearest).union_if(Self::OPTIONS, mipmaps)
        } else {
            self.without(Self::FILTER).union(Self::SNAP)
        }
    }
}

impl Features {
    #[inline]
    pub const fn has_any(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    /// The intersection with `other`.
    #[inline]
    pub const fn among(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    /// The features needed to draw from `count` textures.
    #[inline]
    pub const fn of_slots(count: usize) -> Self {
        Self::NONE.union_if(Self::TWO_SLOTS, count > 1).union_if(Self::ALL_SLOTS, count > 2)
    }
}

impl From<RecordFeatures> for Features {
    #[inline]
    fn from(features: RecordFeatures) -> Self {
        Self(features.0.into())
    }
}
