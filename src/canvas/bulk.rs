//! Many sprites of one sheet in one call.

use std::borrow::Borrow;
use std::panic::Location;
use std::sync::Arc;

use glam::{Vec4, Vec4Swizzles};

use super::{Canvas, Sprite};
use crate::assets::SpriteSheet;
use crate::math::edges;
use crate::report::limits::MAX_FRAME_BYTES;
use crate::report::{CallSite, ProblemKind};
use crate::stream::{
    Block, Blocks, BulkSprite, Geometry, Kind, Meta, Order, ParticleDraw, Placement, total_pixels,
};

/// Fewer sprites than this are not worth a draw call, so they become ordinary records.
const FEWEST: usize = 128;

impl Canvas {
    /// Draws many sprites of one sheet in order, from a slice or an iterator. The result equals one
    /// [`draw_frame`](Self::draw_frame) for each, at a fraction of the cost.
    ///
    /// A sprite that holds a NaN, or whose frame the sheet lacks, is skipped and reported. Under
    /// [`y_sorted`](Self::y_sorted), in a picture, in a call of fewer than 128, and from trimmed or
    /// turned frames under a material, a normal map or `Replace`, each costs as much as a call of
    /// its own.
    ///
    /// ```
    /// # use quadrille::prelude::*;
    /// let sheet = SpriteSheet::from(Texture::new(Image::filled(2, 2, Color::WHITE)?));
    /// let seed = |i| BulkSprite::at(Vec2::from_angle(i as f32) * (i as f32).sqrt() + 200.0);
    /// let mut headless = Headless::new(Config::new())?;
    /// headless.render(|canvas| canvas.draw_sprites(&sheet, (0..10_000).map(seed)))?;
    /// assert_eq!(headless.stats().draw_calls, 1);
    /// # Ok::<(), quadrille::Error>(())
    /// ```
    #[track_caller]
    pub fn draw_sprites(
        &mut self,
        sheet: &SpriteSheet,
        sprites: impl IntoIterator<Item = impl Borrow<BulkSprite>>,
    ) {
        let site = Location::caller();
        let mut sprites = sprites.into_iter().map(|sprite| *sprite.borrow());
        let mut continues_call = false;
        // Sprites that are culled or skipped take no memory, so the count must end an endless call.
        for _ in 0..MAX_FRAME_BYTES / size_of::<[BulkSprite; Blocks::SPRITES]>() {
            if self.stream().is_full() {
                break;
            }
            let mut block = self.stream().externals.blocks.take();
            let records = Arc::make_mut(&mut block);
            records.extend(sprites.by_ref().take(Blocks::SPRITES));
            let is_last = records.len() < Blocks::SPRITES;
            continues_call |= self.draw_block(sheet, block, continues_call, site);
            if is_last {
                return;
            }
        }
        if sprites.next().is_some() {
            self.skip(ProblemKind::FrameFull, site);
        }
    }

    /// Draws a block. True if it became an external draw; `continues_call` if one earlier in the call did.
    fn draw_block(
        &mut self,
        sheet: &SpriteSheet,
        mut block: Block,
        continues_call: bool,
        site: CallSite,
    ) -> bool {
        let mut bounds = None;
        if let Some(density) =
            self.bulk_density(sheet, if continues_call { FEWEST } else { block.len() })
        {
            if density != 1.0 {
                Arc::make_mut(&mut block).iter_mut().for_each(|sprite| sprite.scale /= density);
            }
            bounds = self.drop_invalid(sheet, Arc::make_mut(&mut block), site);
        } else {
            for it in block.iter() {
                let sprite = Sprite::at(it.position).scale(it.scale).rotation(it.radians());
                self.draw_frame_from(sheet, it.frame.into(), sprite.tint(it.tint.into()), site);
            }
        }
        let Some(bounds) = bounds else {
            self.stream().externals.blocks.give_back(block);
            return false;
        };
        let geometry = Geometry::Sprites { block: block.clone(), continues_call };
        let is_drawn = self.push_bulk(sheet, (geometry, bounds), continues_call, site);
        self.stream().externals.blocks.keep(block);
        is_drawn
    }

    /// Draws a block of particles that stay within `bounds`, in the scope's coordinates. True if drawn.
    pub(crate) fn draw_particle_block(
        &mut self,
        sheet: &SpriteSheet,
        (draw, bounds): (ParticleDraw, Vec4),
        continues_call: bool,
        site: CallSite,
    ) -> bool {
        let corners = self.scope.transform.corners(bounds);
        if !corners.iter().all(|it| it.is_finite()) {
            self.skip(ProblemKind::NotFinite, site);
            return false;
        }
        self.part_in_view(edges::around(corners), draw.particles().len()).is_some_and(|bounds| {
            self.push_bulk(sheet, (Geometry::Particles(draw), bounds), continues_call, site)
        })
    }

