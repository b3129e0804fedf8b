//! Puts the quads of glyphs on the screen, as records.

use bytemuck::cast;
use glam::{Vec2, Vec4, Vec4Swizzles, vec2};

use super::effects::Coloring;
use super::glyphs::first_phase;
use super::writer::{Anchor, Writer};
use crate::assets::Texture;
use crate::math::{edges, nearest};
use crate::stream::{
    Angle, Arenas, Field, Ink, Kind, Meta, Narrow, Quad, Quadrilateral, RecordFeatures, Wide,
};
use crate::text::{Edges, PHASES, Sampling, Strip};

/// How the records of one strip are made.
#[derive(Clone, Copy)]
struct Stamp {
    field: Field,
    /// The bits that are kept of a quad's colour and meta, and those that are added.
    kept: u64,
    added: u64,
}

impl Stamp {
    #[inline(always)]
    fn new(field: Field, [kept, added]: [u32; 2], meta: Meta) -> Self {
        Self { field, kept: cast([kept, 0]), added: cast([added, cast(meta)]) }
    }

    #[inline(always)]
    fn record(self, quad: &Quad, rect: Vec4) -> Quad {
        let [.., tail]: [u64; 4] = cast(*quad);
        let [color, meta]: [u32; 2] = cast(tail & self.kept | self.added);
        Quad {
            rect: rect.into(),
            source: self.field.beside(quad.source),
            color: cast(color),
            meta: cast(meta),
        }
    }
}

impl Coloring {
    /// The colour bits to keep and to add. A colour glyph keeps its colours, and takes only the alpha.
    #[inline]
    fn bits(self, strip: &Strip) -> [u32; 2] {
        let when = |condition: bool, bits: [u8; 4]| u32::from(condition) * cast::<_, u32>(bits);
        let is_own = strip.has_colors && !self.is_effect;
        let opaque = when(self.fading.is_opaque && !self.is_effect, [0, 0, 0, 255]);
        [
            when(is_own, [255; 4]),
            when(!is_own, self.color) | opaque | when(strip.is_color, [255, 255, 255, 0]),
        ]
    }
}

/// The features that a strip's records need, their meta, and their distance field parameters.
#[inline(always)]
fn needs(strip: &Strip, flags: u32) -> (RecordFeatures, Meta, Field) {
    let (meta, smooth) = (Meta::new(Kind::Glyph).with(flags), RecordFeatures::WHOLE_SPRITE);
    match strip.sampling {
        Sampling::Exact(_) => (RecordFeatures::TEXTURE, meta, Field::NONE),
        Sampling::Nearest => {
            (RecordFeatures::TEXTURE | RecordFeatures::SNAP, meta.with(Meta::NEAREST), Field::NONE)
        }
        Sampling::Linear => (smooth, meta, Field::NONE),
        Sampling::Field(field) => (smooth | RecordFeatures::FIELD, meta, field),
    }
}

