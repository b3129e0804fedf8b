//! Trims sprites to their visible texels. Every batching mode trims, so that all modes round alike.

use glam::{Vec2, Vec4, Vec4Swizzles};

use crate::assets::{AlphaMap, Snapshot};
use crate::math::{PixelRect, edges};
use crate::stream::{FrameTexture, Kind, Meta, Narrow, Quad, Quadrilateral, Wide};

/// A smaller sprite is shaded in less time than trimming it would take.
const LEAST_PIXELS: f32 = 256.0;

/// A direct-mapped cache of one alpha-map query, keyed by texture version and source rectangle.
#[derive(Default)]
pub(super) struct Memo(Vec<([u64; 3], [u16; 4])>);

impl Memo {
    const BITS: u32 = 11;

    /// What `find` gives for `source` in `snapshot`, if that has a map of its alpha.
    #[inline]
    pub fn get(
        &mut self,
        snapshot: &Snapshot,
        source: [u16; 4],
        find: fn(&AlphaMap, PixelRect) -> PixelRect,
    ) -> Option<[u16; 4]> {
        let key = [snapshot.id(), snapshot.version(), bytemuck::cast(source)];
        let mixed = key[0].wrapping_mul(0x2545_f491_4f6c_dd1d) ^ key[2] ^ key[2] >> 29;
        let index = (mixed.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - Self::BITS)) as usize;
        if self.0.get(index).is_none_or(|(known, _)| *known != key) {
            let [x0, y0, x1, y1] = source.map(i32::from);
            let PixelRect { x0, y0, x1, y1 } =
                find(snapshot.alpha()?, PixelRect { x0, y0, x1, y1 });
            self.0.resize(1 << Self::BITS, Default::default());
            self.0[index] = (key, [x0, y0, x1, y1].map(|edge| edge as u16));
        }
        Some(self.0[index].1)
    }
}

impl Default for Trimmer {
    fn default() -> Self {
        Self { visible: Memo::default(), first_cut: usize::MAX, is_for_any_transform: false }
    }
}

pub(super) struct Trimmer {
    visible: Memo,
    /// The index in the stream's own arena from which records were already trimmed, by occlusion culling.
    pub first_cut: usize,
    /// The records will be drawn under a transform that is not known yet.
    pub is_for_any_transform: bool,
}

/// Whether any sprite of `texture` can be trimmed.
#[inline]
pub(super) fn has_transparent_texels(texture: &FrameTexture) -> bool {
    texture.snapshot().and_then(Snapshot::alpha).is_some_and(|alpha| alpha.has_transparent_texels)
}

fn is_sprite(meta: Meta) -> bool {
    meta.is(Kind::Sprite) || meta.is(Kind::Silhouette)
}

impl Trimmer {
    /// Whether `record` is large enough to be worth a look.
    #[inline(always)]
    pub fn is_large(&self, record: &Narrow) -> bool {
        record.area() >= LEAST_PIXELS || self.is_for_any_transform
    }

    /// Whether a sprite of the whole of `texture` has a transparent margin to trim.
    #[inline]
    pub fn has_margin(&mut self, texture: &FrameTexture) -> bool {
        let [width, height] =
            texture.snapshot().map_or([0; 2], |it| it.size().map(|side| side as u16));
        self.part(texture, [0, 0, width, height], || f32::MAX, false).is_some()
    }

    /// A function that trims the transparent margins off large narrow records of `texture`.
    #[inline(always)]
    pub fn narrows(&mut self, texture: &FrameTexture) -> impl FnMut(&Narrow) -> Option<Quad> {
        // Most sprites have the source of the one before.
        let mut last = (0_u64, None);
        #[inline(always)]
        move |record| {
            let quad = Some(record.get::<Quad>())
                .filter(|it| self.is_large(record) && is_sprite(it.meta))?;
            if last.0 != bytemuck::cast::<_, u64>(quad.source) {
                let size = || edges::size(quad.rect.into()).abs().min_element();
                let is_tile = self.is_for_any_transform || quad.turns_about_origin();
                let part = self.part(texture, quad.texels(), size, is_tile);
                let key = if texture.sampler.mipmaps { 0 } else { bytemuck::cast(quad.source) };
                last = (key, part.map(|it| quad.part(it)));
            }
            last.1.map(|part| quad.cut_to(part))
        }
    }

