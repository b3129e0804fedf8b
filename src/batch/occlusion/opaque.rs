//! Finds pixels that a record makes opaque, whatever lay under them.

use glam::{Vec2, Vec4, Vec4Swizzles};

use crate::assets::AlphaMap;
use crate::batch::trim::Memo;
use crate::math::{Blend, PixelRect, edges};
use crate::stream::{
    Bordered, Figure, FrameTexture, Ink, Kind, Meta, Narrow, NinePatchRecord, Options, Quad,
    Quadrilateral, Shape, Slab, State, Stream, Wide,
};

/// An upper bound on the rounding difference between the GPU's positions and ours, in pixels.
pub(super) const SLACK: f32 = 1.0 / 2048.0;

/// Just under half a pixel. The coverage that the difference leaves out is too small to see.
const NEARLY_HALF: f32 = 0.499;

/// The pixels in which an opaque record drawn in `state` hides all before it.
#[inline]
pub(super) fn reach(stream: &Stream, state: &State) -> Option<PixelRect> {
    let is_plain = matches!(state.blend, Blend::Normal | Blend::Replace)
        && state.material.is_none()
        && state.ink == Ink::Plain
        && !state.options.has(Options::RED_IS_OPACITY);
    let clip = is_plain.then_some(state.clip)?;
    if clip.slabs.count == 0 {
        return Some(clip.rect);
    }
    let (bounds, radii) = Slab::upright_round(stream.states.slabs(clip.slabs))?;
    Some(soft(bounds, radii.max_element()).intersect(clip.rect))
}

/// The pixels that lie wholly in an anti-aliased box, whose corners have at most this `radius`.
#[inline]
fn soft(bounds: Vec4, radius: f32) -> PixelRect {
    // An arc passes its corner at 1 - √½ of its radius along each axis.
    rounded(edges::grow(bounds, -0.3 * radius - f32::from(radius > 0.0) - NEARLY_HALF))
}

/// The pixels of a box with hard edges, as `place_hard` chooses them, if it may be off by `slack`.
#[inline]
fn hard(bounds: Vec4, slack: f32) -> PixelRect {
    rounded(edges::grow(edges::ordered(bounds), -slack) - 0.5 / 256.0)
}

#[inline(always)]
fn rounded(edges: Vec4) -> PixelRect {
    const FAR: Vec4 = Vec4::splat((1 << 21) as f32);
    PixelRect::nearest(edges.max(-FAR).min(FAR))
}

/// The pixels of `clip` that a record within `bounds` can change.
#[inline(always)]
pub(super) fn ink(bounds: Vec4, clip: Vec4) -> PixelRect {
    PixelRect::nearest(edges::grow(bounds, NEARLY_HALF).max(clip.xyxy()).min(clip.zwzw()))
}

#[derive(Default)]
pub(super) struct OpaqueParts(Memo);

impl OpaqueParts {
    /// The texels of `source` between which a filter finds nothing but opaque ones.
    #[inline]
    fn texels(&mut self, texture: &FrameTexture, source: [u16; 4]) -> Option<Vec4> {
        let snapshot = texture.snapshot()?;
        let all = edges::of_texels(source);
        if snapshot.alpha()?.is_opaque {
            return Some(all);
        }
        (!texture.sampler.mipmaps).then_some(())?;
        let opaque = edges::of_texels(self.0.get(snapshot, source, AlphaMap::opaque)?);
        let inner = Vec4::select(opaque.cmpeq(all), all, edges::grow(opaque, -1.0));
        edges::meet(inner, inner).then_some(inner)
    }

    /// The pixels that `record` makes opaque, if its position may be off by `slack` pixels.
    #[inline]
    pub fn narrow(
        &mut self,
        record: Narrow,
        texture: Option<&FrameTexture>,
        slack: f32,
    ) -> Option<PixelRect> {
        let (rect, meta) = (Vec4::from(record.rect), record.meta);
        (record.color[3] == 255 && !meta.has(Meta::NO_ALPHA) && meta.number() == 0).then_some(())?;
        // An ellipse is treated as a box whose corner radius is half its longer side, which is safe.
        let oval = || edges::size(rect).max_element() * 0.5;
        let (radius, rim) = match meta.kind() {
            Kind::Solid => return Some(hard(rect, slack)),
            Kind::Sprite => {
                let quad = record.get::<Quad>();
                let texels = self.texels(texture?, quad.source)?;
                return Some(hard(quad.place_of(texels), slack));
            }
            Kind::Box | Kind::Oval if record.get::<Shape>().stroke.get() == 0.0 => {
                (if meta.is(Kind::Box) { record.get::<Shape>().radius.get() } else { oval() }, 0.0)
            }
            Kind::BorderedBox | Kind::BorderedOval => {
                let Bordered { radius, border, border_color, .. } = record.get();
                let [radius, border] = [radius, border].map(|it| f32::from(it) / 256.0);
                let radius = if meta.is(Kind::BorderedBox) { radius } else { oval() };
                (radius, if border_color[3] == 255 { 0.0 } else { border + 1.0 })
            }
            _ => return None,
        };
        Some(soft(edges::grow(rect, -rim), radius))
    }

    pub fn wide(&mut self, mut wide: Wide, texture: Option<&FrameTexture>) -> Option<PixelRect> {
        let (meta, [a, b, c, d]) = (wide.corners.meta, wide.corners.points());
        let is_upright = a.y == b.y && b.x == c.x && c.y == d.y && d.x == a.x;
        let is_whole = |it: &FrameTexture| {
            it.snapshot().and_then(|it| it.alpha()).is_some_and(|it| it.is_opaque)
        };
        let is_plain = meta.has(Meta::WIDE) && !meta.has(Meta::NO_ALPHA | Meta::FRAME);
        (is_upright && is_plain && wide.corners.color[3] == 255).then_some(())?;
        let bounds = edges::between(a, c);
        match meta.kind() {
            Kind::Sprite if meta.has(Meta::NINE_PATCH) && !is_whole(texture?) => {
                let NinePatchRecord { source, borders, size, .. } = *wide.get_mut();
                let inwards = Vec4::from(borders) * Vec4::new(1.0, 1.0, -1.0, -1.0);
                let middle = PixelRect::around(Vec4::from(source) + inwards);
                let middle = Some(middle).filter(|it| !it.is_empty())?.edges();
                (self.texels(texture?, edges::texels(middle))? == middle).then_some(())?;
                let scale = (c - a) / size;
                Some(soft(edges::ordered(bounds + inwards * edges::between(scale, scale)), 1.0))
            }
            Kind::Sprite | Kind::Solid => {
                let Quadrilateral { colors, .. } = *wide.get_mut();
                let is_opaque = colors.iter().all(|color| color[3] == 255);
                (is_opaque && texture.is_none_or(is_whole)).then(|| hard(bounds, SLACK))
            }
            Kind::Box => {
                let Figure { form, aspect, band, border, last_color, border_color, .. } =
                    *wide.get_mut();
                let has_opaque_stops = !meta.has(Meta::GRADIENT) || last_color[3] == 255;
                (band == 0.0 && has_opaque_stops && !meta.has(Meta::TABLE)).then_some(())?;
                let rim = if border_color[3] == 255 { 0.0 } else { border + 1.0 };
                let [radius, rim] =
                    (Vec2::new(Vec4::from(form).max_element(), rim) * aspect.max(1.0)).to_array();
                // A figure's corners include the anti-aliased fringe.
                Some(soft(edges::grow(edges::ordered(bounds), -0.5 - rim), radius))
            }
            _ => None,
        }
    }
}
