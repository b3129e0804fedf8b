//! The records of 108 bytes, which have four free corners.

use bytemuck::{Pod, Zeroable, cast, cast_mut};
use glam::{Vec2, Vec4, Vec4Swizzles};

use super::{
    Angle, Clipped, Fixed, Kind, Meta, Narrow, Piece, Quad, Rgba, moved, multiply, stored_in,
};
use crate::math::{Transform, edges};
use crate::stream::RecordFeatures;

/// The header of every wide record. It is laid out as a [`Clipped`] is, so a narrow record is widened
/// by padding it, and the shader treats it exactly as it would have otherwise.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Corners {
    /// The first two corners, going clockwise from the top left.
    upper: [Vec2; 2],
    /// The bounds of its texture, in texels. A gradient of two stops has none, and holds their offsets
    /// in the first two places, in 32,768ths.
    pub texture: [u16; 4],
    /// The colour at the first corner, or of a gradient's first stop.
    pub color: Rgba,
    pub meta: Meta,
    /// The clip rectangle, set when a chunk is filled.
    clip: [u16; 4],
    lower: [Vec2; 2],
}

impl Corners {
    #[inline]
    pub fn new(meta: Meta, [a, b, c, d]: [Vec2; 4], color: Rgba) -> Self {
        let meta = meta.with(Meta::WIDE);
        Self { upper: [a, b], texture: [0; 4], color, meta, clip: [0; 4], lower: [c, d] }
    }

    #[inline]
    pub fn points(&self) -> [Vec2; 4] {
        cast([self.upper, self.lower])
    }

    #[inline]
    pub fn set_points(&mut self, points: [Vec2; 4]) {
        [self.upper, self.lower] = cast(points);
    }
}

/// A slot that holds any of the records in this file.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Wide {
    pub corners: Corners,
    /// The fields that differ by kind.
    own: [u32; 13],
}

const _: () = assert!(size_of::<Wide>() == 108);
stored_in!(Wide: Quadrilateral, NinePatchRecord, Figure, GradientCover, Sector);

/// A primitive, part of a mesh, or a sprite, glyph or solid that is skewed or stretched.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Quadrilateral {
    pub corners: Corners,
    /// The texture coordinates of each corner, in texels.
    pub texels: [Vec2; 4],
    /// The colours at the other three corners.
    pub colors: [Rgba; 3],
    /// The centre of a mesh, for its material.
    pub center: Vec2,
}

impl Quadrilateral {
    #[inline]
    pub fn new(meta: Meta, points: [Vec2; 4], [first, colors @ ..]: [Rgba; 4]) -> Self {
        Self { corners: Corners::new(meta, points, first), colors, ..Self::zeroed() }
    }

    /// A narrow `sprite` under `transform`. `bounds` are those of its texture.
    #[inline]
    pub fn of_sprite(sprite: Quad, bounds: [u16; 4], transform: &Transform) -> Self {
        let (rect, meta, angle) = (Vec4::from(sprite.rect), sprite.meta, sprite.meta.angle());
        let middle = (rect + rect.zwxy()) * 0.5;
        // An unturned sprite keeps its own corners, which its neighbours share to the last bit.
        let turned =
            |pair| if angle == Angle::ZERO { pair } else { middle + angle.turn(pair - middle) };
        let [a, b, c, d]: [Vec2; 4] =
            cast([rect.xyzy(), rect.zwxw()].map(|pair| transform.pair(turned(pair))));
        let points = if meta.has(Meta::SIDEWAYS) { [a, d, c, b] } else { [a, b, c, d] };
        Self::new(meta.upright(), points, [sprite.color; 4])
            .textured(bounds, edges::corners(edges::of_texels(sprite.texels())))
    }

    /// This record, showing `texels` of a texture with these `bounds` at its corners.
    #[inline]
    pub fn textured(mut self, bounds: [u16; 4], texels: [Vec2; 4]) -> Self {
        self.corners.texture = bounds;
        Self { texels, ..self }
    }
}

/// A sprite with the flag [`Meta::NINE_PATCH`].
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct NinePatchRecord {
    pub corners: Corners,
    /// The source's left, top, right and bottom, in texels. `borders` has the same order and unit.
    pub source: [f32; 4],
    pub borders: [f32; 4],
    /// The colours at the other three corners.
    pub colors: [Rgba; 3],
    /// The drawn size, measured in the texels of the borders.
    pub size: Vec2,
}

/// Any shape that fills a box, with any paint. Its corners are those of the fringe. Its lengths are
/// measured across, at right angles to the left edge.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Figure {
    pub corners: Corners,
    /// The radius of each corner, or an arc's middle and half sweep as directions.
    pub form: [f32; 4],
    /// The factor from a length across to the same length down.
    pub aspect: f32,
    /// The width of the stroke, or a shadow's standard deviation.
    pub band: f32,
    pub border: f32,
    /// The x at which the first corner lies in the gradient.
    pub gradient_start: f32,
    /// The gradient's second stop.
    pub last_color: Rgba,
    pub border_color: Rgba,
    pub piece: Piece,
    /// For a linear gradient, the change in gradient position across and down. For a radial one, the y
    /// of the first corner and the change across.
    pub gradient_way: Vec2,
}

