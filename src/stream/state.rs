//! What the enclosing scopes say about a draw, apart from its transform.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec4};

use super::{Features, Ink, MaterialId, Options, PassId, TextureId};
use crate::math::{Blend, PixelRect, Transform, edges};

/// The strip between two parallel lines. A rotated clip is the intersection of two slabs. A slab with a
/// zero normal rounds the corners of the two before it, and holds the radius across each.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Slab {
    /// The strip's normal. The edges fade over one unit, so a long normal makes them hard.
    pub normal: Vec2,
    /// A point is inside if its dot product with the normal lies between these.
    pub low: f32,
    pub high: f32,
}

impl Slab {
    /// How many differently turned clip edges can enclose a draw.
    pub const MAX_NESTED: usize = 2 * crate::report::limits::MAX_CLIP_ANGLES;

    pub fn corners(radii: Vec2) -> Self {
        Self { normal: Vec2::ZERO, low: radii.x, high: radii.y }
    }

    pub fn is_corners(&self) -> bool {
        self.normal == Vec2::ZERO
    }

    /// The box and the radii of an upright clip with round corners, if `slabs` are that.
    #[inline]
    pub fn upright_round(slabs: &[Self]) -> Option<(Vec4, Vec2)> {
        let [x, y, corners] = slabs else { return None };
        ([x.normal, y.normal] == Vec2::AXES && corners.is_corners()).then(|| {
            (Vec4::new(x.low, y.low, x.high, y.high), Vec2::new(corners.low, corners.high))
        })
    }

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
    /// The slabs form just an [upright box with round corners](Slab::upright_round).
    pub is_round: bool,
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
    /// The sort key, which is greater for a layer that is drawn later. At most 33 bits.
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

/// What the enclosing cameras look through, in device pixels. No clip changes it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Viewport {
    /// The lights and occluders that are added here keep to this box, if there is one.
    pub area: Option<[f32; 4]>,
    /// The middle of the innermost camera's view, or else of the surface. Parallax counts from it.
    pub center: [f32; 2],
}

impl Viewport {
    /// This viewport intersected with `area`, which `transform` maps to device pixels.
    pub fn narrowed(self, area: Option<[f32; 4]>, transform: &Transform) -> Self {
        let Some(area) = area else { return self };
        let own = edges::around(transform.corners(area.into()));
        let both = self.area.map_or(own, |outer| edges::intersection(own, outer.into()));
        Self { area: Some(both.into()), ..self }
    }

    pub fn pixels(self) -> PixelRect {
        let own = self.area.map_or(PixelRect::UNBOUNDED, |area| PixelRect::snap(area.into()));
        own.intersect(PixelRect::UNBOUNDED)
    }
}

/// The state of the scopes that a run was drawn in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct State {
    pub pass: PassId,
    pub clip: Clip,
    pub blend: Blend,
    pub ink: Ink,
    /// The options that a scope or a draw has asked for. [`Self::all_options`] adds what the rest implies.
    pub options: Options,
    pub layer: Layer,
    pub order: Order,
    /// The draw is a `clear` under a clip.
    pub clears: bool,
    /// The clip rectangle was shrunk to leave out occluded pixels, so the draw needs its own scissor.
    pub needs_own_scissor: bool,
    pub material: Option<MaterialId>,
    /// The draw's data for its material.
    pub custom: [f32; 4],
    /// The material's data that replaces `custom`, if it [has parameters](MaterialId::has_parameters).
    pub parameters: [f32; 4],
    /// A bit for each class of lights that reaches the draw.
    pub light_mask: u32,
    pub shading: Shading,
    pub viewport: Viewport,
    /// In a picture being recorded, which of its scopes the draw is in; 0 for none.
    pub recorded_scope: u32,
}

impl Default for State {
    fn default() -> Self {
        Self {
            pass: PassId::VIEW,
            clip: Clip::default(),
            blend: Blend::default(),
            ink: Ink::default(),
            options: Options::NONE,
            layer: Layer::default(),
            order: Order::default(),
            clears: false,
            needs_own_scissor: false,
            material: None,
            custom: [0.0; 4],
            parameters: [0.0; 4],
            light_mask: 1,
            shading: Shading::default(),
            viewport: Viewport::default(),
            recorded_scope: 0,
        }
    }
}