    /// Trims the transparent margins off a wide record of `texture`, if it is large and has any.
    pub fn wide(&mut self, mut wide: Wide, texture: &FrameTexture) -> Option<Wide> {
        let is_large = self.is_for_any_transform || wide.shaded_pixels() >= LEAST_PIXELS;
        let Quadrilateral { corners, texels, .. } = wide.get_mut();
        let (meta, [a, b, _, d]) = (corners.meta, corners.points());
        (is_large && is_sprite(meta) && !meta.has(Meta::MESH | Meta::SURFACE | Meta::NINE_PATCH))
            .then_some(())?;
        let (shown, all) = (edges::between(texels[0], texels[2]), corners.texture.map(f32::from));
        let is_upright = (a.x == d.x && a.y == b.y) || (a.x == b.x && a.y == d.y);
        let is_tile = self.is_for_any_transform || !is_upright;
        let part = if meta.has(Meta::FRAME) {
            // The texture holds all that is visible of the frame.
            let is_turned = meta.has(Meta::TURNED_LEFT | Meta::TURNED_RIGHT);
            let kept = edges::size(all.into());
            let kept = if is_turned { Vec2::new(kept.y, kept.x) } else { kept };
            with_margin(edges::between(Vec2::ZERO, kept), 1.0, shown, is_tile)?
        } else {
            // Along an axis on which it reaches past the texture's edge, any texel may show anywhere.
            let is_inside =
                shown.xy().cmpge(Vec2::ZERO) & shown.zw().cmple(Vec2::new(all[2], all[3]));
            let is_inside = glam::BVec4A::new(is_inside.x, is_inside.y, is_inside.x, is_inside.y);
            let read = edges::grow(PixelRect::around(shown).edges(), 1.0);
            let read = Vec4::select(is_inside, edges::intersection(read, all.into()), all.into());
            let size = a.distance(b).min(a.distance(d))
                * (edges::size(read) / edges::size(shown)).min_element();
            let part = self.part(texture, edges::texels(read), || size, false)?;
            let part = Vec4::select(is_inside, part, shown);
            with_margin(part, 0.0, shown, is_tile)?
        };
        let shares = (part - shown.xyxy()) / (shown.zwzw() - shown.xyxy());
        let at = |share: Vec2| a + (b - a) * share.x + (d - a) * share.y;
        // A side that stays must stay to the last bit.
        let [old, mut new] = [corners.points(), edges::corners(shares).map(at)];
        if is_upright {
            for (new, old) in new.iter_mut().zip(old) {
                *new = Vec2::select((*new - old).abs().cmplt(Vec2::splat(1e-3)), old, *new);
            }
        }
        corners.set_points(new);
        *texels = edges::corners(part);
        Some(wide)
    }

    /// The part of `source` that a sprite must keep, if that is less than all. The sprite's shorter side
    /// is `size` pixels.
    #[inline]
    fn part(
        &mut self,
        texture: &FrameTexture,
        source: [u16; 4],
        size: impl FnOnce() -> f32,
        is_tile: bool,
    ) -> Option<Vec4> {
        let visible = self.visible.get(texture.snapshot()?, source, AlphaMap::visible)?;
        (visible != source).then_some(())?;
        let (visible, source) = (edges::of_texels(visible), edges::of_texels(source));
        // Filtering reaches one texel. Mipmap texels are wider, and not aligned with the source.
        let margin = match texture.sampler.mipmaps {
            true if self.is_for_any_transform => return None,
            true => 8.0 * (edges::size(source).max_element() / size()).ceil(),
            false => 1.0,
        };
        with_margin(visible, margin, source, is_tile)
    }
}

/// What `visible` and a `margin` round it leave of `source`, if that is less than all. A tile that may
/// be turned keeps every edge that its neighbours share, or pinholes would open along it.
#[inline]
fn with_margin(visible: Vec4, margin: f32, source: Vec4, is_tile: bool) -> Option<Vec4> {
    let part = edges::intersection(edges::grow(visible, margin), source);
    let is_enclosed = || edges::holds(edges::grow(source, -0.5), visible);
    (part != source && edges::meet(part, part) && (!is_tile || is_enclosed())).then_some(part)
}
