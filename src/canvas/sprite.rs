use std::f32::consts::FRAC_PI_2;
use std::panic::Location;

use glam::{BVec4A, Mat2, Vec2, Vec2Swizzles, Vec4, Vec4Swizzles, vec2};

use super::Canvas;
use crate::assets::{SheetFrame, Texture, Turn};
use crate::math::{Alignment, Color, Rect, Transform, edges};
use crate::report::{CallSite, ProblemKind};
use crate::stream::{Angle, Command, Kind, Meta, Quad, Quadrilateral, RecordFeatures};

const MIDDLE: Vec2 = Vec2::splat(0.5);

/// Where and how a texture is drawn.
///
/// ```
/// # use quadrille::prelude::*;
/// # fn frame(canvas: &mut Canvas, sheet: &Texture) {
/// let walking = Rect::new(32.0, 0.0, 16.0, 16.0);
/// let feet = vec2(0.5, 1.0);
/// canvas.draw_sprite(sheet, Sprite::at(vec2(80.0, 120.0)).source(walking).pivot(feet).scale(3.0));
/// # }
/// # let texture = Texture::new(Image::filled(64, 64, Color::RED)?);
/// # let mut screen = Headless::new(Config::new().size(256, 256))?;
/// # screen.render(|canvas| frame(canvas, &texture))?;
/// # assert!(screen.stats().problems.is_empty());
/// # Ok::<(), quadrille::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sprite {
    position: Vec2,
    /// Whether `position` places the top left corner, rather than the pivot.
    by_corner: bool,
    size: Option<Vec2>,
    scale: Vec2,
    source: Option<Rect>,
    rotation: f32,
    pivot: Vec2,
    /// The pivot was chosen, so that of a sheet's frame gives way to it.
    has_pivot: bool,
    flip: [bool; 2],
    tint: Color,
    flash: [u8; 4],
}

impl Sprite {
    /// A sprite whose pivot, by default its centre, is at `center`.
    #[inline]
    pub const fn at(center: Vec2) -> Self {
        Self {
            position: center,
            by_corner: false,
            size: None,
            scale: Vec2::ONE,
            source: None,
            rotation: 0.0,
            pivot: MIDDLE,
            has_pivot: false,
            flip: [false; 2],
            tint: Color::WHITE,
            flash: [0; 4],
        }
    }

    /// A sprite whose top left corner, before any rotation, is at `point`.
    #[inline]
    pub const fn top_left(point: Vec2) -> Self {
        Self { by_corner: true, ..Self::at(point) }
    }

    /// A sprite stretched over `rect`.
    #[inline]
    pub const fn in_rect(rect: Rect) -> Self {
        Self::top_left(rect.top_left()).size(rect.size())
    }

    /// The size on the canvas. By default each texel of the source is one unit. A negative side
    /// mirrors the sprite about its position.
    #[inline]
    #[must_use]
    pub const fn size(self, size: Vec2) -> Self {
        Self { size: Some(size), ..self }
    }

    /// A factor on the size.
    #[inline]
    #[must_use]
    pub const fn scale(self, scale: f32) -> Self {
        self.scale_xy(Vec2::splat(scale))
    }

    /// A factor on the width and another on the height, as for squash and stretch.
    #[inline]
    #[must_use]
    pub const fn scale_xy(self, scale: Vec2) -> Self {
        Self { scale, ..self }
    }

    /// The part of the texture to draw, in texels. Its neighbours in a sheet never bleed in.
    /// Past the texture's edges, its [`Wrap`](crate::Wrap) applies.
    #[inline]
    #[must_use]
    pub const fn source(self, source: Rect) -> Self {
        Self { source: Some(source), ..self }
    }

    /// Turns the sprite clockwise about its pivot, by `radians`.
    #[inline]
    #[must_use]
    pub const fn rotation(self, radians: f32) -> Self {
        Self { rotation: radians, ..self }
    }

    /// The point that the sprite turns about and that [`Sprite::at`] places, from (0, 0) at its
    /// top left corner to (1, 1) at its bottom right. The default is its centre.
    #[inline]
    #[must_use]
    pub const fn pivot(self, pivot: Vec2) -> Self {
        Self { pivot, has_pivot: true, ..self }
    }

