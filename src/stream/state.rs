//! What the enclosing scopes say about a draw, apart from its transform.

use glam::{Vec2, Vec4};

use super::{Ink, MaterialId, PassId, Shading, Tail};
use crate::math::PixelRect;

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
    /// Darkens it, as a tinted glass would: shadows.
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

/// The strip between two parallel lines. A rotated clip is where two of them cross.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Slab {
    /// Across the strip. Its edges fade over one unit, so a long normal makes them hard.
    pub normal: Vec2,
    /// A point is inside if its dot product with the normal lies between these.
    pub low: f32,
    pub high: f32,
}

impl Slab {
    /// How many differently turned clip edges can enclose a draw.
    pub const MAX_NESTED: usize = 32;

    pub fn hardened(self) -> Self {
        const SHARPNESS: f32 = 4096.0;
        let (low, high) = (self.low * SHARPNESS, self.high * SHARPNESS);
        Self { normal: self.normal * SHARPNESS, low, high }
    }

    pub fn to_vec4(self) -> Vec4 {
        self.normal.extend(self.low).extend(self.high)
    }
}

/// Some consecutive slabs of a stream. The default is none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Slabs {
    pub first: u32,
    pub count: u32,
}

/// The pixels that a draw may change: those in the rectangle and in every slab.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Clip {
    pub rect: PixelRect,
    pub slabs: Slabs,
}

/// A layer. The default is the one outside all scopes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Layer {
    pub is_overlay: bool,
    pub number: i32,
}

impl Layer {
    /// Greater for a layer that is drawn later. At most 33 bits.
    pub fn height(self) -> u64 {
        u64::from(self.is_overlay) << 32 | u64::from(self.number.abs_diff(i32::MIN))
    }
}

/// How a draw finds its place within its layer.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Order {
    /// After the draws made before it.
    #[default]
    Drawn,
    /// By how far down the screen it reaches.
    LowestPoint,
    /// By this y, in device pixels.
    Y(f32),
    /// By its state.
    Any,
}

/// The state of the scopes that a run was drawn in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct State {
    pub pass: PassId,
    pub clip: Clip,
    pub blend: Blend,
    pub ink: Ink,
    pub layer: Layer,
    pub order: Order,
    /// The draw is a `clear` under a clip.
    pub clears: bool,
    pub material: Option<MaterialId>,
    /// The draw's data for its material.
    pub custom: [f32; 4],
    /// A bit for each class of lights that reaches the draw.
    pub light_mask: u32,
    pub shading: Shading,
    /// In a picture being recorded, which of its scopes the draw is in; 0 for none.
    pub steps: u32,
}

impl Default for State {
    fn default() -> Self {
        Self {
            pass: PassId::VIEW,
            clip: Clip::default(),
            blend: Blend::default(),
            ink: Ink::default(),
            layer: Layer::default(),
            order: Order::default(),
            clears: false,
            material: None,
            custom: [0.0; 4],
            light_mask: 1,
            shading: Shading::default(),
            steps: 0,
        }
    }
}

impl State {
    /// Whether its records are uploaded with a [`Tail`]. What decides this must also end a batch.
    #[inline]
    pub fn has_tail(&self) -> bool {
        self.material.is_some() || self.shading.is_lit
    }

    /// Whether its shader works with coordinates in the draw's texture, which an atlas would move.
    #[inline]
    pub fn needs_own_texture(&self) -> bool {
        self.material.is_some() || self.shading.in_effect().normal_map.is_some()
    }

    #[inline]
    pub fn tail(&self) -> Tail {
        Tail { custom: self.custom, light_mask: self.light_mask }
    }

    /// Whether a vertex function moves its draws, so that their records' bounds say nothing.
    #[inline]
    pub fn is_displaced(&self) -> bool {
        self.material.is_some_and(|material| material.displaces)
    }
}

impl State {
    /// The state outside all scopes of `pass`, which holds `area`.
    pub fn root(pass: PassId, area: PixelRect) -> Self {
        Self { pass, clip: Clip { rect: area, slabs: Slabs::default() }, ..Self::default() }
    }
}

/// An index into a stream's states. The default is the state outside all scopes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct StateId(pub u32);
