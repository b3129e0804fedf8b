//! The instance records. `shaders/place.glsl` reads them; every length is in device pixels.

use std::f64::consts::TAU;

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec4, Vec4Swizzles};

use super::RecordFeatures;
use crate::assets::Texture;
use crate::math::{PixelRect, edges, nearest};

/// How many textures one batch can sample.
pub(crate) const SLOTS: usize = 8;
/// The same under a material, whose own textures need units too.
pub(crate) const MATERIAL_SLOTS: usize = 4;

/// What a record draws. The order matters to the shaders: textured kinds first, shapes last.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// Part of a texture, with hard edges.
    Sprite,
    /// A sprite whose alpha is coverage.
    Glyph,
    /// A sprite of which only the alpha counts. Its shader needs [`RecordFeatures::SOLID`].
    Silhouette,
    /// Plain colour with hard edges.
    Solid,
    /// An upright box of whole pixels, of which a path covers some. In a narrow record it covers all.
    Cell,
    /// One straight piece of a polyline, cut to meet its neighbours.
    Segment,
    /// An anti-aliased rectangle, perhaps rounded (up to a circle) or hollow. In a wide record it
    /// is a figure: any shape that fills such a box.
    Box,
    /// An anti-aliased rectangle given by the ends of its middle line.
    Line,
}

/// A record's kind, flags, texture slot and rotation in 32 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Meta(u32);

impl Meta {
    pub const KIND_MASK: u32 = 0b111;
    pub const SLOT_SHIFT: u32 = 3;
    /// The rest of the [`Wide`] record is in use.
    pub const WIDE: u32 = 1 << 6;
    pub const NEAREST: u32 = 1 << 7;
    pub const MIPMAPS: u32 = 1 << 8;
    pub const REPEATS: u32 = 1 << 9;
    /// The texture's x runs down the screen and its y across.
    pub const SIDEWAYS: u32 = 1 << 10;
    /// The output's alpha is zero, which turns the normal blend into an additive one.
    pub const NO_ALPHA: u32 = 1 << 11;
    pub const ANGLE_SHIFT: u32 = 12;

    // A narrow shape has no texture, and keeps these flags in place of the sampler's.
    /// A box with a border: `data` is from [`Quad::bordered`].
    pub const BORDERED: u32 = 1 << 7;
    /// The ellipse that fills the box.
    pub const OVAL: u32 = 1 << 10;
    /// Two bits each for how a segment begins and ends. Its width takes the place of the angle.
    pub const ENDS_SHIFT: u32 = 7;

    // A wide record has no angle, and keeps these flags in its place.
    /// A trimmed or turned frame. `data` is its source, and texels count from the corner of that, upright.
    pub const FRAME: u32 = 1 << 16;
    /// These two count only beside `FRAME`: the shaders see a narrow record's angle in their place.
    pub const TURNED_RIGHT: u32 = 1 << 15;
    pub const TURNED_LEFT: u32 = 1 << 14;
    /// A cell whose points are on a page.
    pub const PAGED: u32 = 1 << 17;
    /// A paged cell of a stroke, not of an area.
    pub const STROKE: u32 = 1 << 18;
    /// The texture repeats along x alone.
    pub const STRIP: u32 = 1 << 19;
    /// It shares its corners with other records, and must treat them as those do.
    pub const MESH: u32 = 1 << 20;
    pub const NINE_PATCH: u32 = 1 << 21;
    pub const TILES_X: u32 = 1 << 22;
    pub const TILES_Y: u32 = 1 << 23;
    /// The colour comes from two stops: the first two colours, at the offsets in `data`.
    pub const GRADIENT: u32 = 1 << 24;
    /// The gradient's stops are in the texture instead.
    pub const TABLE: u32 = 1 << 25;
    pub const RADIAL: u32 = 1 << 26;
    pub const SHADOW: u32 = 1 << 27;
    pub const ELLIPSE: u32 = 1 << 28;
    pub const ARC: u32 = 1 << 29;
    pub const ROUND_ENDS: u32 = 1 << 30;
    /// In its place, a sprite is a primitive, which like a mesh may sample anywhere in its texture.
    pub const SURFACE: u32 = 1 << 30;

