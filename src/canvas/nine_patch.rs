use std::panic::Location;

use glam::{Vec2, Vec4, Vec4Swizzles};

use super::Canvas;
use crate::assets::Texture;
use crate::math::{Color, Rect, edges};
use crate::report::{CallSite, ProblemKind};
use crate::stream::{Command, Corners, Kind, Meta, NinePatchRecord};

/// How a texture is fitted to a rectangle as a frame: its corners keep their size, while its sides
/// and its middle stretch or repeat.
///
/// ```
/// # use quadrille::prelude::*;
/// # fn frame(canvas: &mut Canvas, skin: &Texture) {
/// let dialog = Rect::new(20.0, 20.0, 240.0, 120.0);
/// canvas.draw_nine_patch(skin, NinePatch::new(dialog, [6.0; 4]).scale(2.0).tile_x(true));
/// # }
/// # let texture = Texture::new(Image::filled(64, 64, Color::RED)?);
/// # let mut screen = Headless::new(Config::new().size(256, 256))?;
/// # screen.render(|canvas| frame(canvas, &texture))?;
/// # assert!(screen.stats().problems.is_empty());
/// # Ok::<(), quadrille::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct NinePatch {
    rect: Rect,
    borders: [f32; 4],
    source: Option<Rect>,
    scale: f32,
    tiles: [bool; 2],
    tint: Color,
}

impl NinePatch {
    /// A nine-patch over `rect`. Its `borders` are the left, top, right and bottom one, in texels.
    ///
    /// If `rect` is too small for them, all four shrink by one factor, so corners keep their shape.
    #[inline]
    pub const fn new(rect: Rect, borders: [f32; 4]) -> Self {
        Self { rect, borders, source: None, scale: 1.0, tiles: [false; 2], tint: Color::WHITE }
    }

    /// The part of the texture to draw, in texels. It must lie inside the texture.
    #[inline]
    #[must_use]
    pub const fn source(self, source: Rect) -> Self {
        Self { source: Some(source), ..self }
    }

    /// Sets the size on the canvas of one texel of a border or a tile. The default is 1.
    #[inline]
    #[must_use]
    pub const fn scale(self, scale: f32) -> Self {
        Self { scale, ..self }
    }

    /// Repeats the middle column from the left, and cuts the last copy, instead of stretching it.
    #[inline]
    #[must_use]
    pub const fn tile_x(self, tile: bool) -> Self {
        Self { tiles: [tile, self.tiles[1]], ..self }
    }

    /// Repeats the middle row from the top, and cuts the last copy, instead of stretching it.
    #[inline]
    #[must_use]
    pub const fn tile_y(self, tile: bool) -> Self {
        Self { tiles: [self.tiles[0], tile], ..self }
    }

    /// Multiplies every texel by `tint`. Its alpha fades the nine-patch.
    #[inline]
    #[must_use]
    pub const fn tint(self, tint: Color) -> Self {
        Self { tint, ..self }
    }

    /// This patch, for an image with `density` texels for each texel that the borders are measured in.
    pub(super) fn with_density(self, density: f32) -> Self {
        Self { borders: self.borders.map(|it| it * density), scale: self.scale / density, ..self }
    }
}

impl Canvas {
    /// Draws `texture` as a nine-patch, in one instance. Like a sprite, it has hard edges. None of
    /// its nine parts bleeds into another.
    #[track_caller]
    pub fn draw_nine_patch(&mut self, texture: &Texture, patch: NinePatch) {
        let (site, whole) = (Location::caller(), Rect::from_top_left(Vec2::ZERO, texture.size()));
        if let Some(wide) = self.nine_patch_record(texture, patch, whole, site) {
            self.push_wide(Command::NinePatch, Some(texture), wide, site);
        }
    }

    /// The record of a patch whose source must lie in `whole`, or else counts the call as skipped or culled.
    pub(super) fn nine_patch_record(
        &mut self,
        texture: &Texture,
        patch: NinePatch,
        whole: Rect,
        site: CallSite,
    ) -> Option<NinePatchRecord> {
        let source = patch.source.unwrap_or(whole);
        let (local, texels) = (patch.rect.edges(), source.edges());
        let borders = Vec4::from_array(patch.borders);
        let frame = borders.xy() + borders.zw();
        let is_finite = [local, texels, borders].iter().all(|edges| edges.is_finite());
        if !is_finite || !patch.scale.is_finite() || patch.tint.is_nan() {
            self.skip(ProblemKind::NotFinite, site);
            return None;
        } else if borders.min_element().min(source.size().min_element()).min(patch.scale) < 0.0 {
            self.skip(ProblemKind::Negative, site);
            return None;
        }
        let is_inside = texels.min_element() >= 0.0 && texels.zw().cmple(whole.size()).all();
        if !is_inside || frame.cmpgt(source.size()).any() {
            self.skip(ProblemKind::PatchSource, site);
            return None;
        }
        let local = edges::ordered(local);
        let size = edges::size(local);
        let is_flat = self.scope.transform.is_flat();
        if is_flat || size.min(source.size()).min_element() == 0.0 || patch.scale == 0.0 {
            self.cull();
            return None;
        }
        let extent = size / patch.scale.min((size / frame.abs()).min_element());
        if !extent.length_squared().is_finite() {
            self.skip(ProblemKind::NotFinite, site);
            return None;
        }

        let meta = (self.scope.meta(Kind::Sprite).with_sampler(texture).with(Meta::NINE_PATCH))
            .with_if(Meta::TILES_X, patch.tiles[0])
            .with_if(Meta::TILES_Y, patch.tiles[1]);
        let color = patch.tint.to_rgba8();
        let mut corners = Corners::new(meta, self.scope.transform.corners(local), color);
        corners.texture = texture.bounds();
        let (source, borders) = (texels.into(), borders.into());
        Some(NinePatchRecord { corners, source, borders, colors: [color; 3], size: extent })
    }
}
