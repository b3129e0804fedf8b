//! One face of a font file, as layout and the rasterisers see it.

use std::sync::Arc;

use glam::Vec4;
use ttf_parser::OutlineBuilder;

use crate::assets::unique_id;
use crate::text::layout::Shaper;
use crate::{Error, ErrorKind, Result};

/// A face's measures, in ems. Offsets point down from the baseline, to the top of a stroke.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FaceMetrics {
    pub units_per_em: f32,
    /// Both are positive for an ordinary face.
    pub ascent: f32,
    pub descent: f32,
    pub line_gap: f32,
    pub underline_offset: f32,
    pub underline_thickness: f32,
    pub strike_offset: f32,
    pub strike_thickness: f32,
}

/// A face at one weight. Cheap to clone.
#[derive(Clone)]
pub(crate) struct Face(Arc<Shared>);

struct Shared {
    id: u64,
    bytes: Arc<dyn AsRef<[u8]> + Send + Sync>,
    outlines: fontdue::Font,
    metrics: FaceMetrics,
    shaper: std::sync::OnceLock<Shaper>,
}

impl Face {
    pub fn new(bytes: Vec<u8>) -> Result<Self> {
        let outlines = fontdue::Font::from_bytes(&bytes[..], fontdue::FontSettings::default())
            .map_err(|cause| {
                Error::new(ErrorKind::Corrupt, format!("not a usable font: {cause}"))
            })?;
        let line = outlines.horizontal_line_metrics(1.0);
        let line = line.ok_or_else(|| Error::new(ErrorKind::Corrupt, "the font has no metrics"))?;
        let metrics = FaceMetrics {
            units_per_em: outlines.units_per_em(),
            ascent: line.ascent,
            descent: -line.descent,
            line_gap: line.line_gap,
            underline_offset: 0.1,
            underline_thickness: 0.05,
            strike_offset: -0.3,
            strike_thickness: 0.05,
        };
        let (id, bytes) = (unique_id(), Arc::new(bytes));
        Ok(Self(Arc::new(Shared { id, bytes, outlines, metrics, shaper: Default::default() })))
    }

    /// The same only for clones.
    #[inline]
    pub fn id(&self) -> u64 {
        self.0.id
    }

    /// The whole file.
    pub fn bytes(&self) -> &Arc<dyn AsRef<[u8]> + Send + Sync> {
        &self.0.bytes
    }

    /// Its place in a collection.
    pub fn index(&self) -> u32 {
        0
    }

    /// The value of the weight axis, if the face is variable and one was chosen.
    pub fn weight(&self) -> Option<f32> {
        None
    }

    #[inline]
    pub fn metrics(&self) -> &FaceMetrics {
        &self.0.metrics
    }

    /// The glyph for `character`, if the face has one that this build can draw.
    pub fn glyph(&self, character: char) -> Option<u16> {
        Some(self.0.outlines.lookup_glyph_index(character)).filter(|glyph| *glyph != 0)
    }

    /// In font units.
    pub fn advance(&self, glyph: u16) -> f32 {
        self.0.outlines.metrics_indexed(glyph, self.metrics().units_per_em).advance_width
    }

    /// The box around a glyph's ink, in ems with y pointing down from the baseline.
    pub fn ink(&self, glyph: u16) -> Option<Vec4> {
        let ink = self.0.outlines.metrics_indexed(glyph, 1.0).bounds;
        (ink.width > 0.0)
            .then(|| Vec4::new(ink.xmin, -ink.ymin - ink.height, ink.xmin + ink.width, -ink.ymin))
    }

    /// What the legacy `kern` table adds to the advance of `left` before `right`, in font units.
    pub fn kerning(&self, left: u16, right: u16) -> f32 {
        let size = self.metrics().units_per_em;
        self.0.outlines.horizontal_kern_indexed(left, right, size).unwrap_or(0.0)
    }

    /// Gives `pen` the glyph's contours, in ems with y pointing down from the baseline. False if
    /// it has none, and whatever `pen` was given is then to be thrown away.
    pub fn outline(&self, glyph: u16, pen: &mut impl OutlineBuilder) -> bool {
        let Ok(tables) = ttf_parser::Face::parse((*self.0.bytes).as_ref(), 0) else { return false };
        let mut pen = InEms { pen, scale: self.metrics().units_per_em.recip() };
        tables.outline_glyph(ttf_parser::GlyphId(glyph), &mut pen).is_some()
    }

    /// Whether it has glyphs with colours of their own.
    pub fn has_color(&self) -> bool {
        false
    }

    /// What layout has worked out about this face.
    #[inline]
    pub fn shaper(&self) -> &Shaper {
        self.0.shaper.get_or_init(|| Shaper::new(self))
    }

    pub fn fontdue(&self) -> &fontdue::Font {
        &self.0.outlines
    }
}

impl std::fmt::Debug for Face {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Face").field(&self.id()).finish()
    }
}

struct InEms<'a, P> {
    pen: &'a mut P,
    scale: f32,
}

impl<P: OutlineBuilder> OutlineBuilder for InEms<'_, P> {
    fn move_to(&mut self, x: f32, y: f32) {
        self.pen.move_to(x * self.scale, -y * self.scale);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.pen.line_to(x * self.scale, -y * self.scale);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        let s = self.scale;
        self.pen.quad_to(x1 * s, -y1 * s, x * s, -y * s);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        let s = self.scale;
        self.pen.curve_to(x1 * s, -y1 * s, x2 * s, -y2 * s, x * s, -y * s);
    }

    fn close(&mut self) {
        self.pen.close();
    }
}
