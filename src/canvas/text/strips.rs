//! Puts the quads of glyphs on the screen, as records.

use bytemuck::cast;
use glam::{Vec4, Vec4Swizzles, vec2};

use super::effects::Coloring;
use super::glyphs::first_phase;
use super::writer::{Anchor, Writer};
use crate::assets::Texture;
use crate::math::{edges, nearest};
use crate::stream::{Angle, Field, Ink, Kind, Meta, Narrow, Quad, Quadrilateral, RecordFeatures};
use crate::text::{Edges, PHASES, Quads, Sampling, Strip};

/// How the records of one strip are made.
struct Stamp<'a> {
    ink: Ink,
    features: RecordFeatures,
    page: &'a Texture,
    meta: Meta,
    field: Field,
    /// The colour of a quad that has none. Any colour then keeps the bits of the second, and gains those
    /// of the third.
    colors: [u32; 3],
}

impl Stamp<'_> {
    #[inline(always)]
    fn record(&self, quad: &Quad, rect: Vec4) -> Quad {
        let ([plain, kept, added], own) = (self.colors, cast::<_, u32>(quad.color));
        let color = cast(if quad.color == Quads::NO_COLOR { plain } else { own } & kept | added);
        Quad { rect: rect.into(), source: self.field.beside(quad.source), color, meta: self.meta }
    }
}

impl Writer<'_> {
    #[inline]
    pub fn strip(
        &mut self,
        (strip, quads): (&Strip, &[Quad]),
        page: &Texture,
        anchor: &Anchor,
        coloring: &Coloring,
    ) {
        let (meta, field) = (Meta::new(Kind::Glyph).with(self.flags), Field::NONE);
        let (colors, features) = (coloring.bits(strip.is_color), RecordFeatures::WHOLE_SPRITE);
        let mut stamp = Stamp { ink: Ink::Plain, features, page, meta, field, colors };
        match strip.sampling {
            Sampling::Exact(edges) => {
                stamp.features = RecordFeatures::TEXTURE;
                if matches!(edges, Edges::Rgb | Edges::Bgr) && !strip.is_color {
                    stamp.ink = self.lcd_ink();
                }
            }
            Sampling::Nearest => {
                stamp.features = RecordFeatures::TEXTURE | RecordFeatures::SNAP;
                stamp.meta = meta.with(Meta::NEAREST);
            }
            Sampling::Linear => {}
            Sampling::Field(field) => {
                (stamp.field, stamp.features) = (field, features | RecordFeatures::FIELD);
                self.stream.begin_field(field);
            }
        }

        let transform = &self.scope.transform;
        let Some(zoom) = transform.zoom else {
            let origin = anchor.on_canvas + strip.origin;
            return self.each(quads, stamp, coloring, (1.0, edges::between(origin, origin)));
        };
        let pixels = |length: f32| nearest(f64::from(length) * f64::from(zoom)) as f32;
        let baseline = anchor.y + pixels(strip.origin.y - anchor.baseline);
        let (scale, origin) = match strip.sampling {
            Sampling::Exact(_) => {
                let x = anchor.x.wrapping_add(first_phase(strip.origin, zoom));
                (1.0, vec2((x >> PHASES.ilog2()) as f32, baseline))
            }
            Sampling::Linear => {
                (zoom, transform.point(anchor.on_canvas + strip.origin).with_y(baseline))
            }
            _ => (zoom, transform.point(anchor.on_canvas + strip.origin)),
        };
        let (core, origin) =
            (strip.core * scale + edges::between(origin, -origin), edges::between(origin, origin));
        if !core.cmplt(self.scope.limits).all() || coloring.only.is_some() {
            self.each(quads, stamp, coloring, (scale, origin));
        } else if self.open(stamp.ink, stamp.features, Some(page), quads.len()) {
            let record = |quad: &Quad| {
                Narrow::from(stamp.record(quad, Vec4::from(quad.rect) * scale + origin))
            };
            self.stream.arenas.narrows.extend(quads.iter().map(record));
        }
    }

    /// Draws those of `quads` that are wanted and in view. The scale and the origin bring them to the
    /// screen, or else to the canvas, if its transform is more than a zoom.
    #[inline(never)]
    fn each(
        &mut self,
        quads: &[Quad],
        mut stamp: Stamp,
        coloring: &Coloring,
        (scale, origin): (f32, Vec4),
    ) {
        let (scope, transform) = (self.scope, &self.scope.transform);
        let is_small = |zoom: &f32| self.text_size * zoom < Angle::MAX_EXTENT / 4.0;
        let turned = transform.uniform_scale.filter(|it| is_small(it) && !transform.is_mirrored());
        let is_wide = transform.zoom.is_none() && turned.is_none();
        let turned = turned.filter(|_| transform.zoom.is_none());
        if coloring.shares_of.is_some() && stamp.field == Field::NONE {
            stamp.meta = stamp.meta.with_kind(Kind::Silhouette);
            stamp.features |= RecordFeatures::SPRITE | RecordFeatures::SOLID;
        }
        if turned.is_some() {
            stamp.meta = stamp.meta.with_angle(Angle::new(transform.angle));
        }
        let (features, mut is_open) = (stamp.features.and_if(RecordFeatures::WIDE, is_wide), false);
        for quad in quads {
            let placed = Vec4::from(quad.rect) * scale + origin;
            let (rect, bounds) = match turned {
                Some(zoom) => {
                    let middle = transform.pair((placed + placed.zwxy()) * 0.5);
                    let half = (placed - placed.zwxy()) * (0.5 * zoom);
                    (middle + half, middle + half + half.yxwz())
                }
                None if is_wide => (placed, edges::around(transform.corners(placed))),
                None => (placed, placed),
            };
            let mut record = stamp.record(quad, rect);
            if !scope.sees(bounds) || !coloring.takes(quad.color, &mut record.color) {
                continue;
            } else if !is_open && !self.open(stamp.ink, features, Some(stamp.page), quads.len()) {
                return;
            }
            is_open = true;
            if is_wide {
                let wide =
                    Quadrilateral::new(stamp.meta, transform.corners(rect), [record.color; 4]);
                let texels = Vec4::from(quad.source.map(f32::from));
                let texels = edges::corners(texels - texels.xyxy());
                self.stream.arenas.wides.push(wide.textured(record.source, texels).into());
            } else {
                self.stream.arenas.narrows.push(record.into());
            }
        }
    }
}