    /// Mirrors the picture left to right. The sprite stays where it is.
    #[inline]
    #[must_use]
    pub const fn flip_x(self, flip: bool) -> Self {
        Self { flip: [flip, self.flip[1]], ..self }
    }

    /// Mirrors the picture top to bottom. The sprite stays where it is.
    #[inline]
    #[must_use]
    pub const fn flip_y(self, flip: bool) -> Self {
        Self { flip: [self.flip[0], flip], ..self }
    }

    /// Multiplies every texel by `tint`. Its alpha fades the sprite.
    #[inline]
    #[must_use]
    pub const fn tint(self, tint: Color) -> Self {
        Self { tint, ..self }
    }

    /// Paints the sprite's shape over it in `color`, whose alpha says how strongly: the flash of
    /// something that is hit. It needs no material, so the sprite stays in its batch.
    #[inline]
    #[must_use]
    pub fn flash(self, color: Color) -> Self {
        Self { flash: color.to_rgba8(), ..self }
    }

    /// Mirrored about its diagonal, and then by `flips` in x and y.
    pub(crate) fn transposed(self, [x, y]: [bool; 2]) -> Self {
        self.rotation(self.rotation + FRAC_PI_2).flip_x(y).flip_y(!x)
    }

    #[inline(always)]
    pub(super) fn flashes(&self) -> bool {
        self.flash[3] != 0
    }

    /// The same sprite with the size and the pivot of the whole, upright picture of `frame`.
    #[inline]
    pub(super) fn of_whole(self, frame: &SheetFrame) -> Self {
        // The frame's own pivot is a point of the picture, and flips with it.
        let own = Vec2::select(self.flip.into(), 1.0 - frame.pivot, frame.pivot);
        let pivot = if self.has_pivot { self.pivot } else { own };
        Self { size: Some(self.size.unwrap_or(frame.size())), pivot, ..self }
    }

    /// The sprite of the texels of `frame`, where this one is [of its whole](Self::of_whole).
    #[inline]
    pub(super) fn of_kept(self, frame: &SheetFrame) -> Self {
        let (whole, kept, [flip_x, flip_y]) = (frame.texels(), frame.kept_size(), self.flip);
        let size = self.size.unwrap_or(whole);
        let to_pivot = self.pivot * size * self.scale;
        let position = if self.by_corner { self.position + to_pivot } else { self.position };
        let offset = Vec2::select(self.flip.into(), whole - kept - frame.offset, frame.offset);
        let (size, pivot) = (size / whole * kept, (self.pivot * whole - offset) / kept);

        let upright =
            Self { position, by_corner: false, pivot, ..self.source(frame.source).size(size) };
        let (pivot, back) = match frame.turn {
            Turn::None => return upright,
            Turn::Right => (vec2(1.0 - pivot.y, pivot.x), -FRAC_PI_2),
            Turn::Left => (vec2(pivot.y, 1.0 - pivot.x), FRAC_PI_2),
        };
        upright
            .size(size.yx())
            .scale_xy(self.scale.yx())
            .pivot(pivot)
            .rotation(self.rotation + back)
            .flip_x(flip_y)
            .flip_y(flip_x)
    }

    /// None if its tint is NaN.
    pub(super) fn color(&self) -> Option<[u8; 4]> {
        (!self.tint.is_nan()).then(|| self.tint.to_rgba8())
    }

    /// The direction of its x axis, which is exact for a right angle.
    #[inline]
    fn axis(&self) -> Vec2 {
        match Angle::new(self.rotation).right_angles().filter(|_| self.rotation.is_finite()) {
            Some(count) => [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y][count],
            None => Vec2::from_angle(self.rotation),
        }
    }

    /// Where the corners of its source lie in device pixels, clockwise from the source's top left.
    #[inline]
    pub(super) fn corners(&self, transform: &Transform, texture: &Texture) -> [Vec2; 4] {
        let (placed, axis) = (self.edges(texture), self.axis());
        let pivot = placed.xy() + edges::size(placed) * self.pivot;
        edges::corners(self.flipped(placed)).map(|corner| match axis == Vec2::X {
            true => transform.point(corner),
            false => transform.point(pivot + axis.rotate(corner - pivot)),
        })
    }

