//! The records of 32 bytes.

use std::f32::consts::PI;

use bytemuck::{Pod, Zeroable, cast, cast_mut};
use glam::{Vec2, Vec4, Vec4Swizzles};

use super::{Kind, Meta, Quad, Rgba, moved, multiply, stored_in};
use crate::math::{edges, integers, nearest};

/// A slot that holds any of the records in this file.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Narrow {
    /// Two points: opposite corners before rotation about their middle, or the ends of a line.
    /// Corners, not a centre and a size: neighbours then agree to the last bit on the edge they share.
    pub rect: [f32; 4],
    /// The fields that differ by kind.
    own: [u16; 4],
    pub color: Rgba,
    pub meta: Meta,
}

/// A [`Narrow`] with a clip of its own, for a batch whose instances have different ones.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Clipped {
    pub record: Narrow,
    /// The clip's left, top, right and bottom. Set when a chunk is filled.
    pub clip: [u16; 4],
}

const _: () = assert!(size_of::<Narrow>() == 32 && size_of::<Clipped>() == 40);
stored_in!(Narrow: Quad, Shape, Bordered, Rim, Arc, Line, Segment, Cover);

/// A length in 16.16 fixed point, with the whole part first.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Fixed([u16; 2]);

impl Fixed {
    pub const MAX: f32 = 32_000.0;

    #[inline]
    pub fn new(length: f32) -> Self {
        let steps = nearest(f64::from(length) * 65_536.0);
        Self([(steps >> 16) as u16, steps as u16])
    }

    #[inline]
    pub fn get(self) -> f32 {
        f32::from(self.0[0]) + f32::from(self.0[1]) / 65_536.0
    }
}

/// A box or an oval, with an angle.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Shape {
    pub rect: [f32; 4],
    /// The corner radius of a box.
    pub radius: Fixed,
    /// The width of the stroke, or 0 for a fill.
    pub stroke: Fixed,
    pub color: Rgba,
    pub meta: Meta,
}

/// A filled box or oval with a border, and an angle.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Bordered {
    pub rect: [f32; 4],
    /// The corner radius. It and `border` are encoded by [`Self::length`].
    pub radius: u16,
    pub border: u16,
    pub border_color: Rgba,
    pub color: Rgba,
    pub meta: Meta,
}

impl Bordered {
    pub const MAX_LENGTH: f32 = 255.0;

    /// Encodes a length in 8.8 fixed point.
    #[inline]
    pub fn length(pixels: f32) -> u16 {
        (pixels * 256.0 + 0.5) as u16
    }
}

/// Which part of a hollow shape an instance draws, so that the hole is not shaded. The shape's rim is
/// cut into trapezoids at `4 * per_corner` evenly spaced angles, of which the first lies half a step
/// clockwise from the right.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Piece {
    /// The index of the cut that the piece begins at.
    pub index: u16,
    pub per_corner: u16,
}

impl Piece {
    pub const WHOLE: Self = Self { index: 0, per_corner: 0 };
    /// The trapezoids lie within about this many pixels of the rim.
    pub const SLACK: f32 = 2.0;

    /// Estimates the pixels that the piece shades, for a shape of this `size` and a rim of this `width`.
    #[inline]
    pub fn shaded_pixels(self, size: Vec2, width: f32) -> f32 {
        match self.per_corner {
            0 => size.x * size.y,
            count => size.element_sum() * 0.5 * (width + 1.0 + Self::SLACK) / f32::from(count),
        }
    }
}

/// A length, stored as the square root of its ratio to half a shape's shorter side. This is precise for
/// short lengths, and independent of scale.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
struct Share(u16);

impl Share {
    #[inline]
    fn new(length: f32, rect: Vec4) -> Self {
        Self(((2.0 * length / edges::size(rect).min_element()).sqrt() * 65_535.0 + 0.5) as u16)
    }

    #[inline]
    fn of(self, rect: [f32; 4]) -> f32 {
        (f32::from(self.0) / 65_535.0).powi(2) * 0.5 * edges::size(rect.into()).min_element()
    }
}

/// One piece of a stroked [`Shape`].
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Rim {
    rect: [f32; 4],
    radius: Share,
    stroke: Share,
    pub piece: Piece,
    color: Rgba,
    meta: Meta,
}

impl Rim {
    /// Converts a stroked shape. The caller must then set the piece.
    pub fn of(Shape { rect, radius, stroke, color, meta }: Shape) -> Self {
        let [radius, stroke] = [radius, stroke].map(|it| Share::new(it.get(), rect.into()));
        let meta = meta.with_kind(if meta.is(Kind::Oval) { Kind::OvalRim } else { Kind::BoxRim });
        Self { rect, radius, stroke, piece: Piece::WHOLE, color, meta }
    }