impl State {
    /// Whether a material or lights change the colours of the state's draws.
    #[inline]
    pub fn is_shaded(&self) -> bool {
        self.material.is_some() || self.shading.is_lit
    }

    #[inline]
    pub fn all_options(&self) -> Options {
        self.options.union_if(Options::HARD, self.blend == Blend::Replace)
    }

    /// The shader features that the state needs. Anything that affects them must also end a batch.
    #[inline]
    pub fn features(&self) -> Features {
        let Slabs { count, is_round, .. } = self.clip.slabs;
        let has_options = count > 0 && !is_round || !Options::LEAN.has(self.all_options());
        (Features::NONE.union_if(Features::OPTIONS, has_options))
            .union_if(Features::CORNERS, is_round)
            .union_if(Features::SNAP | Features::PART, self.options.has(Options::PIXEL_ART))
            .union_if(Features::MATERIAL, self.material.is_some())
            .union_if(Features::LIT, self.shading.is_lit)
    }

    /// Whether the state's shader works with coordinates in the draw's texture, which an atlas would move.
    #[inline]
    pub fn needs_own_texture(&self) -> bool {
        self.material.is_some() || self.shading.in_effect().normal_map.is_some()
    }

    #[inline]
    pub fn tail(&self) -> Tail {
        let has_parameters = self.material.is_some_and(|material| material.has_parameters);
        let custom = if has_parameters { self.parameters } else { self.custom };
        Tail { light_mask: self.light_mask, custom, branch: self.material.is_some().into() }
    }

    /// Whether a fully transparent texel leaves its pixel unchanged.
    #[inline]
    pub fn ignores_clear_texels(&self) -> bool {
        self.material.is_none() && self.blend != Blend::Replace && self.ink == Ink::Plain
    }

    /// Whether a vertex function moves the state's draws, so that their records' bounds are meaningless.
    #[inline]
    pub fn is_displaced(&self) -> bool {
        self.material.is_some_and(|material| material.displaces)
    }
}

impl State {
    /// The state outside all scopes of `pass`, which holds `area`.
    pub fn root(pass: PassId, area: PixelRect) -> Self {
        let viewport = Viewport { area: None, center: area.to_rect().center().into() };
        Self {
            pass,
            clip: Clip { rect: area, slabs: Slabs::default() },
            viewport,
            ..Self::default()
        }
    }

    /// The state that a `group` begins with. A rotated clip's soft edge is applied once, to the group as
    /// a whole.
    #[inline]
    pub fn within(&self, group: PassId, area: PixelRect) -> Self {
        Self {
            viewport: self.viewport,
            options: self.options.inherited(),
            ..Self::root(group, area)
        }
    }

    /// This state, adapted to composite a group. The group's empty pixels must not replace anything.
    #[inline]
    pub fn showing_group(self) -> Self {
        let options = self.options.union_if(Options::SPARSE, self.blend == Blend::Replace);
        Self { options, shading: Shading { normal_map: None, ..self.shading }, ..self }
    }
}

/// What the scopes say about the light on a draw.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Shading {
    pub is_lit: bool,
    pub normal_map: Option<TextureId>,
}

impl Shading {
    /// This shading without settings that have no effect: an unlit draw ignores its normal map.
    #[inline]
    pub fn in_effect(self) -> Self {
        if self.is_lit { self } else { Self::default() }
    }
}

/// Data after each record of a batch with a material. A batch that is only lit has just `light_mask`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Tail {
    pub light_mask: u32,
    pub custom: [f32; 4],
    /// Which of the program's materials draws the record, counting from 1; 0 for none.
    pub branch: u32,
}

impl Tail {
    /// How many bytes of the tail each record has in a batch with these `features`.
    #[inline]
    pub fn bytes(features: Features) -> usize {
        match features.has(Features::MATERIAL) {
            true => size_of::<Self>(),
            false => usize::from(features.has(Features::LIT)) * size_of::<u32>(),
        }
    }
}

const _: () = assert!(size_of::<Tail>() == 24);