    /// The box that the sprite covers before rotation.
    #[inline(always)]
    fn edges(&self, texture: &Texture) -> Vec4 {
        let natural = self.source.map_or_else(|| texture.size(), Rect::size);
        let size = self.size.unwrap_or(natural) * self.scale;
        let anchor = if self.by_corner { Vec2::ZERO } else { self.pivot };
        let reach = edges::between(-anchor, 1.0 - anchor) * edges::between(size, size);
        edges::between(self.position, self.position) + reach
    }

    #[inline(always)]
    fn flipped(&self, edges: Vec4) -> Vec4 {
        let [x, y] = self.flip;
        Vec4::select(BVec4A::new(x, y, x, y), edges.zwxy(), edges)
    }

    /// The source as a narrow record holds it, if it is whole texels inside the texture.
    #[inline(always)]
    fn whole_texels(&self, texture: &Texture) -> Option<[u16; 4]> {
        let Some(source) = self.source else { return Some(texture.bounds()) };
        // Adding 2^23 rounds, and leaves the integer in the low bits.
        let (source, size) = (source.edges(), texture.size());
        let rounded = source + 8_388_608.0;
        let is_whole = (rounded - 8_388_608.0).cmpeq(source).all();
        let is_inside =
            edges::between(Vec2::ZERO, source.zw()).cmple(edges::between(source.xy(), size)).all();
        (is_whole && is_inside && source.xy().cmplt(source.zw()).all())
            .then(|| rounded.to_array().map(|edge| edge.to_bits() as u16))
    }
}

impl Canvas {
    /// Draws `texture`, or a part of it. Sprites that abut leave no seam.
    // Inlined into a game's debug build, it would lose the optimising that this crate gets there.
    #[cfg_attr(not(debug_assertions), inline(always))]
    #[track_caller]
    pub fn draw_sprite(&mut self, texture: &Texture, sprite: Sprite) {
        self.draw_sprite_from(texture, sprite, Location::caller());
    }

    #[inline(always)]
    pub(super) fn draw_sprite_from(&mut self, texture: &Texture, sprite: Sprite, site: CallSite) {
        let angle = Angle::new(sprite.rotation);
        let is_turned = sprite.rotation != 0.0;

        // The usual sprite needs no trigonometry and no matrix. Anything odd fails a test here: a
        // rotation that is not finite passes for a right angle.
        if let Some(source) = sprite.whole_texels(texture)
            && !sprite.flashes()
            && (!is_turned || sprite.pivot == MIDDLE && angle.right_angles().is_none())
        {
            let rect = self.scope.transform.zoomed(sprite.edges(texture));
            let size = rect.zwzw() - rect.xyxy();
            let is_plain = size.cmpgt(Vec4::ZERO)
                & size.cmplt(Vec4::splat(Angle::MAX_EXTENT))
                & !sprite.tint.to_vec4().is_nan_mask();
            if is_plain.all() {
                let swing = size.yxyx() * Vec4::new(-0.5, -0.5, 0.5, 0.5);
                if !self.scope.sees(if is_turned { rect + swing } else { rect }) {
                    return self.cull();
                }
                let meta = self.scope.meta(Kind::Sprite).with_sampler(texture).with_angle(angle);
                let (rect, color) = (sprite.flipped(rect).into(), sprite.tint.to_rgba8());
                return self.push(
                    RecordFeatures::WHOLE_SPRITE
                        .and_if(RecordFeatures::PART, sprite.source.is_some()),
                    Some(texture),
                    Quad { rect, source, color, meta },
                    site,
                );
            }
        }
        self.draw_unusual_sprite(texture, Sprite { ..sprite }, site);
    }

    /// Has `draw` draw `sprite`, and then its silhouette.
    #[cold]
    pub(super) fn flash(&mut self, sprite: Sprite, draw: impl Fn(&mut Self, Sprite)) {
        let (plain, color) = (Sprite { flash: [0; 4], ..sprite }, Color::from(sprite.flash));
        draw(self, plain);
        let tint = color.with_alpha(color.a * sprite.tint.a.clamp(0.0, 1.0));
        self.as_silhouette(|canvas| draw(canvas, plain.tint(tint)));
    }

    /// `draw` must keep off the quick path, whose programs do not tell the kinds apart.
    pub(super) fn as_silhouette(&mut self, draw: impl FnOnce(&mut Self)) {
        // A sprite's kind is 0, so this takes its place.
        self.scope.flags |= Kind::Silhouette as u32;
        draw(self);
        self.scope.flags &= !Meta::KIND_MASK;
    }