    #[inline]
    pub fn with_piece(self, piece: Piece) -> Self {
        Self { piece, ..self }
    }

    /// The radius of the corners, and the width of the stroke.
    pub fn lengths(&self) -> [f32; 2] {
        [self.radius, self.stroke].map(|share| share.of(self.rect))
    }
}

/// An arc of a circle, or one piece of an arc. The record's angle points to the middle of the arc.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Arc {
    /// The bounding box of the whole circle.
    rect: [f32; 4],
    /// Half the sweep, in 65,536ths of half a turn.
    half_sweep: u16,
    /// The width of the stroke, or 0 for a fill.
    stroke: Share,
    piece: Piece,
    color: Rgba,
    meta: Meta,
}

impl Arc {
    #[inline]
    pub fn new(rect: Vec4, half_sweep: f32, stroke: f32, color: Rgba, meta: Meta) -> Self {
        let half_sweep = (half_sweep * (65_536.0 / PI) + 0.5) as u16;
        let (stroke, piece) = (Share::new(stroke, rect), Piece::WHOLE);
        Self { rect: rect.into(), half_sweep, stroke, piece, color, meta }
    }

    #[inline]
    pub fn with_piece(self, piece: Piece) -> Self {
        Self { piece, ..self }
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Line {
    pub ends: [f32; 4],
    pub width: Fixed,
    unused: u32,
    color: Rgba,
    meta: Meta,
}

impl Line {
    #[inline]
    pub fn new(ends: Vec4, width: f32, color: Rgba, meta: Meta) -> Self {
        Self { ends: ends.into(), width: Fixed::new(width), unused: 0, color, meta }
    }
}

/// How a [`Segment`] ends. `shaders/place_paths.glsl` has the same numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(not(feature = "paths"), expect(dead_code))]
pub(crate) enum End {
    /// At the cut, with a hard edge that its neighbour shares.
    Joined,
    /// Round the end point: as far as the cut, or all the way if that has no length.
    Round,
    /// At the cut, with a soft edge.
    Butt,
    /// At the cut on the outside of the turn, and straight across on the inside.
    Overlap,
}

/// The offset from a segment's end point to its corner on the right, fringe included. Neighbours hold
/// the same one, so no pixel between them is missed or drawn twice.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Cut(u32);

#[cfg_attr(not(feature = "paths"), expect(dead_code))]
impl Cut {
    /// The largest x or y, in pixels. Each is stored in 16 bits, as steps from the middle of the range.
    pub const MAX: f32 = 1000.0;
    pub const STEPS_TO_A_PIXEL: f32 = 32.0;

    #[inline]
    pub fn four(x: Vec4, y: Vec4) -> [Self; 4] {
        let steps = |way: Vec4| integers(way * Self::STEPS_TO_A_PIXEL + 32_768.0);
        cast(steps(x) & 0xffff | steps(y) << 16)
    }

    #[inline]
    pub fn new(way: Vec2) -> Self {
        Self::four(Vec4::splat(way.x), Vec4::splat(way.y))[0]
    }
}

/// One straight piece of a stroke. Its number is two [`End`]s, and then 1,024 times the square root of
/// its half width.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Segment {
    pub ends: [Vec2; 2],
    pub cuts: [Cut; 2],
    pub color: Rgba,
    pub meta: Meta,
}

#[cfg_attr(not(feature = "paths"), expect(dead_code))]
impl Segment {
    /// Packs into `meta` a `half_width` of at most [`Cut::MAX`].
    #[inline]
    pub fn with_half_width(meta: Meta, half_width: f32) -> Meta {
        meta.with(((half_width.sqrt() * 1024.0 + 0.5) as u32) << (Meta::NUMBER_SHIFT + 4))
    }

    /// Sets how the segment ends at one of its two points, where it was [`End::Joined`].
    #[inline]
    pub fn set_end(&mut self, point: usize, end: End, cut: Cut) {
        self.meta = self.meta.with((end as u32) << (Meta::NUMBER_SHIFT + 2 * point as u32));
        self.cuts[point] = cut;
    }

    #[inline]
    fn half_width(&self) -> f32 {
        ((self.meta.number() >> 4) as f32 / 1024.0).powi(2)
    }

    /// How far the segment's corners lie from its ends along each axis, at most.
    #[inline]
    fn reach(&self) -> f32 {
        let steps: [u16; 4] = cast(self.cuts);
        let cut = steps.map(|it| it.abs_diff(1 << 15)).into_iter().fold(0, u16::max);
        (f32::from(cut) / Cut::STEPS_TO_A_PIXEL + 0.5).max(1.5 * (self.half_width() + 0.5))
    }
}

/// Paints a cell of the coverage pages. Its number is the winding at the top of the cell.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Cover {
    pub rect: [f32; 4],
    /// The cell's top left texel.
    pub texel: [u16; 2],
    pub border_color: Rgba,
    pub color: Rgba,
    pub meta: Meta,
}