/// A cover whose paint has a gradient.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct GradientCover {
    pub corners: Corners,
    /// Where each corner lies in the gradient.
    pub places: [Vec2; 4],
    /// The gradient's second stop.
    pub last_color: Rgba,
    pub border_color: Rgba,
    /// The cell's top left texel.
    pub texel: [u16; 2],
    /// The winding number at the top of the cell.
    pub winding: f32,
    pub unused: u32,
}

/// The part of a convex polygon between its centre, which is the third corner, and two of its sides.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Sector {
    pub corners: Corners,
    /// Relative to the centre: the point before the sector's sides, and then the points of those sides.
    pub points: [Vec2; 4],
    pub unused: Rgba,
    pub border_color: Rgba,
    /// The width of the stroke or the border.
    pub depth: Fixed,
    /// The point after the sector's sides, or the last point again if it has only one side.
    pub after: Vec2,
}

impl Wide {
    /// The record in the slot, which must be a `T`.
    #[inline]
    pub fn get_mut<T: Pod + Into<Self>>(&mut self) -> &mut T {
        cast_mut(self)
    }

    /// A narrow record, padded.
    #[inline(always)]
    pub fn of_narrow(head: Clipped) -> Self {
        Self::zeroed().with_head(|_| head)
    }

    /// Applies `change` to the leading bytes, which are laid out as a narrow record.
    #[inline(always)]
    pub fn with_head(mut self, change: impl FnOnce(Narrow) -> Clipped) -> Self {
        let bytes = &mut bytemuck::bytes_of_mut(&mut self)[..size_of::<Clipped>()];
        let head: &mut Clipped = bytemuck::from_bytes_mut(bytes);
        *head = change(head.record);
        self
    }

    /// The shader features that the record needs, under a linear filter.
    #[inline]
    pub fn features(&self) -> RecordFeatures {
        let meta = self.corners.meta;
        let own = match meta.kind() {
            Kind::Sprite | Kind::Glyph | Kind::Silhouette => {
                return (RecordFeatures::SPRITE | RecordFeatures::WIDE)
                    .union_if(RecordFeatures::SOLID, meta.is(Kind::Silhouette))
                    .union_if(
                        RecordFeatures::NINE_PATCH,
                        meta.has(Meta::NINE_PATCH | Meta::FRAME),
                    );
            }
            Kind::Solid => RecordFeatures::NONE,
            Kind::Cover if meta.has(Meta::SECTOR) => RecordFeatures::SECTOR,
            Kind::Cover => RecordFeatures::of_cover(meta),
            Kind::Shadow => RecordFeatures::SHADOW,
            kind => RecordFeatures::FIGURE.union_if(RecordFeatures::CURVE, kind != Kind::Box),
        };
        (own | RecordFeatures::WIDE | RecordFeatures::SOLID)
            .union_if(RecordFeatures::GRADIENT, meta.has(Meta::GRADIENT))
            .union_if(RecordFeatures::TABLE, meta.has(Meta::TABLE))
    }

    /// Estimates how many pixels the record shades.
    #[inline]
    pub fn shaded_pixels(&self) -> f32 {
        let [a, b, c, d] = self.corners.points();
        let Figure { piece, band, .. } = cast(*self);
        match self.corners.meta.kind() >= Kind::Box && piece != Piece::WHOLE {
            true => piece.shaded_pixels(Vec2::new(a.distance(b), a.distance(d)), band),
            false => (c - a).perp_dot(d - b).abs() * 0.5,
        }
    }

    /// Multiplies the record's colours by `tint`.
    pub fn tint(&mut self, tint: Vec4) {
        multiply(&mut self.corners.color, tint);
        // Covers and figures have two more colours, where a quadrilateral has three.
        let count = if self.corners.meta.kind() <= Kind::Solid { 3 } else { 2 };
        let colors = &mut self.get_mut::<Quadrilateral>().colors[..count];
        colors.iter_mut().for_each(|color| multiply(color, tint));
    }

    /// Moves the record by whole pixels, so that its hard edges round as they did before.
    pub fn move_by(&mut self, shift: Vec2) {
        let grid = (self.corners.meta.kind() <= Kind::Solid).then_some(256.0);
        let pairs = cast::<_, [Vec4; 2]>(self.corners.points());
        self.corners.set_points(cast(pairs.map(|pair| moved(pair, shift, grid))));
    }

    /// Whether the record's last two corners coincide.
    pub fn is_triangle(&self) -> bool {
        self.corners.lower[0] == self.corners.lower[1]
    }

    /// A bounding box of the pixel centres that the record can change.
    pub fn bounds(&self) -> Vec4 {
        edges::around(self.corners.points())
    }
}
