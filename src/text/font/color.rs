//! Finds colour glyphs: bitmaps (CBDT, sbix) and layers (COLR).

use glam::{Affine2, Vec2Swizzles, Vec4, Vec4Swizzles, vec2};
use skrifa::bitmap::{BitmapData, Origin};
use skrifa::color::{Brush, ColorGlyph, ColorPainter, CompositeMode, Transform};
use skrifa::metrics::BoundingBox;
use skrifa::prelude::Size;
use skrifa::{GlyphId, MetadataProvider};

use super::data::FaceData;
use super::outline::{self, Polygons};
use crate::math::edges;

/// The longest side of a glyph's PNG image.
const MAX_STRIKE_SIDE: u32 = 2048;
/// Curves are flattened to a tolerance in pixels, so layers are measured at the largest size drawn.
const SURVEY_SIZE: f32 = 512.0;
/// The palette index that stands for the colour of the text.
const TEXT_COLOR: u16 = 0xffff;

/// A glyph's embedded bitmap at one of the sizes that the face holds.
pub(crate) struct BitmapStrike<'a> {
    pub png: &'a [u8],
    /// Left, top, right and bottom, in ems with y pointing down from the baseline.
    pub area: Vec4,
}

impl FaceData {
    /// Whether the face has colour glyphs.
    pub fn has_color(&self) -> bool {
        self.tables().has_color
    }

    /// The glyph's COLR layers, if it has any.
    pub fn layers(&self, glyph: u16) -> Option<ColorGlyph<'_>> {
        self.tables().font.color_glyphs().get(glyph.into())
    }

    /// The glyph's embedded bitmap that best suits `size` pixels to the em.
    pub fn strike(&self, glyph: u16, size: f32) -> Option<BitmapStrike<'_>> {
        let image = self
            .tables()
            .font
            .bitmap_strikes()
            .glyph_for_size(Size::new(size.ceil()), glyph.into())?;
        let BitmapData::Png(png) = image.data else { return None };
        // The size in the PNG's own header decides what decoding it would cost.
        let sides = png.get(16..24)?.as_chunks().0;
        let is_small = sides.iter().all(|side| u32::from_be_bytes(*side) <= MAX_STRIKE_SIDE);
        let (width, height) = (image.width as f32, image.height as f32);
        let top = -image.inner_bearing_y
            - if image.placement_origin == Origin::BottomLeft { height } else { 0.0 };
        let area = vec2(image.inner_bearing_x, top).xyxy() + Vec4::new(0.0, 0.0, width, height);
        (is_small && image.ppem_y > 0.0 && width * height > 0.0)
            .then(|| BitmapStrike { png, area: area / image.ppem_y })
    }

    /// The bounding box of a colour glyph, as `ink` gives it. None for any other glyph.
    pub fn color_ink(&self, glyph: u16) -> Option<Vec4> {
        if !self.has_color() {
            return None;
        }
        let Some(layers) = self.layers(glyph) else {
            return Some(self.strike(glyph, f32::MAX)?.area);
        };
        let location = self.tables().location;
        if let Some(BoundingBox { x_min, y_min, x_max, y_max }) =
            layers.bounding_box(location, Size::unscaled())
        {
            let area = Vec4::new(x_min, -y_max, x_max, -y_min) / self.metrics().units_per_em;
            return area.xy().cmplt(area.zw()).all().then_some(area);
        }

        Some(self.survey(&layers)?.extent? / SURVEY_SIZE)
    }

    /// Whether one of the glyph's layers has the colour of the text.
    pub(super) fn paints_text_color(&self, glyph: u16) -> bool {
        self.layers(glyph)
            .and_then(|layers| self.survey(&layers))
            .is_some_and(|it| it.has_text_color)
    }

    fn survey(&self, layers: &ColorGlyph) -> Option<Survey<'_>> {
        let transforms = Transforms::new(self, Affine2::from_scale(vec2(SURVEY_SIZE, SURVEY_SIZE)));
        let mut survey = Survey { face: self, transforms, extent: None, has_text_color: false };
        layers.paint(self.tables().location, &mut survey).ok().map(|()| survey)
    }
}

/// The nested transforms of a layered glyph.
pub(crate) struct Transforms {
    units_per_em: f32,
    current: Affine2,
    outer: Vec<Affine2>,
}

impl Transforms {
    pub fn new(face: &FaceData, from_ems: Affine2) -> Self {
        let units_per_em = face.metrics().units_per_em;
        let current = from_ems * Affine2::from_scale(vec2(1.0, -1.0) / units_per_em);
        Self { units_per_em, current, outer: Vec::new() }
    }

    /// The transform to pixels from font units with y up, which paints and clip boxes are given in.
    pub fn of_units(&self) -> Affine2 {
        self.current
    }

    /// The flattened outline of a glyph of `face`, in pixels.
    pub fn glyph(&self, face: &FaceData, glyph: GlyphId) -> Polygons {
        let of_ems = self.current * Affine2::from_scale(vec2(1.0, -1.0) * self.units_per_em);
        face.own_outline(glyph.to_u32() as u16).unwrap_or_default().transformed(of_ems).flattened()
    }

    pub fn push(&mut self, Transform { xx, yx, xy, yy, dx, dy }: Transform) {
        self.outer.push(self.current);
        self.current *= Affine2::from_cols_array(&[xx, yx, xy, yy, dx, dy]);
    }

    pub fn pop(&mut self) {
        self.current = self.outer.pop().unwrap_or(self.current);
    }
}

/// Finds the bounding box of a glyph's layers, and whether any layer has the colour of the text.
struct Survey<'a> {
    has_text_color: bool,
    face: &'a FaceData,
    transforms: Transforms,
    extent: Option<Vec4>,
}

impl ColorPainter for Survey<'_> {
    fn push_clip_glyph(&mut self, glyph: GlyphId) {
        let own = outline::bounds(&self.transforms.glyph(self.face, glyph));
        self.extent = own.into_iter().chain(self.extent).reduce(edges::union);
    }

    fn fill(&mut self, brush: Brush) {
        self.has_text_color |= match brush {
            Brush::Solid { palette_index, .. } => palette_index == TEXT_COLOR,
            Brush::LinearGradient { color_stops, .. }
            | Brush::RadialGradient { color_stops, .. }
            | Brush::SweepGradient { color_stops, .. } => {
                color_stops.iter().any(|stop| stop.palette_index == TEXT_COLOR)
            }
        };
    }

    fn push_transform(&mut self, transform: Transform) {
        self.transforms.push(transform);
    }

    fn pop_transform(&mut self) {
        self.transforms.pop();
    }

    fn push_clip_box(&mut self, _: BoundingBox) {}
    fn pop_clip(&mut self) {}
    fn push_layer(&mut self, _: CompositeMode) {}
}