    /// Those flags, by their names in the shaders.
    pub const WIDE_FLAGS: [(&str, u32); 18] = [
        ("META_SURFACE", Self::SURFACE),
        ("META_FRAME", Self::FRAME),
        ("META_TURNED_RIGHT", Self::TURNED_RIGHT),
        ("META_TURNED_LEFT", Self::TURNED_LEFT),
        ("META_PAGED", Self::PAGED),
        ("META_STROKE", Self::STROKE),
        ("META_STRIP", Self::STRIP),
        ("META_MESH", Self::MESH),
        ("META_NINE_PATCH", Self::NINE_PATCH),
        ("META_TILES_X", Self::TILES_X),
        ("META_TILES_Y", Self::TILES_Y),
        ("META_GRADIENT", Self::GRADIENT),
        ("META_TABLE", Self::TABLE),
        ("META_RADIAL", Self::RADIAL),
        ("META_SHADOW", Self::SHADOW),
        ("META_ELLIPSE", Self::ELLIPSE),
        ("META_ARC", Self::ARC),
        ("META_ROUND_ENDS", Self::ROUND_ENDS),
    ];

    #[inline]
    pub const fn new(kind: Kind) -> Self {
        Self(kind as u32)
    }

    #[inline]
    pub const fn is(self, kind: Kind) -> bool {
        self.0 & Self::KIND_MASK == kind as u32
    }

    #[inline]
    pub const fn has(self, flag: u32) -> bool {
        self.0 & flag != 0
    }

    /// The rotation of a narrow sprite or box.
    #[inline]
    pub fn radians(self) -> f32 {
        (self.0 as i32 >> Self::ANGLE_SHIFT) as f32 * (TAU / f64::from(1 << 20)) as f32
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
    pub fn with_sampler(self, texture: &Texture) -> Self {
        const _: () =
            assert!(Meta::MIPMAPS == Meta::NEAREST << 1 && Meta::REPEATS == Meta::NEAREST << 2);
        self.with(u32::from(texture.sampler_bits() & 0b111) * Self::NEAREST)
    }

    #[inline]
    pub const fn with_angle(self, angle: Angle) -> Self {
        self.with(angle.0)
    }
}

/// A rotation in steps of 2⁻²⁰ of a turn, in the bits that [`Meta`] keeps it in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Angle(u32);

impl Angle {
    pub const ZERO: Self = Self(0);
    /// The steps move no point of a record this wide by more than a hundredth of a pixel.
    pub const MAX_EXTENT: f32 = 4096.0;

    #[inline]
    pub fn new(radians: f32) -> Self {
        // Whole turns shift out.
        Self((nearest(f64::from(radians) * (f64::from(1 << 20) / TAU)) as u32) << Meta::ANGLE_SHIFT)
    }

    /// The number of right angles, 0 to 3, if it is a whole one.
    #[inline]
    pub fn right_angles(self) -> Option<usize> {
        (self.0 << 2 == 0).then_some((self.0 >> 30) as usize)
    }
}

/// The record that sprites, glyphs, rectangles, circles and lines share.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Quad {
    /// Two opposite corners before rotation about their middle, or the ends of a line. Corners,
    /// not a centre and a size: neighbours then agree to the last bit on the edge they share.
    pub rect: [f32; 4],
    /// The source's left, top, right and bottom in texels, or two lengths from [`Quad::lengths`].
    pub data: [u16; 4],
    /// Straight alpha.
    pub color: [u8; 4],
    pub meta: Meta,
}

impl Quad {
    /// The longest length that `data` holds.
    pub const MAX_LENGTH: f32 = 32_000.0;

    /// A box's corner radius and stroke width (0 for a fill), or a line's width, in 16.16 fixed
    /// point.
    #[inline]
    pub fn lengths(first: f32, second: f32) -> [u16; 4] {
        let [a, b] = [first, second].map(|length| nearest(f64::from(length) * 65_536.0));
        [(a >> 16) as u16, a as u16, (b >> 16) as u16, b as u16]
    }

    /// The two that [`Self::lengths`] put in `data`.
    #[inline]
    pub fn held_lengths(&self) -> [f32; 2] {
        let [a, b, c, d] = self.data.map(f32::from);
        [a + b / 65_536.0, c + d / 65_536.0]
    }

    /// Multiplies its colours by `tint`.
    pub fn tint(&mut self, tint: Vec4) {
        multiply(&mut self.color, tint);
        if self.meta.is(Kind::Box) && !self.meta.has(Meta::WIDE) && self.meta.has(Meta::BORDERED) {
            multiply(&mut bytemuck::cast_mut::<_, [[u8; 4]; 2]>(&mut self.data)[1], tint);
        }
    }

