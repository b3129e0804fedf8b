//! The frames of a sheet, which look as their whole, upright pictures would.

use std::panic::Location;

use glam::Vec2;

use super::{Canvas, NinePatch, Sprite};
use crate::assets::{Filter, SheetFrame, SpriteSheet, Turn};
use crate::math::{Rect, edges};
use crate::report::{CallSite, ProblemKind};
use crate::stream::{Command, Kind, Meta, Order, Quadrilateral, State, Wide};

impl Canvas {
    /// Draws one frame of `sheet`, placed as `sprite` says.
    ///
    /// The sprite's size and flips are those of the untrimmed picture, and its source is ignored.
    /// Unless it has a pivot of its own, it turns and flips about the frame's.
    #[cfg_attr(not(debug_assertions), inline(always))]
    #[track_caller]
    pub fn draw_frame(&mut self, sheet: &SpriteSheet, index: usize, sprite: Sprite) {
        self.draw_frame_from(sheet, index, sprite, Location::caller());
    }

    /// Draws one frame of `sheet` as a nine-patch. Its borders are measured in the untrimmed
    /// picture, and its source is ignored.
    #[track_caller]
    pub fn draw_frame_patch(&mut self, sheet: &SpriteSheet, index: usize, patch: NinePatch) {
        let site = Location::caller();
        let Some(frame) = sheet.frames().get(index) else {
            return self.skip(ProblemKind::NoSuchFrame, site);
        };
        let patch = patch.with_density(frame.density);
        let whole = Rect::from_top_left(Vec2::ZERO, frame.texels());
        if let Some(mut wide) =
            self.nine_patch_record(sheet.texture(), patch.source(whole), whole, site)
        {
            wide.source = frame.untrimmed_edges().into();
            self.push_wide(Command::NinePatch, Some(sheet.texture()), unpacking(wide, frame), site);
        }
    }

    #[inline(always)]
    pub(super) fn draw_frame_from(
        &mut self,
        sheet: &SpriteSheet,
        index: usize,
        sprite: Sprite,
        site: CallSite,
    ) {
        let is_sorted = self.scope.state.order == Order::LowestPoint;
        if let Some(frame) = sheet.placings.get(index)
            && (!frame.is_packed || !is_sorted && !self.needs_unpacking(sheet, frame.is_cut))
            && self.try_frame(sheet.texture(), frame, sprite, site)
        {
            return;
        }
        self.draw_unusual_frame(sheet, index, sprite.copied(), site);
    }

    #[inline(never)]
    fn draw_unusual_frame(
        &mut self,
        sheet: &SpriteSheet,
        index: usize,
        sprite: Sprite,
        site: CallSite,
    ) {
        let Some((frame, placing)) = sheet.frames().get(index).zip(sheet.placings.get(index))
        else {
            return self.skip(ProblemKind::NoSuchFrame, site);
        };
        let (texture, sprite) = (sheet.texture(), sprite.of_whole(placing));
        if !frame.is_packed() {
            return self.draw_unusual_sprite(texture, sprite.source(frame.source), site);
        } else if frame.is_blank() || self.needs_unpacking(sheet, frame.is_cut) {
            return self.draw_unpacked(sheet, index, sprite, site);
        }
        // A trimmed frame is sorted by its untrimmed bounds.
        let lowest = || edges::around(sprite.corners(&self.scope.transform, texture)).w;
        let canvas = match self.scope.state.order {
            Order::LowestPoint => {
                let state = State { order: Order::Y(lowest()), ..self.scope.state };
                self.enter_state(self.scope, state, site)
            }
            _ => self,
        };
        if !canvas.try_frame(texture, placing, sprite, site) {
            canvas.draw_unusual_sprite(texture, sprite.of_kept(frame), site);
        }
    }

    /// Whether a plain sprite of a packed frame's texels would look different here from the whole
    /// picture. The frame `is_cut` if a filter would fade its edge into the part that was trimmed.
    #[inline]
    pub(super) fn needs_unpacking(&self, sheet: &SpriteSheet, is_cut: bool) -> bool {
        // A picture may be replayed under a material.
        self.scope.state.needs_own_texture()
            || self.is_recording()
            || self.scope.state.blend == crate::math::Blend::Replace
            || is_cut && sheet.texture().sampler().filter != Filter::Nearest
    }

    /// Draws all of the untrimmed picture, and leaves it to the shader to find its texels.
    #[inline(never)]
    fn draw_unpacked(&mut self, sheet: &SpriteSheet, index: usize, sprite: Sprite, site: CallSite) {
        if sprite.flashes() {
            return self.flash(sprite, sheet, site, move |canvas, sheet, it| {
                canvas.draw_unpacked(sheet, index, it, site)
            });
        }
        let (texture, frame, transform) =
            (sheet.texture(), &sheet.frames()[index], self.scope.transform);
        let Some(color) = sprite.color() else { return self.skip(ProblemKind::NotFinite, site) };
        let meta = self.scope.meta(Kind::Sprite).with_sampler(texture);
        let wide = Quadrilateral::new(meta, sprite.corners(&transform, texture), [color; 4])
            .textured(texture.bounds(), edges::corners(frame.untrimmed_edges()));
        self.push_wide(Command::WideRect, Some(texture), unpacking(wide, frame), site);
    }
}

/// Marks a record whose texels count from the kept part of the upright `frame`.
fn unpacking(wide: impl Into<Wide>, frame: &SheetFrame) -> Wide {
    let mut wide = wide.into();
    let corners = &mut wide.corners;
    corners.texture = edges::texels(frame.source.edges());
    corners.meta = (corners.meta.with(Meta::FRAME))
        .with_if(Meta::TURNED_RIGHT, frame.turn == Turn::Right)
        .with_if(Meta::TURNED_LEFT, frame.turn == Turn::Left);
    wide
}