    /// Most of these are upright ones under a camera that turns. They go wide: corners worked out on
    /// the GPU from each tile's own centre would not quite agree, and pinholes would open between them.
    #[inline(never)]
    pub(super) fn draw_unusual_sprite(
        &mut self,
        texture: &Texture,
        sprite: Sprite,
        site: CallSite,
    ) {
        if sprite.flashes() {
            return self.flash(sprite, |canvas, it| canvas.draw_unusual_sprite(texture, it, site));
        }
        let (transform, local) = (&self.scope.transform, sprite.edges(texture));
        if let Some(source) = sprite.whole_texels(texture)
            && transform.alignment == Alignment::Oblique
            && sprite.rotation == 0.0
            && local.xy().cmplt(local.zw()).all()
            && !(transform.is_flat() || sprite.tint.is_nan())
        {
            let (meta, color) =
                (self.scope.meta(Kind::Sprite).with_sampler(texture), sprite.tint.to_rgba8());
            let wide =
                Quadrilateral::new(meta, transform.corners(sprite.flipped(local)), [color; 4])
                    .textured(texture.bounds(), edges::corners(source.map(f32::from).into()));
            return self.push_wide(Command::WideRect, Some(texture), wide, site);
        }
        self.draw_any_sprite(texture, sprite, site);
    }

    #[inline(never)]
    fn draw_any_sprite(&mut self, texture: &Texture, sprite: Sprite, site: CallSite) {
        let source = sprite.source.unwrap_or(Rect::from_top_left(Vec2::ZERO, texture.size()));
        if !source.edges().is_finite() || !sprite.rotation.is_finite() || sprite.tint.is_nan() {
            return self.skip(ProblemKind::NotFinite, site);
        } else if source.w < 0.0 || source.h < 0.0 {
            return self.skip(ProblemKind::Negative, site);
        }

        let transform = self.scope.transform;
        let local = sprite.flipped(sprite.edges(texture));
        let (right_angles, turn) = (Angle::new(sprite.rotation).right_angles(), sprite.axis());
        let corners = sprite.corners(&transform, texture);
        let bounds = edges::around(corners);
        let is_finite = corners.iter().all(|corner| corner.is_finite());
        let has_area = edges::size(bounds).min(edges::size(local).abs()).min(source.size());
        if !is_finite || has_area.min_element() == 0.0 || !self.scope.sees(bounds) {
            return self.reject(is_finite, site);
        }

        let meta = self.scope.meta(Kind::Sprite).with_sampler(texture);
        let color = sprite.tint.to_rgba8();
        let diagonal = edges::between(corners[0], corners[2]);
        let matrix = transform.affine.matrix2 * Mat2::from_cols(turn, turn.perp());
        let narrow = match (Alignment::of(matrix), transform.uniform_scale) {
            (Alignment::Upright, _) => Some((diagonal, meta)),
            (Alignment::Sideways, _) => Some((diagonal, meta.with(Meta::SIDEWAYS))),
            // A tile that is turned by right angles goes wide, as an upright one does.
            (Alignment::Oblique, Some(scale))
                if right_angles.is_none()
                    && edges::size(bounds).max_element() < Angle::MAX_EXTENT =>
            {
                let sense = if transform.is_mirrored() { -1.0 } else { 1.0 };
                let reach = edges::size(local) * vec2(0.5, 0.5 * sense) * scale;
                let middle = corners[0].midpoint(corners[2]);
                let angle = Angle::new(transform.angle + sprite.rotation * sense);
                Some((edges::between(middle - reach, middle + reach), meta.with_angle(angle)))
            }
            _ => None,
        };
        if let Some(((rect, meta), source)) = narrow.zip(sprite.whole_texels(texture)) {
            self.push(
                RecordFeatures::SPRITE.and_if(RecordFeatures::SOLID, meta.is(Kind::Silhouette)),
                Some(texture),
                Quad { rect: rect.into(), source, color, meta },
                site,
            );
        } else {
            let wide = Quadrilateral::new(meta, corners, [color; 4])
                .textured(texture.bounds(), edges::corners(source.edges()));
            self.push_wide(Command::WideRect, Some(texture), wide, site);
        }
    }
}