    /// The longest length that the `data` of a box with a border holds.
    pub const MAX_BORDERED_LENGTH: f32 = 255.0;

    /// A box's corner radius and the width of its border in 8.8 fixed point, then the border's colour.
    #[inline]
    pub fn bordered(radius: f32, width: f32, [r, g, b, a]: [u8; 4]) -> [u16; 4] {
        let [radius, width] = [radius, width].map(|length| (length * 256.0 + 0.5) as u16);
        [radius, width, u16::from_le_bytes([r, g]), u16::from_le_bytes([b, a])]
    }

    /// A segment's `data` holds two offsets in these steps, of its reach, from the middle of the range.
    pub const MITER_STEPS: f32 = 4096.0;

    /// How far a line or a segment reaches from its middle, fringe included.
    #[inline]
    fn reach(&self) -> Option<f32> {
        const _: () = assert!(Kind::Line as u32 == Kind::Segment as u32 | 2);
        if !self.meta.with(2).is(Kind::Line) {
            None
        } else if self.meta.is(Kind::Line) {
            Some(f32::from(self.data[0]) * 0.5 + 1.0)
        } else {
            let width = (self.meta.0 >> Meta::ANGLE_SHIFT) as f32 / 256.0;
            Some(width * 0.5 + 0.5)
        }
    }

    /// About how many pixels it is shaded in.
    #[inline]
    pub fn shaded_pixels(&self) -> f32 {
        let rect = Vec4::from_array(self.rect);
        let size = (rect.zwzw() - rect).abs();
        self.reach().map_or(size.x * size.y, |reach| (size.x + size.y) * 2.0 * reach)
    }

    /// The same sprite, over `area`, with one texel on each pixel from its texture's corner on.
    pub fn showing(self, area: PixelRect) -> Self {
        let data = [0, 0, area.width() as u16, area.height() as u16];
        Self { rect: area.edges().into(), data, ..self }
    }

    /// A box that holds every pixel centre that the record can change.
    #[inline]
    pub fn bounds(&self) -> Vec4 {
        let rect = edges::ordered(Vec4::from_array(self.rect));
        if let Some(reach) = self.reach() {
            let miter =
                self.data.map(|steps| steps.abs_diff(1 << 15)).into_iter().fold(0, u16::max);
            let miter = (f32::from(miter) / Self::MITER_STEPS).max(1.5);
            edges::grow(rect, if self.meta.is(Kind::Line) { reach + 0.5 } else { reach * miter })
        } else if self.meta.0 >> Meta::ANGLE_SHIFT != 0 {
            let middle = (rect + rect.zwxy()) * 0.5;
            edges::grow(middle, edges::size(rect).length() * 0.5 + 1.0)
        } else {
            rect
        }
    }

    /// The y of the lowest corner, or of a line's lower end.
    pub fn lowest_point(&self) -> f32 {
        let [x0, y0, x1, y1] = self.rect;
        if self.meta.radians() == 0.0 || self.meta.is(Kind::Segment) {
            return y0.max(y1);
        }
        let (sin, cos) = self.meta.radians().sin_cos();
        (y0 + y1 + ((x1 - x0) * sin).abs() + ((y1 - y0) * cos).abs()) * 0.5
    }
}

/// A [`Quad`] with a clip of its own, for a batch whose instances have different ones.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Clipped {
    pub quad: Quad,
    /// Left, top, right, bottom. Set when a chunk is filled.
    pub clip: [u16; 4],
}

/// The record for four free corners: primitives, and whatever is skewed or stretched.
///
/// It begins as a [`Clipped`] does, so a narrow record is widened by padding it, and the shader
/// treats it exactly as it would have otherwise.
///
/// A [`Kind::Cell`] is an upright box, and `src/canvas/path/cells.rs` says what its other fields hold.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Wide {
    /// `rect` holds the first two corners and `color` the first colour. For textured kinds,
    /// `data` holds the bounds of the whole texture.
    pub head: Clipped,
    /// The third and fourth corner.
    pub far: [f32; 4],
    /// Textured kinds: the texel at each corner. Nine-patches: the source, then its borders.
    ///
    /// Figures: the radius of each corner, or an arc's middle and half sweep as directions; the
    /// factor from a length across to the same length down; the width of the stroke, or a shadow's
    /// standard deviation; the width of the border; and the first of the gradient's three numbers.
    /// Lengths are measured across, at right angles to the left edge.
    pub params: [f32; 8],
    /// The colours at the other three corners. Figures: the gradient's second, and the border's.
    pub colors: [[u8; 4]; 3],
    /// Nine-patches: their size, in texels of the borders. Figures: the gradient's other numbers.
    /// Meshes: the centre that a material sees.
    pub extra: [f32; 2],
}

