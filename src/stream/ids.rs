//! The numbers by which the parts of a stream refer to each other.

use std::num::NonZeroU32;

use crate::assets::material::Code;

/// An index into a stream's states. The default is the state outside all scopes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct StateId(pub u32);

/// An index into a stream's passes. The default is the view.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct PassId(pub u32);

impl PassId {
    pub const VIEW: Self = Self(0);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// One more than an index into a stream's textures, so that `Option<TextureId>` is no larger.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct TextureId(NonZeroU32);

impl TextureId {
    #[inline]
    pub fn new(index: usize) -> Self {
        Self(NonZeroU32::MIN.saturating_add(index as u32))
    }

    #[inline]
    pub fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

/// An index into a stream's materials. Materials that differ only in their parameters share an id.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct MaterialId {
    pub index: u32,
    /// The material has a vertex function, so its draws may land anywhere in their clip.
    pub displaces: bool,
    /// Each instance carries some of the material's uniforms.
    pub has_parameters: bool,
}

impl MaterialId {
    pub(super) fn new(index: usize, code: &Code) -> Self {
        Self {
            index: index as u32,
            displaces: code.has_vertex,
            has_parameters: code.has_parameters,
        }
    }

    pub fn without_displacement(self) -> Self {
        Self { displaces: false, ..self }
    }
}

/// One more than an index into a stream's segments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct SegmentId(pub(super) u16);

impl SegmentId {
    /// The stream's own arenas.
    pub const OWN: Self = Self(0);

    #[inline]
    pub(super) fn index(self) -> usize {
        usize::from(self.0).wrapping_sub(1)
    }
}