impl Writer<'_> {
    #[inline(always)]
    pub fn strip(
        &mut self,
        (strip, quads): (&Strip, &[Quad]),
        page: &Texture,
        anchor: &Anchor,
        coloring: Coloring,
    ) {
        let (transform, (features, meta, field)) =
            (&self.scope.transform, needs(strip, self.flags));
        let on_canvas = anchor.on_canvas + strip.origin;
        let Some(zoom) = transform.zoom else {
            return self.each((strip, quads), page, coloring, (1.0, on_canvas));
        };
        let baseline = anchor.y
            + nearest(f64::from(strip.origin.y - anchor.baseline) * f64::from(zoom)) as f32;
        let (scale, origin) = match strip.sampling {
            Sampling::Exact(_) => {
                let x = anchor.x.wrapping_add(first_phase(strip.origin, zoom));
                (1.0, vec2((x >> PHASES.ilog2()) as f32, baseline))
            }
            Sampling::Linear => (zoom, transform.point(on_canvas).with_y(baseline)),
            _ => (zoom, transform.point(on_canvas)),
        };
        let core = strip.core * scale + edges::between(origin, -origin);
        if !core.cmplt(self.scope.limits).all() || coloring.fading.margins != [0; 2] {
            self.each((strip, quads), page, coloring, (scale, origin));
        } else if self.open_strip(strip, features, page, quads.len()) {
            let (stamp, origin) =
                (Stamp::new(field, coloring.bits(strip), meta), edges::between(origin, origin));
            let record =
                move |quad: &Quad| stamp.record(quad, Vec4::from(quad.rect) * scale + origin);
            self.stream.arenas.narrows.extend(quads.iter().map(record).map(Narrow::from));
        }
    }

    #[inline(always)]
    fn open_strip(
        &mut self,
        strip: &Strip,
        features: RecordFeatures,
        page: &Texture,
        count: usize,
    ) -> bool {
        let mut ink = Ink::Plain;
        match strip.sampling {
            Sampling::Exact(Edges::Rgb | Edges::Bgr) if !strip.is_color => ink = self.lcd_ink(),
            Sampling::Field(field) => self.stream.begin_field(field),
            _ => {}
        }
        self.open(ink, features, Some(page), count)
    }

    /// Draws those of `quads` that are wanted and in view. The scale and the origin bring them to the
    /// screen, or else to the canvas, if its transform is more than a zoom.
    #[inline(never)]
    fn each(
        &mut self,
        (strip, quads): (&Strip, &[Quad]),
        page: &Texture,
        coloring: Coloring,
        (scale, origin): (f32, Vec2),
    ) {
        let (scope, transform, (mut features, mut meta, field)) =
            (self.scope, &self.scope.transform, needs(strip, self.flags));
        let is_small = |zoom: &f32| self.text_size * zoom < Angle::MAX_EXTENT / 4.0;
        let turned = transform.uniform_scale.filter(|it| is_small(it) && !transform.is_mirrored());
        let is_wide = transform.zoom.is_none() && turned.is_none();
        let turned = turned.filter(|_| transform.zoom.is_none());
        if coloring.fading.max_alpha > 0 && field == Field::NONE {
            meta = meta.with_kind(Kind::Silhouette);
            features |= RecordFeatures::SPRITE | RecordFeatures::SOLID;
        }
        let meta = turned.map_or(meta, |_| meta.with_angle(Angle::new(transform.angle)));
        let (stamp, origin) =
            (Stamp::new(field, coloring.bits(strip), meta), edges::between(origin, origin));
        // A quad's rectangle, and its bounding box on the screen.
        let place = move |quad: &Quad| {
            let placed = Vec4::from(quad.rect) * scale + origin;
            match turned {
                Some(zoom) => {
                    let middle = transform.pair((placed + placed.zwxy()) * 0.5);
                    let half = (placed - placed.zwxy()) * (0.5 * zoom);
                    (middle + half, middle + half + half.yxwz())
                }
                None if is_wide => (placed, edges::around(transform.corners(placed))),
                None => (placed, placed),
            }
        };
        let record = move |quad: &Quad| {
            let (rect, bounds) = place(quad);
            let mut record = stamp.record(quad, rect);
            let alpha = if strip.has_colors { quad.color[3] } else { coloring.style_alpha };
            let is_wanted = coloring.fading.margins == [0; 2]
                || coloring.fading.takes(alpha, &mut record.color);
            (is_wanted && scope.sees(bounds)).then_some(record)
        };
        let Some(first) = quads.iter().position(|quad| record(quad).is_some()) else { return };
        let quads =
            &quads[first..=quads.iter().rposition(|quad| record(quad).is_some()).unwrap_or(first)];
        if !self.open_strip(
            strip,
            features.union_if(RecordFeatures::WIDE, is_wide),
            page,
            quads.len(),
        ) {
            return;
        }
        let Arenas { narrows, wides, .. } = &mut self.stream.arenas;
        if is_wide {
            wides.extend(quads.iter().filter_map(record).map(
                |Quad { rect, source, color, meta }| {
                    // A field's bits are in the top of each edge.
                    let size = Vec4::from(source.map(|edge| f32::from(edge % Field::LEAST_BIT)));
                    let wide = Quadrilateral::new(meta, transform.corners(rect.into()), [color; 4]);
                    Wide::from(wide.textured(source, edges::corners(size - size.xyxy())))
                },
            ));
        } else if coloring.fading.margins == [0; 2] {
            // Between two glyphs of a line that are in view, few are not.
            narrows.extend(
                quads.iter().map(move |quad| Narrow::from(stamp.record(quad, place(quad).0))),
            );
        } else {
            narrows.extend(quads.iter().filter_map(record).map(Narrow::from));
        }
    }
}