impl Wide {
    pub fn new(meta: Meta, corners: [Vec2; 4], colors: [[u8; 4]; 4]) -> Self {
        let [rect, far] = bytemuck::cast(corners);
        let quad = Quad { rect, data: [0; 4], color: colors[0], meta: meta.with(Meta::WIDE) };
        let head = Clipped { quad, clip: [0; 4] };
        Self {
            head,
            far,
            params: [0.0; 8],
            colors: [colors[1], colors[2], colors[3]],
            extra: [0.0; 2],
        }
    }

    /// The same record showing `texels` of a texture with these `bounds` at its corners.
    pub fn textured(mut self, bounds: [u16; 4], texels: [Vec2; 4]) -> Self {
        self.head.quad.data = bounds;
        Self { params: bytemuck::cast(texels), ..self }
    }

    /// What it needs of a shader, under a linear filter.
    #[inline]
    pub fn features(&self) -> RecordFeatures {
        let meta = self.head.quad.meta;
        let own = if meta.0 & Meta::KIND_MASK < Kind::Solid as u32 {
            return RecordFeatures::SPRITE
                .union(RecordFeatures::WIDE)
                .and_if(RecordFeatures::SOLID, meta.is(Kind::Silhouette))
                .and_if(RecordFeatures::NINE_PATCH, meta.has(Meta::NINE_PATCH | Meta::FRAME));
        } else if meta.is(Kind::Solid) {
            RecordFeatures::NONE
        } else if meta.has(Meta::STROKE) {
            RecordFeatures::STROKE
        } else if meta.is(Kind::Cell) {
            if meta.has(Meta::PAGED) { RecordFeatures::PAGED_AREA } else { RecordFeatures::AREA }
        } else if meta.has(Meta::SHADOW) {
            RecordFeatures::SHADOW
        } else {
            RecordFeatures::FIGURE
                .and_if(RecordFeatures::CURVE, meta.has(Meta::ELLIPSE | Meta::ARC))
        };
        (own | RecordFeatures::WIDE | RecordFeatures::SOLID)
            .and_if(RecordFeatures::GRADIENT, meta.has(Meta::GRADIENT))
            .and_if(RecordFeatures::TABLE, meta.has(Meta::TABLE))
    }

    /// About how many pixels it is shaded in.
    #[inline]
    pub fn shaded_pixels(&self) -> f32 {
        if self.head.quad.meta.is(Kind::Cell) {
            return self.head.quad.shaded_pixels();
        }
        let [a, b, c, d]: [Vec2; 4] = bytemuck::cast([self.head.quad.rect, self.far]);
        (c - a).perp_dot(d - b).abs() * 0.5
    }

    /// Multiplies its colours by `tint`. The last of a cell's is no colour.
    pub fn tint(&mut self, tint: Vec4) {
        self.head.quad.tint(tint);
        let count = if self.head.quad.meta.is(Kind::Cell) { 2 } else { 3 };
        self.colors[..count].iter_mut().for_each(|color| multiply(color, tint));
    }

    /// Whether its last two corners are one.
    pub fn is_triangle(&self) -> bool {
        self.far[..2] == self.far[2..]
    }

    /// A box that holds every pixel centre that the record can change.
    pub fn bounds(&self) -> Vec4 {
        match self.head.quad.meta.is(Kind::Cell) {
            true => self.head.quad.rect.into(),
            false => edges::around(bytemuck::cast([self.head.quad.rect, self.far])),
        }
    }
}

fn multiply(color: &mut [u8; 4], tint: Vec4) {
    *color =
        (Vec4::from(color.map(f32::from)) * tint + 0.5).to_array().map(|channel| channel as u8);
}

const _: () = assert!(size_of::<Quad>() == 32);
const _: () = assert!(size_of::<Clipped>() == 40);
const _: () = assert!(size_of::<Wide>() == 108);