    /// The density of `sheet`, if the shader can place `count` of its frames here and that pays.
    pub(crate) fn bulk_density(&mut self, sheet: &SpriteSheet, count: usize) -> Option<f32> {
        let state = self.scope.state;
        let needs_records = state.order == Order::LowestPoint
            || self.is_recording()
            || sheet.has_packed && self.needs_unpacking(sheet, sheet.has_cut)
            || self.stream().fills_behind(&state);
        sheet.density.filter(|_| count >= FEWEST && !needs_records)
    }

    fn push_bulk(
        &mut self,
        sheet: &SpriteSheet,
        (geometry, bounds): (Geometry, Vec4),
        continues_call: bool,
        site: CallSite,
    ) -> bool {
        let (transform, state) = (self.scope.transform, self.scope.state_id);
        let meta = self.scope.meta(Kind::Sprite).with_sampler(sheet.texture());
        let flags = bytemuck::cast(meta.with_if(Meta::WIDE, transform.uniform_scale.is_none()));
        let placement = Placement { transform, tint: Vec4::ONE, flags };
        let (table, areas) = sheet.table(self.scope.state.ignores_clear_texels());
        let texels = |it: &BulkSprite| {
            areas.get(usize::from(it.frame)).unwrap_or(&0.0) * it.scale * it.scale
        };
        let pixels = transform.affine.matrix2.determinant().abs()
            * match &geometry {
                Geometry::Sprites { block, .. } => total_pixels(block, f32::MAX, texels),
                Geometry::Particles(draw) => total_pixels(draw.particles(), f32::MAX, |it| {
                    draw.aging
                        .sprite(it, draw.now)
                        .map_or(0.0, |it| texels(&it) / draw.density.powi(2))
                }),
                _ => 0.0,
            };
        let stream = self.stream();
        let calls = stream.tally.commands;
        let textures = [sheet.texture(), table];
        stream.push_external(state, &textures, (geometry, placement), (bounds, pixels), site);
        let is_drawn = stream.tally.commands > calls;
        stream.tally.commands -= usize::from(is_drawn && continues_call);
        is_drawn
    }

    /// Takes out and reports the sprites that cannot be drawn. Returns the bounding box of the rest,
    /// unless none of them is in view.
    fn drop_invalid(
        &mut self,
        sheet: &SpriteSheet,
        sprites: &mut Vec<BulkSprite>,
        site: CallSite,
    ) -> Option<Vec4> {
        let bounds = self.valid_bounds(sheet, sprites).unwrap_or_else(|| {
            sprites.retain(|sprite| {
                let problem = match self.valid_bounds(sheet, &[*sprite]) {
                    Some(_) => return true,
                    None if usize::from(sprite.frame) < sheet.frames().len() => {
                        ProblemKind::NotFinite
                    }
                    None => ProblemKind::NoSuchFrame,
                };
                self.skip(problem, site);
                false
            });
            self.valid_bounds(sheet, sprites).unwrap_or(self.scope.reach())
        });
        self.part_in_view(bounds, sprites.len())
    }

    /// The visible part of `bounds`, the bounding box of `count` sprites. If none, they count as culled.
    fn part_in_view(&mut self, bounds: Vec4, count: usize) -> Option<Vec4> {
        if count == 0 || !self.scope.sees(bounds) {
            let state = self.scope.state_id;
            self.stream().cull(state, count);
            return None;
        }
        let view = self.scope.reach();
        Some(bounds.clamp(view.xyxy(), view.zwzw()))
    }

    /// The bounding box of `sprites` in device pixels, if all can be drawn. The loop has no branch.
    fn valid_bounds(&self, sheet: &SpriteSheet, sprites: &[BulkSprite]) -> Option<Vec4> {
        let (mut low, mut high, mut last_frame) = (Vec4::INFINITY, Vec4::NEG_INFINITY, 0);
        let mut is_nan = Vec4::ZERO.is_nan_mask();
        for sprite in sprites {
            // The last lane holds the tint's bits, and is ignored.
            let lanes = Vec4::from_array(bytemuck::pod_read_unaligned(
                &bytemuck::bytes_of(sprite)[..size_of::<Vec4>()],
            ));
            (low, high) = (low.min(lanes), high.max(lanes));
            is_nan |= lanes.is_nan_mask();
            last_frame = last_frame.max(sprite.frame);
        }
        let reach = high.z.max(-low.z) * sheet.radius;
        let local = edges::grow(edges::between(low.xy(), high.xy()), reach);
        let corners = self.scope.transform.corners(local);
        let is_valid = is_nan.bitmask() & 0b111 == 0
            && usize::from(last_frame) < sheet.frames().len()
            && corners.iter().all(|corner| corner.is_finite());
        is_valid.then(|| edges::around(corners))
    }
}
