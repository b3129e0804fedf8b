use std::f32::consts::FRAC_PI_2;
use std::panic::Location;

use glam::{BVec4A, Mat2, Vec2, Vec2Swizzles, Vec4, Vec4Swizzles, vec2};

use super::Canvas;
use crate::assets::{Placing, SheetFrame, Texture, Turn};
use crate::math::{Alignment, Color, Rect, Transform, edges};
use crate::report::{CallSite, ProblemKind};
use crate::stream::{Angle, Command, Kind, Meta, Quad, Quadrilateral, RecordFeatures};

const MIDDLE: Vec2 = Vec2::splat(0.5);

/// What a narrow sprite shows.
#[derive(Clone, Copy)]
struct Texels<'a> {
    texture: &'a Texture,
    source: [u16; 4],
    is_part: bool,
    is_sideways: bool,
}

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
    /// The pivot was set explicitly, so it overrides the pivot of a sheet's frame.
    has_pivot: bool,
    flip: [bool; 2],
    pub(super) tint: Color,
    pub(super) flash: [u8; 4],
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

    /// Sets the sprite's size on the canvas. By default each texel of the source is one unit. A
    /// negative side mirrors the sprite about its position.
    #[inline]
    #[must_use]
    pub const fn size(self, size: Vec2) -> Self {
        Self { size: Some(size), ..self }
    }

    /// Scales the sprite's size by a factor.
    #[inline]
    #[must_use]
    pub const fn scale(self, scale: f32) -> Self {
        self.scale_xy(Vec2::splat(scale))
    }

    /// Scales the sprite's width and height by separate factors, as for squash and stretch.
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

    /// Mirrors the sprite's image left to right. The sprite stays where it is.
    #[inline]
    #[must_use]
    pub const fn flip_x(self, flip: bool) -> Self {
        Self { flip: [flip, self.flip[1]], ..self }
    }

    /// Mirrors the sprite's image top to bottom. The sprite stays where it is.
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

    /// Mixes `color` into the sprite by the colour's alpha, as for a hit flash. The sprite stays as
    /// translucent as it was. It needs no material, so the sprite stays in its batch.
    #[inline]
    #[must_use]
    pub fn flash(self, color: Color) -> Self {
        Self { flash: color.to_rgba8(), ..self }
    }

    /// This sprite, mirrored about its diagonal and then flipped in x and y as given.
    pub(crate) fn transposed(self, [x, y]: [bool; 2]) -> Self {
        self.rotation(self.rotation + FRAC_PI_2).flip_x(y).flip_y(!x)
    }

    /// A copy to pass to a slow path, so that the fast path can keep the sprite in registers.
    #[inline(always)]
    pub(super) fn copied(&self) -> Self {
        Self { ..*self }
    }

    #[inline(always)]
    pub(super) fn flashes(&self) -> bool {
        self.flash[3] != 0
    }

    /// This sprite, with the size and the pivot of the untrimmed, upright picture of `frame`.
    #[inline(always)]
    pub(super) fn of_whole(self, frame: &Placing) -> Self {
        // The frame's own pivot is a point of the picture, and flips with it.
        let own = Vec2::select(self.flip.into(), 1.0 - frame.pivot, frame.pivot);
        let pivot = if self.has_pivot { self.pivot } else { own };
        Self { size: Some(self.size.unwrap_or(frame.size)), pivot, has_pivot: true, ..self }
    }

    /// The sprite for the trimmed texels of `frame`, where `self` is [of its whole](Self::of_whole) picture.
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

    /// The tint as bytes; none if it has a NaN.
    pub(super) fn color(&self) -> Option<[u8; 4]> {
        (!self.tint.is_nan()).then(|| self.tint.to_rgba8())
    }

    /// The direction of the sprite's x axis, which is exact for a right angle.
    #[inline]
    fn axis(&self) -> Vec2 {
        match Angle::new(self.rotation).right_angles().filter(|_| self.rotation.is_finite()) {
            Some(count) => [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y][count],
            None => Vec2::from_angle(self.rotation),
        }
    }

    /// Where the corners of the sprite's source lie in device pixels, clockwise from the source's top left.
    #[inline]
    pub(super) fn corners(&self, transform: &Transform, texture: &Texture) -> [Vec2; 4] {
        let (placed, axis, pivot) = (self.edges(texture), self.axis(), self.pivot_point(texture));
        edges::corners(self.flipped(placed)).map(|corner| match axis == Vec2::X {
            true => transform.point(corner),
            false => transform.point(pivot + axis.rotate(corner - pivot)),
        })
    }

    /// The box that the sprite covers before rotation.
    #[inline(always)]
    fn edges(&self, texture: &Texture) -> Vec4 {
        self.part(texture, Vec4::new(0.0, 0.0, 1.0, 1.0))
    }

    #[inline(always)]
    fn pivot_point(&self, texture: &Texture) -> Vec2 {
        if self.by_corner { self.part(texture, self.pivot.xyxy()).xy() } else { self.position }
    }

    /// Where two points lie before rotation, from their `shares` of its width and height.
    #[inline(always)]
    fn part(&self, texture: &Texture, shares: Vec4) -> Vec4 {
        let natural = self.source.map_or_else(|| texture.size(), Rect::size);
        let size = self.size.unwrap_or(natural) * self.scale;
        let anchor = if self.by_corner { Vec2::ZERO } else { self.pivot };
        let reach = (shares - anchor.xyxy()) * size.xyxy();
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
        let site = Location::caller();
        if let Some(source) = sprite.whole_texels(texture) {
            let is_part = sprite.source.is_some();
            let texels = Texels { texture, source, is_part, is_sideways: false };
            let diagonal = sprite.flipped(sprite.edges(texture));
            if self.try_sprite(texels, (diagonal, sprite.pivot == MIDDLE), &sprite, site) {
                return;
            }
        }
        self.draw_unusual_sprite(texture, sprite.copied(), site);
    }

    /// Draws the texels of a frame as `sprite` places its whole picture, unless that is unusual.
    #[inline(always)]
    pub(super) fn try_frame(
        &mut self,
        texture: &Texture,
        frame: &Placing,
        sprite: Sprite,
        site: CallSite,
    ) -> bool {
        let Placing { source, is_sideways, .. } = *frame;
        let [x, y] = sprite.flip;
        let shares = Vec4::select(BVec4A::new(x, y, x, y), 1.0 - frame.diagonal, frame.diagonal);
        let sprite = sprite.of_whole(frame);
        let is_centered = shares.xy() + shares.zw() == 2.0 * sprite.pivot;
        let texels = Texels { texture, source, is_part: true, is_sideways };
        self.try_sprite(texels, (sprite.part(texture, shares), is_centered), &sprite, site)
    }

    /// Draws `texels` with their first and last corner on `diagonal` before the rotation of `sprite`. If
    /// they are `is_centered`, their middle is its pivot. False if that takes more than a narrow record.
    #[inline(always)]
    fn try_sprite(
        &mut self,
        texels: Texels,
        (mut diagonal, is_centered): (Vec4, bool),
        sprite: &Sprite,
        site: CallSite,
    ) -> bool {
        let (angle, tint) = (Angle::new(sprite.rotation), sprite.tint);
        if sprite.flashes() {
            return false;
        } else if sprite.rotation == 0.0 {
            return self.try_quad(texels, diagonal, None, tint, site);
        }
        let pivot = sprite.pivot_point(texels.texture);
        // A rotation that is not finite passes for a right angle.
        if let Some(count) = angle.right_angles() {
            let texels = Texels { is_sideways: texels.is_sideways ^ (count % 2 == 1), ..texels };
            let turned = pivot.xyxy() + angle.turn(diagonal - pivot.xyxy());
            let diagonal = if count == 0 { diagonal } else { turned };
            return sprite.rotation.is_finite() && self.try_tile(texels, diagonal, tint, site);
        } else if !is_centered {
            let arm = (diagonal + diagonal.zwxy()) * 0.5 - pivot.xyxy();
            diagonal += angle.turn(arm) - arm;
        }
        self.try_quad(texels, diagonal, Some(sprite.rotation), tint, site)
    }

    #[inline(never)]
    fn try_tile(&mut self, texels: Texels, diagonal: Vec4, tint: Color, site: CallSite) -> bool {
        self.try_quad(texels, diagonal, None, tint, site)
    }

    /// Records or culls a sprite that is turned by `rotation` about its middle. Anything odd fails a test here.
    #[inline(always)]
    fn try_quad(
        &mut self,
        Texels { texture, mut source, is_part, is_sideways }: Texels,
        diagonal: Vec4,
        rotation: Option<f32>,
        tint: Color,
        site: CallSite,
    ) -> bool {
        let transform = &self.scope.transform;
        let (rect, placed, angle) = match transform.turn {
            None => (transform.zoomed(diagonal), transform.zoomed(diagonal), rotation),
            Some(turn) => {
                let zoomed = diagonal * turn.scale;
                let twice_middle = diagonal + diagonal.zwxy();
                let placed = transform.pair(twice_middle * 0.5) + (zoomed - zoomed.zwxy()) * 0.5;
                match rotation {
                    Some(own) => (placed, placed, Some(transform.angle + own)),
                    // The shader could not move such a record of a picture.
                    None if self.is_recording() => return false,
                    None => {
                        source[0] |= Quad::ABOUT_ORIGIN;
                        (zoomed + turn.shift.xyxy(), placed, Some(transform.angle))
                    }
                }
            }
        };
        let size = (rect - rect.zwxy()).abs();
        let is_plain = size.cmpgt(Vec4::ZERO)
            & size.cmplt(Vec4::splat(Angle::MAX_EXTENT))
            & !tint.to_vec4().is_nan_mask();
        if !is_plain.all() {
            return false;
        }
        let reach = if angle.is_some() { size + size.yxwz() } else { size };
        if !self.scope.sees_around(placed + placed.zwxy(), reach) {
            self.cull();
            return true;
        }
        let meta = self.scope.meta(Kind::Sprite).with_sampler(texture);
        let meta = meta.with_if(Meta::SIDEWAYS, is_sideways);
        let meta = if let Some(angle) = angle { meta.with_angle(Angle::new(angle)) } else { meta };
        let features = RecordFeatures::WHOLE_SPRITE.union_if(RecordFeatures::PART, is_part);
        let quad = Quad { rect: rect.into(), source, color: tint.to_rgba8(), meta };
        self.push(features, Some(texture), quad, site);
        true
    }

    /// The slow path for sprites: mostly unrotated ones under a skew, or under a rotation in a picture.
    #[inline(never)]
    pub(super) fn draw_unusual_sprite(
        &mut self,
        texture: &Texture,
        sprite: Sprite,
        site: CallSite,
    ) {
        if sprite.flashes() {
            return self.flash(sprite, texture, site, move |canvas, texture, it| {
                canvas.draw_unusual_sprite(texture, it, site)
            });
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
                    .textured(texture.bounds(), edges::corners(edges::of_texels(source)));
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
                RecordFeatures::SPRITE.union_if(RecordFeatures::SOLID, meta.is(Kind::Silhouette)),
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