impl Narrow {
    /// The record in the slot, which must be a `T`.
    #[inline]
    pub fn get<T: Pod + Into<Self>>(self) -> T {
        cast(self)
    }

    /// A mutable reference to the record in the slot, which must be a `T`.
    #[inline]
    pub fn get_mut<T: Pod + Into<Self>>(&mut self) -> &mut T {
        cast_mut(self)
    }

    /// Moves the record by whole pixels, so that its hard edges round as they did before.
    #[inline]
    pub fn move_by(&mut self, shift: Vec2) {
        let is_snapped = self.meta.number() != 0 && self.meta.kind() <= Kind::Solid;
        let back = || self.meta.angle().inverse().turn(edges::between(shift, shift)).xy();
        let shift = if self.get::<Quad>().turns_about_origin() { back() } else { shift };
        self.rect = moved(self.rect.into(), shift, is_snapped.then_some(4096.0)).into();
    }

    /// Points a textured record at the `slot` that holds its texture, and at the texture's `origin`
    /// there. Any other record must be given zeros.
    #[inline(always)]
    pub fn resolved(self, slot: u8, [x, y]: [u16; 2]) -> Self {
        // No lane can carry into the next, so one addition moves all four edges.
        let own = cast(cast::<_, u64>(self.own) + cast::<_, u64>([x, y, x, y]));
        Self { own, meta: self.meta.with(u32::from(slot) << Meta::SLOT_SHIFT), ..self }
    }

    /// Multiplies the record's colours by `tint`.
    pub fn tint(&mut self, tint: Vec4) {
        multiply(&mut self.color, tint);
        match self.meta.kind() {
            Kind::Cover => multiply(&mut self.get_mut::<Cover>().border_color, tint),
            Kind::BorderedBox | Kind::BorderedOval => {
                multiply(&mut self.get_mut::<Bordered>().border_color, tint)
            }
            _ => {}
        }
    }

    /// The area of the box between the record's two points.
    #[inline(always)]
    pub fn area(&self) -> f32 {
        let [x0, y0, x1, y1] = self.rect;
        ((x1 - x0) * (y1 - y0)).abs()
    }

    /// Estimates how many pixels the record shades.
    #[inline]
    pub fn shaded_pixels(&self) -> f32 {
        let size = edges::size(self.rect.into()).abs();
        match self.meta.kind() {
            Kind::Segment => size.element_sum() * (2.0 * self.get::<Segment>().half_width() + 1.0),
            Kind::Line => size.element_sum() * (self.get::<Line>().width.get() + 1.0),
            // An arc has the same two fields in the same places.
            Kind::BoxRim | Kind::OvalRim | Kind::Arc | Kind::RoundArc => {
                let Rim { stroke, piece, .. } = self.get();
                piece.shaded_pixels(size, stroke.of(self.rect))
            }
            _ => size.x * size.y,
        }
    }

    /// Whether the record is a rectangle that is rotated about its middle.
    #[inline]
    fn is_turned(&self) -> bool {
        self.meta.number() != 0
            && !matches!(self.meta.kind(), Kind::Cover | Kind::Segment | Kind::Arc | Kind::RoundArc)
    }

    /// The centre of a rotated rectangle, as (x, y, x, y).
    #[inline]
    fn middle(&self) -> Vec4 {
        let rect = Vec4::from(self.rect);
        let middle = (rect + rect.zwxy()) * 0.5;
        let turns = self.get::<Quad>().turns_about_origin();
        if turns { self.meta.angle().turn(middle) } else { middle }
    }

    /// A bounding box of the pixel centres that the record can change.
    #[inline]
    pub fn bounds(&self) -> Vec4 {
        let rect = edges::ordered(Vec4::from_array(self.rect));
        if self.meta.is(Kind::Segment) {
            edges::grow(rect, self.get::<Segment>().reach())
        } else if self.meta.is(Kind::Line) {
            edges::grow(rect, self.get::<Line>().width.get() * 0.5 + 1.0)
        } else if self.is_turned() {
            edges::grow(self.middle(), edges::size(rect).length() * 0.5 + 1.0)
        } else {
            rect
        }
    }

    /// The y of the lowest corner, or of a line's lower end.
    pub fn lowest_point(&self) -> f32 {
        let [x0, y0, x1, y1] = self.rect;
        if !self.is_turned() {
            return y0.max(y1);
        }
        let (sin, cos) = self.meta.radians().sin_cos();
        self.middle().y + (((x1 - x0) * sin).abs() + ((y1 - y0) * cos).abs()) * 0.5
    }
}
